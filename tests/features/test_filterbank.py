import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

import phonekit_features
from phonekit_features.spectra.filterbank import Filterbank, fft_size


@settings(max_examples=40)
@given(
    length=st.integers(8, 600),
    count=st.integers(1, 20),
    bands=st.integers(1, 11),
    gain=st.sampled_from([1e-19, 1e-4, 1, 3e4]),
)
def test_both_paths_give_the_same_bits_and_equal_numpys_fft(length, count, bands, gain):
    random = np.random.default_rng(length)
    samples = (gain * random.normal(size=length + 3 * (count - 1))).astype(np.float32)
    windows, size = sliding_window_view(samples, length)[::3], fft_size(length)
    taper = random.random(length)
    weights = np.triu(random.random((bands, size // 2 + 1)), k=-2)
    bank = Filterbank(taper, weights)

    energies = bank.compiled(windows)

    assert energies.tobytes() == bank.interpreted(windows).tobytes()
    expected = np.abs(np.fft.rfft(windows * taper, size)) ** 2 @ weights.T
    np.testing.assert_allclose(energies, expected, rtol=1e-4, atol=1e-5 * expected.max())


@pytest.mark.parametrize("size", [8, 16, 32, 512, 1024])
def test_every_bin_is_in_its_place(size):
    windows = np.random.default_rng(0).normal(size=(9, size))
    power = Filterbank(np.ones(size), np.eye(size // 2 + 1)).compiled(windows)
    np.testing.assert_allclose(power, np.abs(np.fft.rfft(windows)) ** 2, atol=1e-5 * size)


def test_any_layout_and_the_shortest_frames():
    windows = np.random.default_rng(0).normal(size=(20, 32)).astype(np.float32)
    bank = Filterbank(np.ones(16), np.ones((1, 9)))
    assert np.array_equal(bank.compiled(windows[::-1, ::2]), bank.interpreted(windows[::-1, ::2]))
    single = Filterbank(np.ones(1), np.ones((1, 5)))(windows[:, :1])
    np.testing.assert_allclose(single, 5 * windows[:, :1] ** 2, rtol=1e-6)


def test_log_mel_starts_without_heavy_imports_and_changes_path_unseen():
    script = """
import sys, numpy as np, phonekit
audio = phonekit.Audio(np.random.default_rng(0).normal(size=80000), 16000)
step = phonekit.feature("log-mel", window_ms=16, hop_ms=5)
first = step(audio).values
assert not {"scipy", "numba", "python_speech_features"} & set(sys.modules)
assert all(np.array_equal(step(audio).values, first) for _ in range(20))
assert "numba" in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_kernel_is_cached_for_a_read_only_install_until_its_fft_changes(tmp_path):
    package = tmp_path / "site" / "phonekit_features"
    source = Path(phonekit_features.__file__).parent
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "spectra" / "__pycache__").touch()  # even root cannot write into a file
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    environment |= {"PYTHONPATH": str(package.parent), "NUMBA_OPT": "0"}
    environment |= dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path / "home"))
    script = """
from phonekit_features.spectra.compiled import fill_energies
print(len(fill_energies.stats.cache_hits))
"""

    def hits():
        return int(subprocess.check_output([sys.executable, "-c", script], env=environment))

    assert (hits(), hits()) == (0, 1)
    with (package / "spectra" / "fft.py").open("a") as file:
        file.write("# edited\n")
    assert hits() == 0
