"""Continuous recognition of phones, and of words through Whisper."""

from pathlib import Path
from typing import Any

import lazy_loader

from phonekit import Classes, hookimpl

# Without its `__dir__`, which would hide the hooks.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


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
