"""A frame's band energies, written for one frame and run on many at once.

The code only adds, subtracts and multiplies the items of its arguments. An item may thus be a
NumPy row with one number for each frame, or a SIMD register in compiled code. Both round every
operation to single precision in the same order, so they give the same bits.
"""

from typing import Any, NamedTuple

import numpy as np

from phonekit import FloatArray, IntArray

Items = Any
"""A sequence whose items hold one number for each of several frames."""

GROUP = 4
"""Bands are summed this many at a time, since one sum alone would wait on its own additions."""


class Plan(NamedTuple):
    """The tables for one FFT size and one filterbank."""

    twiddles: FloatArray
    """The real and imaginary parts of exp(-2πik / size): (size, 2)."""
    places: IntArray
    """Where `complex_fft` leaves the real part of each bin."""
    weights: FloatArray
    """(groups, bins, GROUP)"""
    spans: IntArray
    """The first and the last bin that a group weights: (groups, 2)."""


def plan_for(weights: FloatArray) -> Plan:
    """`weights` is (bands, bins), for an FFT of 2 * (bins - 1) points, a power of two."""
    bands, bins = weights.shape
    points = bins - 1
    roots = np.exp(-1j * np.pi * np.arange(2 * points) / points).astype(np.complex64)
    bit_reversed = np.arange(points).reshape((2,) * (points.bit_length() - 1)).T.ravel()
    padded = np.pad(weights / 4, ((0, -bands % GROUP), (0, 0)))  # see `real_power`
    grouped = np.ascontiguousarray(padded.reshape(-1, GROUP, bins).mT, dtype=np.float32)
    used = np.abs(grouped).sum(axis=2) > 0
    spans = np.stack([used.argmax(axis=1), points - used[:, ::-1].argmax(axis=1)], axis=1)
    return Plan(roots.view(np.float32).reshape(-1, 2), 2 * bit_reversed, grouped, spans)


def complex_fft(x: Items, twiddles: FloatArray) -> None:
    """Transform pairs of real and imaginary parts in place, into bit-reversed order.

    Decimation in frequency, two levels to a pass, and a last single one if their number is odd.
    """
    size = span = len(twiddles)
    while span >= 8:
        quarter, turn = span // 4, size // span
        for block in range(turn):
            for pair in range(quarter // 2):
                a, k = block * span + 2 * pair, 2 * pair * turn
                b, c, d = a + quarter, a + 2 * quarter, a + 3 * quarter
                sum_re, sum_im = x[a] + x[c], x[a + 1] + x[c + 1]
                gap_re, gap_im = x[a] - x[c], x[a + 1] - x[c + 1]
                odd_sum_re, odd_sum_im = x[b] + x[d], x[b + 1] + x[d + 1]
                odd_gap_re, odd_gap_im = x[b] - x[d], x[b + 1] - x[d + 1]
                re1, im1 = gap_re + odd_gap_im, gap_im - odd_gap_re
                re2, im2 = sum_re - odd_sum_re, sum_im - odd_sum_im
                re3, im3 = gap_re - odd_gap_im, gap_im + odd_gap_re
                if k:
                    cos1, sin1 = twiddles[k, 0], twiddles[k, 1]
                    cos2, sin2 = twiddles[2 * k, 0], twiddles[2 * k, 1]
                    cos3, sin3 = twiddles[3 * k, 0], twiddles[3 * k, 1]
                    re1, im1 = cos1 * re1 - sin1 * im1, cos1 * im1 + sin1 * re1
                    re2, im2 = cos2 * re2 - sin2 * im2, cos2 * im2 + sin2 * re2
                    re3, im3 = cos3 * re3 - sin3 * im3, cos3 * im3 + sin3 * re3
                x[a], x[a + 1] = sum_re + odd_sum_re, sum_im + odd_sum_im
                x[b], x[b + 1] = re2, im2
                x[c], x[c + 1] = re1, im1
                x[d], x[d + 1] = re3, im3
        span = quarter
    if span == 4:
        for a in range(0, size, 4):
            x[a], x[a + 2] = x[a] + x[a + 2], x[a] - x[a + 2]
            x[a + 1], x[a + 3] = x[a + 1] + x[a + 3], x[a + 1] - x[a + 3]


def real_power(x: Items, twiddles: FloatArray, places: IntArray, power: Items) -> None:
    """Four times the squared magnitudes of a real signal's DFT.

    `x` is the complex FFT of its even samples plus i times its odd ones. Bins k and n - k of that
    give the spectra of the two halves, and one butterfly joins them.
    """
    points = len(places)
    for k in range(points // 2 + 1):
        a, b = places[k], places[-k]
        even_re, even_im = x[a] + x[b], x[a + 1] - x[b + 1]
        odd_re, odd_im = x[a + 1] + x[b + 1], x[b] - x[a]
        cos, sin = twiddles[k, 0], twiddles[k, 1]
        odd_re, odd_im = cos * odd_re - sin * odd_im, cos * odd_im + sin * odd_re
        re, im = even_re + odd_re, even_im + odd_im
        power[k] = re * re + im * im
        re, im = even_re - odd_re, even_im - odd_im
        power[points - k] = re * re + im * im


def band_sums(power: Items, weights: FloatArray, spans: IntArray, sums: Items) -> None:
    """Weight the bins into bands."""
    for group in range(len(spans)):
        first, last = spans[group, 0], spans[group, 1]
        a = b = c = d = power[first] - power[first]
        for k in range(first, last + 1):
            a = a + weights[group, k, 0] * power[k]
            b = b + weights[group, k, 1] * power[k]
            c = c + weights[group, k, 2] * power[k]
            d = d + weights[group, k, 3] * power[k]
        band = GROUP * group
        sums[band], sums[band + 1], sums[band + 2], sums[band + 3] = a, b, c, d


def band_energies(x: Items, plan: Plan, power: Items) -> None:
    """Replace the first items of `x`, a tapered and zero-padded frame, with its band energies."""
    complex_fft(x, plan.twiddles)
    real_power(x, plan.twiddles, plan.places, power)
    band_sums(power, plan.weights, plan.spans, x)
