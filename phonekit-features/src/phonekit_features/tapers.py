"""The windows that a frame is multiplied by."""

from typing import Annotated, Literal

import numpy as np

from phonekit import FloatArray

Taper = Annotated[Literal["hamming", "hann", "rectangular"], "The shape of the window."]


def taper(shape: Taper, length: int) -> FloatArray:
    """Return a window of `length` samples. It is symmetric, so a frame's time is its middle."""
    if shape == "hann":
        return np.hanning(length + 2)[1:-1]  # without its two zeros
    return np.hamming(length) if shape == "hamming" else np.ones(length)
