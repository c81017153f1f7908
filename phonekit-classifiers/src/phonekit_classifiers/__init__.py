"""Classifiers, the items they classify and their metrics.

`__init__.pyi` lists the public names, which are imported on first use.
"""

from typing import Any

import lazy_loader

from phonekit import Classes, hookimpl

# No `__dir__`: pluggy reads every name that `dir` gives, which would import them all.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


@hookimpl
def phonekit_classifiers() -> Classes:
    return {
        "src": f"{__name__}.sparse.representation:SparseRepresentation",
        "pool": f"{__name__}.pool:Pool",
        "knn": f"{__name__}.scikit_learn:Knn",
        "svm": f"{__name__}.scikit_learn:Svm",
        "logistic": f"{__name__}.scikit_learn:Logistic",
        "hmm": f"{__name__}.hmm.hmm_classifier:Hmm",
        "mlp": f"{__name__}.mlp:Mlp",
        "eye": f"{__name__}.eye.eye_model:Eye",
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
    return {
        "items": "segments",
        "item metrics": ["accuracy"],
        "item baseline": "majority",
        "classifier adapter": f"{__name__}.pool:Pool",
    }
