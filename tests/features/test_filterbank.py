import subprocess
import sys

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from phonekit_features.filterbank import Filterbank, fft_size


@settings(max_examples=30)
@given(
    length=st.integers(1, 600),
    count=st.sampled_from([1, 7, 300]),
    gain=st.sampled_from([1e-9, 1, 3e4]),
)
def test_energies_are_those_of_the_dft_written_out(length, count, gain):
    random = np.random.default_rng(length)
    samples = (gain * random.normal(size=length + 3 * (count - 1))).astype(np.float32)
    windows, size = sliding_window_view(samples, length)[::3], fft_size(length)
    taper, weights = random.random(length), random.random((5, size // 2 + 1))
    dft = np.exp(-2j * np.pi * np.outer(np.arange(length), np.arange(size // 2 + 1)) / size)
    expected = np.abs(windows * taper @ dft) ** 2 @ weights.T
    np.testing.assert_allclose(Filterbank(taper, weights)(windows), expected, rtol=1e-4)


def test_log_mel_needs_no_heavy_import():
    script = """
import sys, numpy as np, phonekit
phonekit.feature("log-mel")(phonekit.Audio(np.random.default_rng(0).normal(size=2**21), 16000))
assert not {"scipy", "numba", "python_speech_features"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
