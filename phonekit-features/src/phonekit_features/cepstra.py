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
    """Return the natural logarithm, kept finite for digital silence. It overwrites its input."""
    return np.log(np.maximum(energies, FLOOR, out=energies), out=energies)


def kept_terms(order: int, *, c0: bool) -> slice:
    """Return the slice of c0, c1, ... that makes up a feature vector of `order` values."""
    return slice(0, order) if c0 else slice(1, order + 1)


@cache
def dct_matrix(size: int) -> FloatArray:
    """Return the matrix for which `x @ matrix` is the orthonormal DCT-II of a row `x`.

    It is written out as importing `scipy.fft` takes longer than a command's work on a sentence.
    """
    terms = np.arange(size)
    matrix = np.cos(np.pi * np.outer(terms + 0.5, terms) / size) * np.sqrt(2 / size)
    matrix[:, 0] /= np.sqrt(2)
    return np.asarray(matrix, dtype=np.float32)
