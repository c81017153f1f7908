"""Cepstral mean subtraction (Atal, 1974)."""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from phonekit import FloatArray, Frames, FrameStream, Transform
from phonekit_features.transforms.moments import divisor, mean_and_deviation


class Cms(Transform):
    """Subtract each recording's own mean, and with it any fixed channel."""

    variance: Annotated[bool, "Also divide by the recording's deviation (CMVN)."] = False

    @property
    def context_frames(self) -> int:
        return 0

    def prepare(self, whole: FrameStream) -> Callable[[Frames], FloatArray]:
        mean, deviation = mean_and_deviation(block.values for block in whole.blocks())
        offset, scale = mean.astype(np.float32), divisor(deviation) if self.variance else 1
        return lambda chunk: (chunk.values - offset) / scale
