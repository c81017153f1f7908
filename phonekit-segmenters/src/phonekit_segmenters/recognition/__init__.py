"""Continuous phone recognition."""

from pathlib import Path
from typing import Any

from phonekit import Classes, hookimpl


@hookimpl
def phonekit_segmenters() -> Classes:
    return {
        "phone-loop": f"{__name__}.phone_loop:PhoneLoop",
        "transcriber": f"{__name__}.transcriber:Transcriber",
    }


@hookimpl
def phonekit_recipes() -> dict[str, Path]:
    return {"transcriber": Path(__file__).with_name("transcriber.yaml")}


@hookimpl
def phonekit_defaults() -> dict[str, Any]:
    return {"transcribe model": "transcriber"}
