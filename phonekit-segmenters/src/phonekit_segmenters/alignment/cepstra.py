"""The features that the aligner adapts on by default: root cepstra of the network's input."""

import numpy as np

from phonekit import FloatArray, Frames, FrameStream, Recording, Transform
from phonekit_segmenters.boundaries.filters import correlate
from phonekit_segmenters.boundaries.spectrogram import (
    BANDS,
    LEVEL_REACH,
    spectrogram,
    speech_level,
)
from phonekit_segmenters.network.inputs import compressed

_COEFFICIENTS = 13
_COSINES = np.cos(np.outer(np.arange(BANDS) + 0.5, np.arange(_COEFFICIENTS)) * np.pi / BANDS)
_SLOPE = np.arange(-2, 3, dtype=np.float32) / 10


class _RootCepstra(Transform):
    @property
    def context_frames(self) -> int:
        return LEVEL_REACH + len(_SLOPE)

    def compute(self, chunk: Frames) -> FloatArray:
        cepstra = compressed(chunk.values / speech_level(chunk.values)) @ _COSINES.astype("f")
        return np.hstack([cepstra, correlate(cepstra, _SLOPE)])


def root_cepstra(audio: Recording) -> FrameStream:
    """Return 13 cepstral coefficients and their deltas every 5 ms.

    A root in place of the logarithm, and power relative to the speech nearby, make them blind to
    gain and to the difference between a quiet room and digital silence.
    """
    return _RootCepstra().stream(spectrogram.stream(audio))
