"""Figures for a run's report."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from phonekit.kinds import Component

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from phonekit.evaluate.results import Results


class ReportFigure(Component):
    """A figure for the report. It is offered every run, and draws nothing if it does not apply.

    >>> class Speakers(ReportFigure):
    ...     def draw(self, results):
    ...         from matplotlib.figure import Figure
    ...
    ...         figure = Figure()
    ...         figure.add_subplot().hist(list(results.rows[0].speakers.values()))
    ...         yield "Speakers' scores", figure
    """

    kind: ClassVar[str] = "figure"

    def draw(self, results: "Results") -> Iterator[tuple[str, "Figure"]]:
        """Yield a title and a matplotlib figure for each picture."""
        raise NotImplementedError
