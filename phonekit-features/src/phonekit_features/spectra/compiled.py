"""The FFT compiled for one SIMD register of frames at a time, which stay in the first cache."""

import inspect
import zlib
from collections.abc import Callable

import numpy as np
from numba import njit, typeof, types
from numba.extending import register_jitable

from phonekit import FloatArray
from phonekit_features.spectra import fft, lanes
from phonekit_features.spectra.lanes import LANES, columns_of, rows_of

Kernel = Callable[[FloatArray, FloatArray, fft.Plan, FloatArray], None]


def _kernel(version: int) -> Kernel:
    """Numba's cache misses a change in a callee's file, so the closure holds their `version`."""
    for function in (fft.complex_fft, fft.real_power, fft.band_sums, fft.band_energies):
        register_jitable(function)
    rows = types.Array(types.float32, 2, "A", readonly=True)
    plan = typeof(fft.plan_for(np.ones((1, 9))))

    @njit((rows, types.float32[::1], plan, types.float32[:, ::1]), cache=True, nogil=True)
    def fill(windows: FloatArray, taper: FloatArray, plan: fft.Plan, out: FloatArray) -> None:
        _ = version
        count, length = windows.shape
        size = len(plan.twiddles)
        room = max(size, fft.GROUP * len(plan.spans))
        tile = np.empty((room + size // 2 + 1, LANES), dtype=np.float32)
        x, power = rows_of(tile), rows_of(tile[room:])
        for first in range(0, count, LANES):
            for start in range(0, length, LANES):
                n = min(start, length - LANES)  # the last block overlaps the one before
                for samples in columns_of(windows, first, n):
                    x[n] = taper[n] * samples
                    n += 1
            tile[length:size] = 0
            fft.band_energies(x, plan, power)
            for lane in range(min(LANES, count - first)):
                for band in range(out.shape[1]):
                    out[first + lane, band] = tile[band, lane]

    return fill


fill_energies = _kernel(zlib.crc32((inspect.getsource(fft) + inspect.getsource(lanes)).encode()))
"""The rows of `windows` must be contiguous, as long as `taper`, and at least LANES long."""
