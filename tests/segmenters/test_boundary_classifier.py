import numpy as np
import pytest

import phonekit
from phonekit.data.tier import Tier
from phonekit.data.utterance import Utterance
from phonekit.errors import PhonekitError

RATE = 16000
PIPELINE = {"features": [{"mfcc": {"hop_ms": 5}}, {"context": {"step": 2}}], "classifier": "knn"}


def melody(seed, notes=30):
    """Tones of 60 to 140 ms, each of another pitch than the last, with known boundaries."""
    random = np.random.default_rng(seed)
    lengths = random.integers(960, 2240, notes)
    pitches = np.array([400, 1100, 2500])[np.cumsum(random.integers(1, 3, notes)) % 3]
    samples = np.sin(2 * np.pi * np.cumsum(np.repeat(pitches, lengths)) / RATE)
    audio = phonekit.Audio(0.3 * samples + random.normal(0, 1e-3, len(samples)), RATE)
    tier = Tier.from_boundaries(np.cumsum(lengths)[:-1] / RATE, audio.duration, labels=pitches)
    return Utterance(str(seed), None, audio, tier)


@pytest.fixture(scope="module")
def fitted():
    segmenter = phonekit.segmenter("boundary-classifier", pipeline=PIPELINE)
    return segmenter.fit([melody(seed) for seed in range(5)])


@pytest.mark.parametrize("notes", [30, 330], ids=["whole", "in blocks"])
def test_it_finds_the_changes_of_an_unheard_melody(fitted, notes):
    test = melody(99, notes)
    tier = fitted(test.audio)
    np.testing.assert_allclose(tier.boundaries, test.tier.boundaries, atol=0.01)
    assert ((tier.confidences > 0.5) & (tier.confidences <= 1)).all()


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(RATE),
        np.full(RATE, 0.2),
        np.random.default_rng(0).normal(0, 0.01, RATE),
        np.ones(10),
    ],
    ids=["silence", "offset", "steady noise", "shorter than a frame"],
)
def test_it_invents_no_boundaries(fitted, samples):
    assert len(fitted(phonekit.Audio(samples, RATE)).boundaries) == 0


def test_it_learns_from_a_single_recording():
    segmenter = phonekit.segmenter("boundary-classifier", pipeline=PIPELINE).fit([melody(0, 150)])
    test = melody(99)
    np.testing.assert_allclose(segmenter(test.audio).boundaries, test.tier.boundaries, atol=0.01)


def test_other_items_are_refused():
    with pytest.raises(PhonekitError, match="items: boundary-frames"):
        phonekit.segmenter("boundary-classifier", pipeline={"items": "segments"})


def test_the_papers_system_on_real_speech(data):
    one_fold = {"split": {"fraction": 0.25, "max_test": 8}}
    results = phonekit.run("wavelet-src", corpus=data / "timit-sample", overrides=one_fold, jobs=1)
    assert min(row.metrics["frame_accuracy"] for row in results.rows) > 0.57
    assert results.rows[0].metrics["f1"] > results.baselines[0].metrics["f1"] + 0.1
