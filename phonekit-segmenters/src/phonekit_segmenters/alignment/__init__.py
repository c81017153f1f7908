"""Forced alignment."""

from pathlib import Path
from typing import Any

from phonekit import Classes, hookimpl

__all__ = ["FLAGS"]

FLAGS = {
    "untranscribed": "speech that the transcript omits",
    "unspoken": "words that were not said",
    "mismatch": "words that do not sound like the audio",
    "noisy": "audio too unclear to check the transcript",
}
"""The kinds of `Flag` that the aligners give, each with a phrase for messages."""


@hookimpl
def phonekit_segmenters() -> Classes:
    return {
        "aligner": f"{__name__}.network_aligner:NetworkAligner",
        "hmm-aligner": f"{__name__}.hmm_aligner:HmmAligner",
    }


@hookimpl
def phonekit_recipes() -> dict[str, Path]:
    return {name: Path(__file__).with_name(f"{name}.yaml") for name in ("aligner", "flat-start")}


@hookimpl
def phonekit_defaults() -> dict[str, Any]:
    return {"align model": "aligner"}
