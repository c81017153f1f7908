"""Wavelet-packet cepstra on an ERB-like tree (Al-Hassani, Al-Dakkak and Assami, 2021)."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Annotated

import numpy as np
import pywt
from annotated_types import Interval

from phonekit import FloatArray, Framewise, HopMs, PhonekitError, WindowMs
from phonekit_features.cepstra import dct_matrix, floored_log
from phonekit_features.loudness import equal_loudness
from phonekit_features.wavelet_bands import Wavelet, WaveletBands, check_wavelet

ERB_TREE = (7,) * 8 + (6,) * 4 + (5,) * 4 + (4,) * 4 + (3,) * 4
"""At 16 kHz: eight bands of 62.5 Hz, then four each of 125, 250, 500 and 1,000 Hz."""


def leaves(tree: Sequence[int]) -> list[tuple[int, int]]:
    """Return (depth, index in frequency order) of each band, given the depths from low to high.

    >>> leaves([2, 2, 1])
    [(2, 0), (2, 1), (1, 1)]
    """
    found, edge = [], 0.0
    for number, depth in enumerate(tree, 1):
        if (index := edge * 2**depth) % 1:
            raise PhonekitError(
                f"Band {number} of the tree, at depth {depth}, starts inside a node of that depth. "
                "Give the depths of a binary tree's leaves, from low to high frequency."
            )
        found.append((depth, int(index)))
        edge += 0.5**depth
    if edge != 1:
        raise PhonekitError(
            f"The tree's bands cover {edge:.1%} of the spectrum, not all of it. "
            "A band at depth d covers 1/2^d."
        )
    return found


def packet_bands(frames: FloatArray, *, wavelet: str, tree: Sequence[int]) -> list[FloatArray]:
    """Return the coefficients of each row in each band, from low to high frequency."""
    packet = pywt.WaveletPacket(frames, wavelet, mode="periodization", maxlevel=max(tree))
    # A high-pass branch mirrors its spectrum, so a node's path is the Gray code of its index.
    paths = (f"{index ^ (index >> 1):0{depth}b}" for depth, index in leaves(tree))
    return [packet[path.replace("0", "a").replace("1", "d")].data for path in paths]


class WpErb(Framewise):
    """The DCT of the log energies in wavelet-packet bands, then those energies' variance."""

    window_ms: WindowMs = 16.0
    hop_ms: HopMs = 4.0
    wavelet: Wavelet = "coif5"
    tree: Annotated[
        Sequence[Annotated[int, Interval(ge=1, le=10)]],
        "The depth of each band in the packet tree, from low to high frequency.",
    ] = ERB_TREE
    loudness: Annotated[bool, "Weight each band by the equal-loudness curve."] = True
    variance: Annotated[bool, "Append the variance of the log energies."] = True

    def __post_init__(self) -> None:
        check_wavelet(self.wavelet)
        leaves(self.tree)

    def measure(self, windows: FloatArray, rate: int) -> FloatArray:
        tree = tuple(self.tree)
        energies = _bands(self.wavelet, tree, windows.shape[1])(windows)
        if self.loudness:
            energies *= _loudness(tree, rate)
        cepstra = floored_log(energies) @ dct_matrix(len(tree))
        if not self.variance:
            return cepstra
        # The DCT is orthonormal and c0 holds the mean, so the other terms hold the variance.
        variance = np.vecdot(cepstra[:, 1:], cepstra[:, 1:]) / len(tree)
        return np.column_stack([cepstra, variance])


@cache
def _bands(wavelet: str, tree: tuple[int, ...], length: int) -> WaveletBands:
    return WaveletBands(partial(packet_bands, wavelet=wavelet, tree=tree), length)


@cache
def _loudness(tree: tuple[int, ...], rate: int) -> FloatArray:
    centres = np.array([(index + 0.5) / 2**depth * rate / 2 for depth, index in leaves(tree)])
    return equal_loudness(centres).astype(np.float32)
