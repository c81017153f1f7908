import numpy as np
import pytest
import python_speech_features as psf
from synthetic_speech import speech, tone, whole_frames

from phonekit import Audio, feature, read_audio
from phonekit.errors import PhonekitError
from phonekit_features.mel import mel_triangles


@pytest.mark.parametrize(
    ("rate", "ours", "theirs"),
    [
        (16000, {}, {"winfunc": np.hamming}),
        (16000, {"window": "rectangular", "lifter": 22}, {"ceplifter": 22}),
        (
            16000,
            {"order": 24, "window_ms": 16, "hop_ms": 4},
            {"numcep": 24, "winlen": 0.016, "winstep": 0.004, "nfft": 256, "winfunc": np.hamming},
        ),
        (
            8000,
            {"bands": 20, "low_hz": 300, "high_hz": 3400},
            {"nfilt": 20, "lowfreq": 300, "highfreq": 3400, "nfft": 256, "winfunc": np.hamming},
        ),
        (22050, {}, {"nfft": 1024, "winfunc": np.hamming}),
    ],
)
def test_mfcc_equals_python_speech_features(rate, ours, theirs):
    audio = speech(rate=rate)
    like = {"preemph": 0, "ceplifter": 0, "appendEnergy": False} | theirs
    expected = psf.mfcc(audio.samples.astype(float), rate, **like)
    np.testing.assert_allclose(feature("mfcc", **ours)(audio).values, expected, atol=5e-4)


def test_mfcc_of_real_speech_equals_python_speech_features(data):
    audio = read_audio(data / "arctic-bdl" / "arctic_a0001.flac")
    values = feature("mfcc")(feature("preemphasis")(audio)).values
    expected = psf.mfcc(audio.samples, ceplifter=0, appendEnergy=False, winfunc=np.hamming)
    np.testing.assert_allclose(values, expected, atol=2e-3)


@pytest.mark.parametrize("name", ["mfcc", "lpcc", "plp"])
def test_without_c0_the_cepstrum_moves_up_one_and_ignores_gain(name):
    audio = speech()
    step = feature(name, order=12, c0=False)
    values = step(audio).values
    assert values.shape[1] == 12
    np.testing.assert_allclose(
        values[:, :11], feature(name, order=12)(audio).values[:, 1:], atol=1e-5
    )
    np.testing.assert_allclose(step(Audio(audio.samples * 1e-4, 16000)).values, values, atol=1e-3)


def test_log_mel_equals_triangles_on_the_mel_scale():
    audio = speech()
    window = np.sin(np.pi * np.arange(1, 401) / 401) ** 2
    power = np.abs(np.fft.rfft(whole_frames(audio, 400, 160) * window, 512)) ** 2
    corners = psf.mel2hz(np.linspace(0, psf.hz2mel(8000), 42))
    bank = [np.interp(np.arange(257) * 31.25, corners[i : i + 3], [0, 1, 0]) for i in range(40)]
    expected = np.log(power @ np.transpose(bank) * 2 / 512 / np.sum(window**2))
    np.testing.assert_allclose(feature("log-mel")(audio).values[: len(power)], expected, atol=1e-3)


@pytest.mark.parametrize("rate", [8000, 22050, 96000])
def test_log_mel_bands_add_up_to_the_power_at_any_rate(rate):
    values = feature("log-mel")(tone(1000, 0.1, rate)).values
    assert np.exp(values[2]).sum() == pytest.approx(0.5, rel=0.01)


def test_gain_only_shifts_log_mel():
    audio, step = speech(), feature("log-mel")
    quiet = step(Audio(audio.samples * 1e-5, audio.rate)).values
    np.testing.assert_allclose(quiet, step(audio).values + np.log(1e-10), atol=1e-3)


@pytest.mark.parametrize("rate", [8000, 16000, 96000])
def test_no_band_is_empty_on_a_short_window(rate):
    assert (
        mel_triangles(bands=256, size=64, rate=rate, low=0, high=rate / 2).max(axis=1).min() >= 0.5
    )
    noise = Audio(np.random.default_rng(0).normal(size=rate // 10), rate)
    cepstra = feature("mfcc", bands=80, order=80, window_ms=8)(noise).values
    assert np.linalg.norm(cepstra[0] - np.eye(80)[0] * cepstra[0, 0]) < 25  # one empty band is 46


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"order": 26, "c0": False}, "at least 27 bands"),
        ({"low_hz": 500, "high_hz": 400}, "above low_hz"),
        ({"low_hz": 9000}, "holds nothing above"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, message):
    with pytest.raises(PhonekitError, match=message):
        feature("mfcc", **settings)(speech())
