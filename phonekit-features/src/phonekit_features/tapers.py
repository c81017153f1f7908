"""The windows that a frame is multiplied by."""

from functools import cache
from typing import Annotated, Literal

import numpy as np

from phonekit import FloatArray

Taper = Annotated[Literal["hamming", "hann", "rectangular"], "The shape of the window."]


@cache
def taper(shape: Taper, length: int) -> FloatArray:
    """A symmetric window, so that a frame's weight is centred on its time."""
    match shape:
        case "hamming":
            return np.hamming(length)
        case "hann":
            return np.hanning(length + 2)[1:-1]  # without its two zeros
        case "rectangular":
            return np.ones(length)
