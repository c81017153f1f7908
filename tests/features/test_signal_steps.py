import numpy as np
import pytest
import soundfile
from scipy.signal import correlate, lfilter, welch
from synthetic_speech import speech, tone

from phonekit import Audio, feature, read_audio
from phonekit.errors import PhonekitError
from phonekit_features.signal.telephone import mu_law


def decibels(signal, reference):
    return 10 * np.log10(np.mean(np.square(signal)) / np.mean(np.square(reference)))


def added(audio, **settings):
    return feature("noise", **settings)(audio).samples - audio.samples


def white(seconds, rate=16000, seed=0):
    return Audio(np.random.default_rng(seed).normal(0, 0.1, round(seconds * rate)), rate)


def test_unit_power():
    assert feature("unit-power")(Audio([0.0, 4, 0, 0], 8000)).samples.tolist() == [0, 2, 0, 0]


def test_preemphasis_equals_scipys_filter():
    audio = speech()
    result = feature("preemphasis", coefficient=0.98)(audio).samples
    np.testing.assert_allclose(result, lfilter([1, -0.98], [1], audio.samples), atol=1e-6)


@pytest.mark.parametrize(("colour", "slope"), [("white", 0), ("pink", -3), ("brown", -6)])
def test_noise_has_its_snr_and_its_slope(colour, slope):
    audio = speech(4)
    noise = added(audio, colour=colour, snr_db=7)
    assert decibels(audio.samples, noise) == pytest.approx(7, abs=1e-3)
    hz, power = (part[8:-8] for part in welch(noise, 16000, nperseg=1024))
    assert np.polyfit(np.log2(hz), 10 * np.log10(power), 1)[0] == pytest.approx(slope, abs=0.2)


def test_noise_follows_the_recording_and_the_seed_but_not_the_snr():
    audio, other = speech(), speech(seed=1)
    noise = added(audio, snr_db=0)
    np.testing.assert_allclose(added(audio, snr_db=20) * 10, noise, atol=1e-5)
    for unlike in (added(other), added(audio, seed=1)):
        assert abs(np.corrcoef(noise, unlike)[0, 1]) < 0.05


def test_noise_does_not_depend_on_how_a_long_recording_is_held():
    audio = white(31, 8000)
    step = feature("noise")
    assert np.array_equal(step(audio).samples, step(audio.excerpt(0, 31)).samples)


def test_each_recording_draws_its_snr_from_the_range():
    recordings = [white(0.1, seed=seed) for seed in range(30)]
    snrs = [decibels(audio.samples, added(audio, snr_db=[5, 25])) for audio in recordings]
    assert 5 <= min(snrs) < 10
    assert 20 < max(snrs) <= 25


@pytest.mark.parametrize("seconds", [0.1, 3])
def test_a_noise_file_is_resampled_and_looped(tmp_path, seconds):
    soundfile.write(tmp_path / "hum.wav", 0.5 * tone(1000, seconds, 44100).samples, 44100)
    audio = speech(1)
    noise = added(audio, file=tmp_path / "hum.wav", snr_db=3)
    assert decibels(audio.samples, noise) == pytest.approx(3, abs=1e-3)
    spectrum = np.abs(np.fft.rfft(noise)) ** 2
    assert spectrum[1000] > 0.99 * spectrum.sum()


def test_a_missing_or_silent_noise_file_is_named(tmp_path):
    with pytest.raises(PhonekitError, match=r"quiet\.wav does not exist"):
        feature("noise", file=tmp_path / "quiet.wav")
    soundfile.write(tmp_path / "quiet.wav", np.zeros(800), 16000)
    with pytest.raises(PhonekitError, match=r"quiet\.wav is silent"):
        added(speech(), file=tmp_path / "quiet.wav")


@pytest.mark.parametrize("rate", [8000, 16000, 22050])
def test_the_telephone_passes_its_band_with_no_delay(rate):
    audio = white(2, rate)
    result = feature("telephone", tilt_db=0, snr_db=100)(audio).samples
    assert correlate(result, audio.samples).argmax() == audio.length - 1
    hz, before = welch(audio.samples, rate, nperseg=rate // 25)
    gain = 10 * np.log10(welch(result, rate, nperseg=rate // 25)[1] / before)
    assert np.abs(gain[(hz > 380) & (hz < 3200)]).max() < 0.5
    assert gain[(hz > 25) & (hz < 200) | (hz > 3550)].max() < -28


def test_the_telephones_noise_is_near_25_db():
    audio = speech(2, 8000)
    clean = feature("telephone", snr_db=120)(audio).samples
    assert decibels(clean, feature("telephone")(audio).samples - clean) == pytest.approx(25, abs=1)


def test_each_recording_gets_a_tilt_of_its_own():
    tilts = []
    for seed in range(12):
        audio = white(0.5, 8000, seed)
        gain = welch(feature("telephone")(audio).samples)[1] / welch(audio.samples)[1]
        tilts.append(10 * np.log10(gain[96] / gain[24]) / 2)  # 750 to 3,000 Hz
    assert -3.3 < min(tilts) < -1
    assert 1 < max(tilts) < 3.3


def test_the_telephone_says_that_it_is_simulated():
    assert "simulated" in feature("telephone").summary()["notes"][0]


def test_mu_law_has_eight_bits_and_the_snr_of_g711(tmp_path):
    assert len(np.unique(mu_law(np.linspace(-2, 2, 200001)))) == 255
    samples = white(1).samples
    soundfile.write(tmp_path / "coded.wav", samples, 8000, subtype="ULAW")
    theirs = decibels(samples, read_audio(tmp_path / "coded.wav").samples - samples)
    assert decibels(samples, mu_law(samples) - samples) == pytest.approx(theirs, abs=1)


def test_reverb_keeps_the_direct_sound_and_decays_in_its_time():
    click = Audio(np.arange(16000) == 1000, 16000)
    result = feature("reverb", rt60_ms=500, direct_db=3)(click).samples
    assert np.abs(result[:1000]).max() < 1e-6
    assert np.sum(result**2) == pytest.approx(1, abs=1e-4)
    assert 10 * np.log10(result[1000] ** 2 / np.sum(result[1001:] ** 2)) == pytest.approx(
        3, abs=0.01
    )
    assert decibels(result[1100:2100], result[5100:6100]) == pytest.approx(30, abs=1.5)
