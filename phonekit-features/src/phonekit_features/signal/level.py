"""The level of a whole recording."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from phonekit import Audio, FloatArray, Recording, SignalStep


def rms(blocks: Iterable[FloatArray]) -> float:
    """Return the root mean square of all samples of the blocks, or 0 if there are none."""
    energy, count = 0.0, 0
    for block in blocks:
        energy += np.square(block, dtype=np.float64).sum()
        count += len(block)
    return math.sqrt(energy / max(count, 1))


class UnitPower(SignalStep):
    """Scale a recording to a mean square of 1. Digital silence stays as it is."""

    @property
    def context_ms(self) -> float:
        return 0.0

    def prepare(self, whole: Recording) -> Callable[[Audio], FloatArray]:
        level = rms(block.samples for block in whole.blocks()) or 1.0
        return lambda chunk: chunk.samples / level
