import numpy as np
import pytest
from scipy.linalg import solve_toeplitz
from scipy.signal import lfilter
from synthetic_speech import speech, tone, whole_frames

from phonekit import Audio, feature


def model_cepstrum(lags):
    """The predictor by SciPy, and its cepstrum by FFT: no recursion of ours."""
    predictor = solve_toeplitz(lags[:-1], lags[1:])
    error = lags[0] - predictor @ lags[1:]
    spectrum = error / np.abs(np.fft.rfft(np.r_[1, -predictor], 8192)) ** 2
    return np.fft.irfft(np.log(spectrum))[: len(lags)]


def plain_plp(frame, rate, order, bands):
    """Hermansky's steps, one by one."""
    size = 2 ** int(np.ceil(np.log2(len(frame))))
    power = np.abs(np.fft.rfft(frame * np.hamming(len(frame)), size)) ** 2
    barks = 6 * np.arcsinh(np.arange(len(power)) * rate / size / 600)
    loudness = []
    for centre in np.linspace(0, barks[-1], bands):
        weights = [10 ** min(0, d + 0.5, -2.5 * (d - 0.5)) for d in barks - centre]
        f2 = (600 * np.sinh(centre / 6)) ** 2
        ear = (f2 / (f2 + 1.6e5)) ** 2 * (f2 + 1.44e6) / (f2 + 9.61e6)
        loudness.append((ear * (power @ weights)) ** 0.33)
    loudness[0], loudness[-1] = loudness[1], loudness[-2]
    return model_cepstrum(np.fft.ifft(loudness + loudness[-2:0:-1]).real[: order + 1])


@pytest.mark.parametrize("order", [1, 4, 13, 18, 31])
def test_lpcc_equals_the_cepstrum_of_scipys_predictor(order):
    audio = speech(0.8)  # more frames than one tile
    frames = whole_frames(audio, 400, 160) * np.hamming(400)
    expected = [model_cepstrum(np.correlate(f, f, "full")[399:][: order + 1]) for f in frames]
    values = feature("lpcc", order=order)(audio).values
    np.testing.assert_allclose(values[: len(frames)], np.array(expected)[:, :order], atol=1e-4)


def test_lpcc_finds_a_planted_pole():
    noise = np.random.default_rng(0).normal(size=16000)
    audio = Audio(lfilter([1], [1, -0.8], noise), 16000)
    values = feature("lpcc", order=3, c0=False, window_ms=1000)(audio).values
    np.testing.assert_allclose(values[0], [0.8, 0.8**2 / 2, 0.8**3 / 3], atol=0.03)


@pytest.mark.parametrize(
    ("rate", "order", "bands"), [(16000, 18, 21), (16000, 5, 21), (8000, 12, 17), (8000, 24, 25)]
)
def test_plp_equals_a_plain_transcription(rate, order, bands):
    audio = speech(0.15, rate)
    frames = whole_frames(audio, rate // 50, rate // 100)
    expected = np.array([plain_plp(frame, rate, order, bands) for frame in frames])
    values = feature("plp", order=order, window_ms=20)(audio).values
    np.testing.assert_allclose(values[: len(frames)], expected[:, :order], atol=1e-4)


@pytest.mark.parametrize("name", ["lpcc", "plp"])
@pytest.mark.parametrize("window", ["hann", "hamming"])
def test_a_pure_tone_has_a_stable_model_at_any_order(name, window):
    values = feature(name, order=128, c0=False, window=window)(tone(1000, 0.1)).values
    # With p poles inside the unit circle, |c_n| <= p / n.
    assert (np.abs(values) <= 128 / np.arange(1, 129)).all()
