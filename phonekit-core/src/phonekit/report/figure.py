"""Figures for a run's report."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from phonekit.kinds import Component

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from phonekit.evaluate.results import Results


class ReportFigure(Component):
    """Every registered one is offered every run, and draws nothing where it does not apply."""

    kind: ClassVar[str] = "figure"

    def draw(self, results: "Results") -> Iterator[tuple[str, "Figure"]]:
        """Yield figures, each with its title."""
        raise NotImplementedError
