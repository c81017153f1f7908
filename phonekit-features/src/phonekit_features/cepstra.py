"""What the cepstral front ends share: the logarithm's floor, the DCT and which terms are kept."""

from functools import cache
from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import FloatArray

FLOOR = 1e-20
"""The least energy. It lies far below 24-bit noise, so a change of gain only shifts a logarithm."""

Order = Annotated[int, Interval(ge=1, le=128), "The number of coefficients."]
WithC0 = Annotated[bool, "Start at c0, the frame's level, and not at c1."]


def floored_log(energies: FloatArray) -> FloatArray:
    """The natural logarithm, which is finite for digital silence. It overwrites its input."""
    if energies.min() < FLOOR:  # rare, and the look is cheaper than the change
        np.maximum(energies, FLOOR, out=energies)
    return np.log(energies, out=energies)


def kept_terms(order: int, *, c0: bool) -> slice:
    """Which of c0, c1, ... make up a feature vector."""
    return slice(0, order) if c0 else slice(1, order + 1)


@cache
def dct_matrix(size: int) -> FloatArray:
    """The orthonormal DCT-II of a row `x` is `x @ dct_matrix(len(x))`.

    Written out, since importing `scipy.fft` takes longer than a command's work on a sentence.
    """
    terms = np.arange(size)
    matrix = np.cos(np.pi * np.outer(terms + 0.5, terms) / size) * np.sqrt(2 / size)
    matrix[:, 0] /= np.sqrt(2)
    return np.asarray(matrix, dtype=np.float32)
