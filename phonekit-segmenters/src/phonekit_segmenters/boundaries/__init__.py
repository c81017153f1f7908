"""Segmenters that find boundaries and give no labels."""

from typing import Any

from phonekit import Classes, hookimpl


@hookimpl
def phonekit_segmenters() -> Classes:
    return {
        "spectral-change": f"{__name__}.spectral_change:SpectralChange",
        "boundary-classifier": f"{__name__}.boundary_classifier:BoundaryClassifier",
        "divergence": f"{__name__}.autoregressive.divergence:Divergence",
        "glr": f"{__name__}.autoregressive.glr:Glr",
        "prune": f"{__name__}.prune:Prune",
        "thin": f"{__name__}.thin:Thin",
        "grid": f"{__name__}.even_grid:EvenSegmenter",
    }


@hookimpl
def phonekit_baselines() -> Classes:
    return {"even-grid": f"{__name__}.even_grid:EvenGrid"}


@hookimpl
def phonekit_defaults() -> dict[str, Any]:
    return {"tier baseline": "even-grid"}
