"""The shipped acoustic network, and how it is trained.

`acoustic_model` is what aligners and recognisers use. `acoustic_net` and `boundary_net` are the
components, which run the network through `runtime`. Training reads `examples`, varies them by
`augmentation`, fits the torch `module`, and ends in `export` and `quantisation`.
"""

from pathlib import Path
from typing import Any

from phonekit import Classes, hookimpl


@hookimpl
def phonekit_segmenters() -> Classes:
    return {
        "acoustic-net": f"{__name__}.acoustic_net:AcousticNet",
        "boundary-net": f"{__name__}.boundary_net:BoundaryNet",
    }


@hookimpl
def phonekit_features() -> Classes:
    return {"posteriorgram": f"{__name__}.posteriorgram:Posteriorgram"}


@hookimpl
def phonekit_classifiers() -> Classes:
    return {"tied-posteriors": f"{__name__}.tied_posteriors:TiedPosteriors"}


@hookimpl
def phonekit_corpus_steps() -> Classes:
    return {"snap-labels": f"{__name__}.pseudo_labels:SnapLabels"}


@hookimpl
def phonekit_recipes() -> dict[str, Path]:
    return {"default": Path(__file__).with_name("default.model")}


@hookimpl
def phonekit_defaults() -> dict[str, Any]:
    return {"segment model": "default"}
