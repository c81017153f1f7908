"""Forced alignment."""

from pathlib import Path
from typing import Any

from phonekit import Classes, hookimpl


@hookimpl
def phonekit_segmenters() -> Classes:
    return {"hmm-aligner": f"{__name__}.aligner:HmmAligner"}


@hookimpl
def phonekit_recipes() -> dict[str, Path]:
    return {"flat-start": Path(__file__).with_name("flat-start.yaml")}


@hookimpl
def phonekit_defaults() -> dict[str, Any]:
    return {"align model": "flat-start"}
