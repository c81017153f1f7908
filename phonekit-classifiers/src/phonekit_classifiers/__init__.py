"""Classifiers, the items they classify and their metrics."""

from typing import Any

from phonekit import Classes, hookimpl


@hookimpl
def phonekit_classifiers() -> Classes:
    return {
        "src": f"{__name__}.sparse.classifier:SparseRepresentation",
        "knn": f"{__name__}.standard:Knn",
        "svm": f"{__name__}.standard:Svm",
        "logistic": f"{__name__}.standard:Logistic",
        "hmm": f"{__name__}.hmm.classifier:Hmm",
        "mlp": f"{__name__}.mlp:Mlp",
        "eye": f"{__name__}.eye.classifier:Eye",
    }


@hookimpl
def phonekit_items() -> Classes:
    return {
        "segments": f"{__name__}.items.segments:Segments",
        "frames": f"{__name__}.items.frames:LabelledFrames",
        "boundary-frames": f"{__name__}.items.boundary_frames:BoundaryFrames",
    }


@hookimpl
def phonekit_metrics() -> Classes:
    return {
        "accuracy": f"{__name__}.metrics.accuracy:Accuracy",
        "confusion": f"{__name__}.metrics.confusion:Confusion",
        "frame-detection": f"{__name__}.metrics.frame_detection:FrameDetection",
        "acceptance": f"{__name__}.metrics.acceptance:Acceptance",
        "network-fit": f"{__name__}.metrics.network_fit:NetworkFit",
    }


@hookimpl
def phonekit_baselines() -> Classes:
    return {
        "majority": f"{__name__}.majority:Majority",
    }


@hookimpl
def phonekit_figures() -> Classes:
    return {
        "characters": f"{__name__}.eye.figures:Characters",
    }


@hookimpl
def phonekit_defaults() -> dict[str, Any]:
    return {"items": "segments", "item metrics": ["accuracy"], "item baseline": "majority"}
