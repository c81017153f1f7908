"""The divergence and GLR tests against plain transcriptions and planted changes."""

import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from scipy.linalg import solve_toeplitz
from scipy.signal import lfilter

import phonekit
from phonekit import Audio
from phonekit.data.audio import Recording
from phonekit.errors import PhonekitError
from phonekit_segmenters.boundaries.autoregressive import change_detector, glr
from phonekit_segmenters.boundaries.autoregressive.short_model import short_model

RATE = 16_000
BOTH = pytest.mark.parametrize("name", ["divergence", "glr"])


def resonances(hertz, length=4000, seed=0):
    """Noise through one resonance after another, all at the same power."""
    random, parts = np.random.default_rng(seed), []
    for each in hertz:
        poles = [1, -1.9 * np.cos(2 * np.pi * each / RATE), 0.95**2]
        part = lfilter([1], poles, random.normal(size=length + 200))[200:]
        parts.append(0.1 * part / part.std())
    return np.concatenate(parts).astype(np.float32)


def cuts(name, samples, **settings):
    tier = phonekit.segmenter(name, **settings)(Audio(samples, RATE))
    return np.round(tier.boundaries * RATE).astype(int).tolist()


def normalised(samples):
    samples = samples.astype(float)
    return (samples - samples.mean()) / samples.std()


def autocorrelation_fit(window, order, floor):
    r = np.array([window[: len(window) - k] @ window[k:] for k in range(order + 1)]) / len(window)
    r[0] += floor
    weights = solve_toeplitz(r[:-1], r[1:])
    return weights, r[0] - weights @ r[1:]


def plain_divergence(y, order, window, floor, bias=0.2, threshold=40):
    """The first change, sample by sample as the formulas read."""
    cross, power = np.zeros(order), np.full(order, 2 * window * floor)
    delayed, squares, sums = np.zeros(order), 0.0, [0.0]
    for n, sample in enumerate(y):
        f = b = sample
        for m in range(order):
            b, delayed[m] = delayed[m], b
            cross[m] += 2 * f * b
            power[m] += f**2 + b**2
            f, b = f - cross[m] / power[m] * b, b - cross[m] / power[m] * f
        squares += f**2
        if n >= window:
            e0, v0 = f, squares / (n + 1) + floor
            weights, v1 = autocorrelation_fit(y[n + 1 - window : n + 1], order, floor)
            e1 = sample - weights @ y[n - 1 : n - 1 - order : -1]
            w = (2 * e0 * e1 / v1 - (1 + v0 / v1) * e0**2 / v0 + 1 - v0 / v1) / 2
            sums.append(sums[-1] + w + bias)
            if max(sums) - sums[-1] > threshold:
                return window + int(np.argmax(sums))
    return 0


@pytest.mark.parametrize(("order", "step"), [(1, 1), (2, 1), (7, 1), (16, 1), (16, 5)])
def test_the_short_model_is_the_autocorrelation_method(order, step):
    y = normalised(resonances([500, 3000], 500))
    last, first, variances = short_model(y, order, 160, step, 1e-5)
    assert len(last) == len(y) - 159
    for n in [0, 1, 127, 128, 129, 641, len(last) - 1]:
        weights, variance = autocorrelation_fit(y[n - n % step :][:160], order, 1e-5)
        window = y[n : n + 160]
        assert variances[n] == pytest.approx(variance)
        assert last[n] == pytest.approx(window[-1] - weights @ window[-2 : -2 - order : -1])
        assert first[n] == pytest.approx(window[0] - weights @ window[1 : order + 1])


@pytest.mark.parametrize("order", [2, 16])
def test_the_forward_pass_is_the_plain_formulas(order):
    samples = resonances([500, 1500, 700, 3000], 900)
    y, expected = normalised(samples), [0]
    while length := plain_divergence(y[expected[-1] :], order, 320, 1e-5):
        expected.append(expected[-1] + length)
    assert len(expected) >= 4
    assert cuts("divergence", samples, order=order, backward_ms=None) == expected[1:]


def test_the_backward_pass_finds_a_change_that_the_forward_pass_misses():
    noise = np.random.default_rng(0).normal(size=4000)
    samples = (noise * np.repeat([0.1, 0.065], [600, 3400])).astype(np.float32)
    assert cuts("divergence", samples, order=2, backward_ms=None) == []
    expected = 4000 - plain_divergence(normalised(samples)[::-1], 2, 320, 1e-5)
    assert cuts("divergence", samples, order=2) == [expected]
    assert expected == pytest.approx(600, abs=160)


def test_glr_is_the_plain_formulas():
    y, order, window = normalised(resonances([500, 1500], 400)), 3, 100

    def cost(start, stop):
        past = np.column_stack([y[start + i : stop + i] for i in range(order)])
        residual = np.linalg.lstsq(past, y[start + order : stop + order])[1][0]
        return (stop - start) * np.log(residual / (stop - start)) / 2

    def ratio(r, n):
        return cost(0, n) - cost(0, r) - cost(r, n)

    end = window + next(n for n in range(2 * window, len(y)) if ratio(n - window, n) > 30)
    best = max(range(window, end - window + 1), key=lambda r: ratio(r, end))
    found = glr.first_change(y, order=order, window=window, step=1, floor=0.0, threshold=30)
    assert found == best + order == pytest.approx(400, abs=10)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("divergence", {}),
        ("divergence", {"refit_ms": 1}),
        ("divergence", {"order": 2}),
        ("glr", {}),
    ],
)
def test_planted_changes_are_found_and_no_others(name, settings):
    found = cuts(name, resonances([500, 1500, 700, 3000, 1000]), **settings)
    assert found == pytest.approx([4000, 8000, 12_000, 16_000], abs=80)


@BOTH
def test_gain_and_offset_change_nothing(name):
    samples = resonances([500, 1500, 700])
    expected = cuts(name, samples)
    for changed in samples * 1e-6, samples * 1e4, samples + 0.5:
        assert cuts(name, changed) == expected


@BOTH
@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(0),
        np.zeros(RATE),
        np.full(RATE, 0.1),
        np.array([0.5, -0.5, 0.1]),
        resonances([500], 400),
        resonances([500], 5 * RATE),
        np.sin(np.arange(RATE) * 0.3),
    ],
    ids=["empty", "silence", "constant", "3 samples", "25 ms", "steady noise", "tone"],
)
def test_nothing_is_invented(name, samples):
    assert cuts(name, samples) == []


@BOTH
def test_digital_silence_is_cut_only_at_its_edges(name):
    sound, silence = resonances([500]), np.zeros(3 * RATE)
    found = cuts(name, np.concatenate([sound, silence, sound]))
    assert found == pytest.approx([4000, 4000 + 3 * RATE], abs=80)


@BOTH
def test_blocks_do_not_change_the_result(name, monkeypatch):
    samples = np.concatenate([resonances([500, 1500, 700] * 4, 1500), resonances([900], 9000)] * 2)
    whole = cuts(name, samples, memory_ms=300)
    monkeypatch.setattr(change_detector, "BLOCK_SECONDS", 0.1)
    assert cuts(name, samples, memory_ms=300) == whole
    assert len(whole) >= 20 and min(b - a for a, b in pairwise(whole)) >= 320


class Looped(Recording):
    rate, digest, loop = 2000, "looped", resonances([500, 3000], 1000)

    def __init__(self, minutes):
        self.minutes = minutes

    @property
    def length(self):
        return self.minutes * 60 * self.rate

    def read(self, start, stop):
        return self.loop[np.arange(start, stop) % len(self.loop)]


def test_memory_does_not_grow_with_the_recording():
    segmenter, peaks = phonekit.segmenter("divergence", order=2, window_ms=80), []
    segmenter(Looped(1))
    for minutes in 2, 12:
        tracemalloc.start()
        assert len(segmenter(Looped(minutes))) == 120 * minutes
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_impossible_settings_are_refused_with_the_cure():
    with pytest.raises(PhonekitError, match="Raise window_ms or lower order"):
        cuts("divergence", np.zeros(RATE), order=64, window_ms=5)
    with pytest.raises(PhonekitError, match="at least four windows: 80"):
        phonekit.segmenter("glr", memory_ms=50)
