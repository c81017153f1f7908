"""The eye model's place in a report. Every report imports this, so it loads nothing heavy."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from matplotlib.figure import Figure

from phonekit import ReportFigure, Results

if TYPE_CHECKING:
    from phonekit import Pipeline


class Characters(ReportFigure):
    """The pictures of an eye model that reads single frames."""

    def draw(self, results: Results) -> Iterator[tuple[str, Figure]]:
        spec = getattr(getattr(results.system, "classifier", None), "spec", None)
        if spec and spec.name == "eye":
            from phonekit_classifiers.eye.pictures import pictures

            utterances = [each.utterance for each in results.predictions]
            yield from pictures(cast("Pipeline", results.system), utterances)
