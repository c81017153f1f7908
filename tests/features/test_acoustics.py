import numpy as np
import parselmouth
import pytest

import phonekit
from phonekit import Audio, PhonekitError
from vowels import MAN, WOMAN, vowel


@pytest.mark.parametrize("rate", [8000, 22050, 44100])
@pytest.mark.parametrize("f0", [80, 123, 210, 440])
def test_the_pitch_of_a_vowel(rate, f0):
    times = np.arange(rate // 2) / rate
    harmonics = sum(np.sin(2 * np.pi * k * f0 * times) / k for k in range(2, 8))  # no fundamental
    track = phonekit.feature("pitch")(Audio(0.2 * harmonics, rate)).values[5:-5, 0]
    assert track == pytest.approx(f0, rel=0.005)


def test_noise_and_silence_have_no_pitch_and_silence_no_formants():
    noise = Audio(np.random.default_rng(0).normal(0, 0.1, 16000), 16000)
    assert not phonekit.feature("pitch")(noise).values.any()
    for name in ("pitch", "formants", "intensity"):
        assert not phonekit.feature(name)(Audio(np.full(8000, 0.25), 16000)).values[5:-10].any()


def test_a_long_recordings_pitch_is_that_of_the_whole():
    parts = [
        vowel(MAN["ɑ"], 90 + 7 * (n % 9), rate=8000, seconds=0.7) / (1 + n % 4) for n in range(50)
    ]
    audio, pitch = Audio(np.concatenate(parts), 8000), phonekit.feature("pitch")
    assert pitch(audio).values == pytest.approx(pitch.compute(audio).values, abs=0.01)


def test_f2_does_not_stand_in_for_a_missing_f1():
    sound = Audio(vowel((1700, 2500, 3000), 110, source="flat"), 16000)
    f1, f2, _ = phonekit.feature("formants", ceiling_hz=5000)(sound).values[10]
    assert f1 < 1200 and f2 == pytest.approx(1700, rel=0.05)


def test_a_pitch_range_must_be_one():
    with pytest.raises(PhonekitError, match="below its ceiling"):
        phonekit.feature("pitch", floor_hz=300, ceiling_hz=200)


def test_a_tenth_of_the_amplitude_is_twenty_decibels_less():
    tone = 0.02 * np.sqrt(2) * np.sin(np.arange(16000) / 3)  # 0.02 Pa is 60 dB
    levels = [
        phonekit.feature("intensity")(Audio(x, 16000)).values[20, 0] for x in (tone, tone / 10)
    ]
    assert levels == pytest.approx([60, 40], abs=0.01)


def test_real_speech_is_measured_as_praat_measures_it(data):
    audio = phonekit.read_audio(data / "timit-sample/dr1-fvmh0/sa1.wav")
    sound = parselmouth.Sound(audio.samples.astype(float), audio.rate)
    pitch, intensity, formants = sound.to_pitch(), sound.to_intensity(), sound.to_formant_burg()
    for name, praats, tolerance in [
        ("pitch", lambda t: [pitch.get_value_at_time(t)], 0.02),
        ("intensity", lambda t: [intensity.get_value(t)], 0.01),
        ("formants", lambda t: [formants.get_value_at_time(n, t) for n in (1, 2)], 0.05),
    ]:
        frames = phonekit.feature(name)(audio)
        voiced = [not np.isnan(pitch.get_value_at_time(t)) for t in frames.times]
        theirs = np.array([praats(t) for t in frames.times[voiced]])
        ours = frames.values[voiced, : theirs.shape[1]]
        assert np.mean(np.abs(ours / theirs - 1) < tolerance) > 0.9, name


def suited_measures(formants, f0, *, noise=0.0, source):
    """F1 and F2 of one speaker's vowels, with the settings that are chosen for them."""
    sounds = np.array([vowel(each, f0, source=source) for each in formants])
    sounds += np.random.default_rng(1).normal(0, noise, sounds.shape)
    frames = np.stack([sounds[:, start : start + 800] for start in range(600, 3500, 700)], axis=1)
    return phonekit.feature("formants").suited_to(frames, 16000).measure(frames[:, 2], 16000)[:, :2]


def test_a_childs_ceiling_leaves_room_for_the_f2_of_i():
    child = np.array([(380, 3280, 3820), (690, 2610, 3570), (1030, 1370, 3170), (430, 1170, 3260)])
    assert suited_measures(child, 250, source="flat") == pytest.approx(child[:, :2], rel=0.05)


def test_a_steady_voice_in_faint_noise_is_not_drawn_to_its_harmonics():
    woman = np.array(list(WOMAN.values()))
    found = suited_measures(woman, 185, noise=0.002, source="glottal")
    assert found == pytest.approx(woman[:, :2], rel=0.05)


@pytest.mark.parametrize("samples", [160, 800])
def test_a_voiceless_speaker_gets_a_ceiling_too(samples):
    whisper = np.random.default_rng(0).normal(0, 0.1, (4, 5, samples))
    for frames in (whisper, np.zeros_like(whisper)):
        assert 5000 <= phonekit.feature("formants").suited_to(frames, 16000).ceiling_hz <= 7000
