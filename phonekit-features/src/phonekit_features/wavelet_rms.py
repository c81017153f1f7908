"""A frame's "graphical character": the RMS of the detail bands of its wavelet transform."""

from functools import cache, partial
from typing import Annotated, Literal

import numpy as np
import pywt
from annotated_types import Interval

from phonekit import FloatArray, Framewise, HopMs, WindowMs
from phonekit_features.wavelet_bands import Wavelet, WaveletBands, check_wavelet

Norm = Literal["peak", "rms", "none"]

_FRAME_MS = 19.98
"""The paper's 220 samples at 11,025 Hz. A full 20 ms would round to 221."""


def detail_bands(frames: FloatArray, *, wavelet: str, levels: int, edges: str) -> list[FloatArray]:
    """Return the detail coefficients of each row, from the highest band to the lowest."""
    details = []
    for _ in range(levels):  # not wavedec, which warns at the paper's depth
        frames, detail = pywt.dwt(frames, wavelet, mode=edges)
        details.append(detail)
    return details


def normalised(frames: FloatArray, *, by: Norm) -> FloatArray:
    """Return each row divided by its peak or its RMS. A row of zeros stays as it is."""
    match by:
        case "none":
            return frames
        case "peak":
            sizes = np.abs(frames).max(axis=1)
        case "rms":
            sizes = np.sqrt(np.vecdot(frames, frames) / frames.shape[1])
    return np.asarray(frames / np.where(sizes > 0, sizes, 1)[:, None])


class WaveletRms(Framewise):
    """The RMS of each octave of a normalised frame, the highest first."""

    window_ms: WindowMs = _FRAME_MS
    hop_ms: HopMs = _FRAME_MS
    wavelet: Wavelet = "db4"
    levels: Annotated[int, Interval(ge=1, le=12), "The number of detail bands."] = 6
    normalise: Annotated[Norm, "What each frame is divided by before its transform."] = "peak"
    edges: Annotated[
        Literal["symmetric", "periodization", "zero"], "How a frame is continued past its ends."
    ] = "symmetric"

    def __post_init__(self) -> None:
        check_wavelet(self.wavelet)

    def measure(self, windows: FloatArray, rate: int) -> FloatArray:
        windows = normalised(windows, by=self.normalise)
        return np.sqrt(_bands(self.wavelet, self.levels, self.edges, windows.shape[1])(windows))


@cache
def _bands(wavelet: str, levels: int, edges: str, length: int) -> WaveletBands:
    return WaveletBands(partial(detail_bands, wavelet=wavelet, levels=levels, edges=edges), length)
