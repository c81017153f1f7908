"""Segmenters, aligners, their metrics and the shipped model. Folders register their own."""

import os

from phonekit import Classes, hookimpl

# onnxruntime reads this when it starts. Otherwise it keeps a device id and reports to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


@hookimpl
def phonekit_segmenters() -> Classes:
    return {"model": "phonekit:Pretrained"}
