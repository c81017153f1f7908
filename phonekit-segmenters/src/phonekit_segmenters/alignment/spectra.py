"""What the second pass measures in a recording's spectrogram, every 5 ms."""

from dataclasses import dataclass

import numpy as np

from phonekit import FloatArray, Frames, FrameStream, Transform
from phonekit_segmenters.alignment.band_levels import band_levels, band_powers
from phonekit_segmenters.alignment.scores import Spooled
from phonekit_segmenters.boundaries.filters import correlate, gaussian
from phonekit_segmenters.boundaries.spectrogram import BANDS, LEVEL_REACH, speech_level
from phonekit_segmenters.network.inputs import compressed

_COEFFICIENTS = 13
_COSINES = np.cos(np.outer(np.arange(BANDS) + 0.5, np.arange(_COEFFICIENTS)) * np.pi / BANDS)
_DELTA = np.arange(-2, 3) / 10
_SLOPE = gaussian(2.5, derivative=True)  # frames; chosen on TIMIT's dr1 to dr3


@dataclass(frozen=True, eq=False)
class Spectra:
    """Views of a spectrogram, on one grid.

    Args:
        cepstra: 13 coefficients and their deltas. A root in place of the logarithm, and power
            relative to the speech nearby, make them blind to gain and to digital silence.
        change: (frames,) How fast the cepstra move, relative to the mean of that.
        levels: (frames, 3) The `band_levels`.
        steady: Whether those hardly move.
    """

    cepstra: FrameStream
    change: FloatArray
    levels: FloatArray
    steady: bool


class _Measures(Transform):
    @property
    def context_frames(self) -> int:
        return LEVEL_REACH + len(_SLOPE)

    def compute(self, chunk: Frames) -> FloatArray:
        cepstra = compressed(chunk.values / speech_level(chunk.values)) @ _COSINES.astype("f")
        change = np.linalg.norm(correlate(cepstra, _SLOPE), axis=1)
        deltas = correlate(cepstra, _DELTA)
        return np.column_stack([cepstra, deltas, change, band_powers(chunk.values)])


def spectra_of(power: FrameStream) -> Spectra:
    """Measure a recording's `spectrogram`, in one pass over it."""
    measures, others = _Measures().stream(power), []

    def cepstra(block: Frames) -> FloatArray:
        others.append(block.values[:, 2 * _COEFFICIENTS :].copy())
        return block.values[:, : 2 * _COEFFICIENTS]

    spooled = Spooled(measures.grid, map(cepstra, measures.blocks()))
    change, powers = np.split(np.concatenate(others), [1], axis=1)
    return Spectra(spooled, change[:, 0] / (change.mean() + 1e-9), *band_levels(powers))
