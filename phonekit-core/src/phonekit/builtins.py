"""What core itself registers, through the same hooks as any plugin."""

from pathlib import Path
from typing import Any

from phonekit.hookspecs import Classes, hookimpl

_CORPUS_DATA = Path(__file__).parent / "corpus"


@hookimpl
def phonekit_features() -> Classes:
    return {"stack": "phonekit.chains.chain:Stack"}


@hookimpl
def phonekit_classifiers() -> Classes:
    return {"pool": "phonekit.pool:Pool"}


@hookimpl
def phonekit_segmenters() -> Classes:
    return {"model": "phonekit.models.pretrained:Pretrained"}


@hookimpl
def phonekit_label_maps() -> dict[str, Any]:
    return {file.stem: file for file in _CORPUS_DATA.glob("label_maps/*.yaml")}


@hookimpl
def phonekit_subsets() -> dict[str, Any]:
    return {file.stem: file for file in _CORPUS_DATA.glob("subsets/*.yaml")}
