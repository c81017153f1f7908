"""The eye model's entry in a report. matplotlib is imported only to draw."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from phonekit import Pipeline, ReportFigure, Results
from phonekit_classifiers.eye.eye_model import Eye

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Characters(ReportFigure):
    """The pictures of an eye model that reads single frames."""

    def draw(self, results: Results) -> Iterator[tuple[str, "Figure"]]:
        system = results.system
        if isinstance(system, Pipeline) and isinstance(system.classifier, Eye):
            from phonekit_classifiers.eye.pictures import pictures

            utterances = [each.utterance for each in results.predictions]
            yield from pictures(system.classifier, system.features, utterances)
