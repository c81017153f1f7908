"""The figures of a run's report."""

from phonekit import Classes, hookimpl


@hookimpl
def phonekit_figures() -> Classes:
    """Return the figures in the order of the page."""
    return {
        "systems": f"{__name__}.systems:Systems",
        "sweep": f"{__name__}.systems:Sweep",
        "conditions": f"{__name__}.systems:Conditions",
        "tolerance": f"{__name__}.boundary_errors:Tolerance",
        "boundary-errors": f"{__name__}.boundary_errors:BoundaryErrors",
        "per-speaker": f"{__name__}.bar_charts:PerSpeaker",
        "training": f"{__name__}.training_curves:Training",
        "per-label": f"{__name__}.bar_charts:PerLabel",
        "confusion-matrix": f"{__name__}.confusion:ConfusionMatrix",
    }
