"""Segmenters, aligners, their metrics and the shipped model. Each folder registers its own."""

import os

# onnxruntime reads this when it starts. Otherwise it keeps a device id and reports to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
