"""The two segmenters that work without training: the blind one and the shipped network."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soxr

import phonekit
import phonekit_segmenters
from phonekit import Audio
from phonekit_segmenters.boundaries.activity import in_speech
from phonekit_segmenters.network.pseudo_labels import agreement

RATE = 16000
MINUTE = np.arange(60 * RATE) / RATE


@pytest.fixture(scope="module", params=["spectral-change", None], ids=["blind", "default"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def segment(name):
    return phonekit.segmenter(name)


@pytest.fixture(scope="module")
def sentence(demo):
    return min((demo / "sentences").rglob("*.flac"))


@pytest.fixture(scope="module")
def speech(sentence):
    samples = phonekit.read_audio(sentence, rate=RATE).samples
    return samples + noise(len(samples)) * samples.std() / 100


def noise(length, slope=0.0):
    """Unit-variance noise whose power falls with the frequency to the power `slope`."""
    spectrum = np.fft.rfft(np.random.default_rng(0).standard_normal(length))
    samples = np.fft.irfft(spectrum / (np.fft.rfftfreq(length) + 1e-3) ** (slope / 2), length)
    return samples / samples.std()


def test_it_finds_the_phones_of_a_sentence(segment, sentence):
    audio = phonekit.read_audio(sentence)
    (reference,) = phonekit.read_labels(sentence.with_suffix(".phn"), audio=audio)
    tier = segment(audio)
    assert agreement(reference.boundaries, tier.boundaries) > 0.65
    assert ((tier.confidences > 0.5) & (tier.confidences <= 1)).all()


def test_the_blind_segmenter_finds_the_joins_of_tones():
    tones = [np.sin(2 * np.pi * hertz * MINUTE[:3200]) for hertz in (0, 300, 2500, 900, 0)]
    tier = phonekit.segmenter("spectral-change")(Audio(np.concatenate(tones), RATE))
    assert tier.boundaries == pytest.approx([0.2, 0.4, 0.6, 0.8], abs=0.012)


STEADY = {
    "silence": lambda: 0 * MINUTE,
    "offset": lambda: 0 * MINUTE + 0.3,
    "white": lambda: noise(len(MINUTE)) / 10,
    "brown": lambda: noise(len(MINUTE), slope=2) / 1e4,
    "hum": lambda: np.sin(2 * np.pi * 60 * MINUTE) / 2 + noise(len(MINUTE)) / 1000,
    "buzz": lambda: 49.7 * MINUTE % 1,
}


@pytest.mark.parametrize("sound", STEADY)
def test_a_steady_minute_has_no_boundary_at_any_sensitivity(name, sound):
    tier = phonekit.segmenter(name, sensitivity=1)(Audio(STEADY[sound](), RATE))
    assert list(tier) == [(0, 60, "")]


@pytest.mark.parametrize("length", [1, 100, 201, 400])
def test_a_few_samples_are_one_interval(segment, length):
    assert len(segment(Audio(np.cos(np.arange(length)), RATE))) == 1


def test_the_gate_opens_for_speech_only(speech):
    pause = 4 * RATE
    samples = np.pad(speech, pause) + noise(len(speech) + 2 * pause) * speech.std() / 10
    loudest = 4 + np.abs(speech).argmax() / RATE
    times = np.array([1.0, 3.5, loudest, len(samples) / RATE - 2])
    assert in_speech(Audio(samples, RATE), times).tolist() == [False, False, True, False]


@pytest.mark.parametrize(
    "change",
    [
        lambda x: Audio(x * 1e-4, RATE),
        lambda x: Audio(x * 100, RATE),
        lambda x: Audio(x + 0.4, RATE),
        lambda x: Audio(soxr.resample(x, RATE, 22050), 22050),
        lambda x: Audio(soxr.resample(x, RATE, 48000), 48000),
    ],
    ids=["quiet", "loud", "offset", "22 kHz", "48 kHz"],
)
def test_gain_offset_and_rate_change_nothing(segment, speech, change):
    expected = segment(Audio(speech, RATE)).boundaries
    assert segment(change(speech)).boundaries == pytest.approx(expected, abs=1e-3)


def test_blocks_leave_no_seam(segment, speech):
    # The same 20 s, once at the start and once across the first block's end.
    part = np.resize(speech, 20 * RATE)
    alone = segment.curve(Audio(part, RATE)).values
    across = segment.curve(Audio(np.tile(part, 2), RATE)).values
    np.testing.assert_allclose(across[4000:][800:], alone[800:], atol=1e-4)


def test_sensitivity_only_adds_boundaries(name, speech):
    speech = speech + noise(len(speech)) * speech.std() / 3  # so that some are doubtful
    few, usual, many = (
        set(phonekit.segmenter(name, sensitivity=value)(Audio(speech, RATE)).boundaries)
        for value in (0.1, 0.5, 0.99)
    )
    assert few < usual < many


def test_the_default_is_small_and_imports_nothing_heavy():
    assert Path(phonekit_segmenters.__path__[0], "network/default.model").stat().st_size < 10e6
    script = (
        "import sys, phonekit; phonekit.segmenter()(phonekit.Audio([0.0] * 9000, 44100)); "
        "print(*{'scipy', 'sklearn', 'numba', 'onnx', 'torch'} & set(sys.modules), end='.')"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "."


@pytest.mark.parametrize(
    ("recipe", "least_f1", "least_r_value"),
    [("spectral-change", 0.79, 0.81), ("default-segmenter", 0.865, 0.87)],
)
def test_accuracy_on_real_speech(data, recipe, least_f1, least_r_value):
    results = phonekit.run(
        recipe, corpus=data / "timit-sample", overrides={"conditions": None}, jobs=1
    )
    assert results.rows[0].metrics["f1"] > least_f1
    assert results.rows[0].metrics["r_value"] > least_r_value
