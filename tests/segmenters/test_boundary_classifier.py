import numpy as np
import pytest

import phonekit
from phonekit.data.tier import Tier
from phonekit.data.utterance import Utterance
from phonekit.errors import PhonekitError
from phonekit_features.corpus_steps.speed import Speed
from phonekit_segmenters.boundaries.boundary_classifier import best_threshold
from phonekit_segmenters.boundaries.held_out import last_stretch
from phonekit_segmenters.boundaries.peaks import Peaks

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


@pytest.mark.parametrize(
    ("seconds", "rest", "held"),
    [
        ([3] * 9, [3] * 7, [3, 3]),
        ([10], [8], [2]),
        ([5, 995], [5, 965], [30]),
        ([19, 1], [16], [1, 3]),
    ],
)
def test_what_is_held_out(seconds, rest, held):
    whole = [
        Utterance(str(n), None, phonekit.Audio(np.zeros(10 * s), 10), Tier.from_boundaries([], s))
        for n, s in enumerate(seconds)
    ]
    sides = last_stretch(whole, share=0.2, seconds=30)
    assert [[each.audio.duration for each in side] for side in sides] == [rest, held]


def test_no_copy_of_what_is_held_out_is_fitted_on():
    rest, held = last_stretch(Speed()([melody(0), melody(1)]), share=0.2, seconds=30)
    assert [each.id for each in rest] == ["0@speed0.9", "0", "0@speed1.1"]
    assert [each.id for each in held] == ["1"]
    (head,), (tail,) = last_stretch(Speed()([melody(0)]), share=0.2, seconds=30)
    assert head.audio.duration == pytest.approx(4 * tail.audio.duration, rel=1e-3)


def test_the_threshold_lies_midway_between_false_and_true_peaks():
    peaks = Peaks(np.array([0.1, 0.15, 0.2]), np.array([0.71, 0.29, 0.9]))
    assert best_threshold([np.array([0.1, 0.2])], [peaks], tolerance=0.02) == 0.5


def test_other_items_are_refused():
    with pytest.raises(PhonekitError, match="items: boundary-frames"):
        phonekit.segmenter("boundary-classifier", pipeline={"items": "segments"})


def test_the_papers_system_on_real_speech(data):
    one_fold = {"split": {"fraction": 0.25, "max_test": 8}}
    results = phonekit.run("wavelet-src", corpus=data / "timit-sample", overrides=one_fold, jobs=1)
    assert min(row.metrics["frame_accuracy"] for row in results.rows) > 0.57
    assert results.rows[0].metrics["f1"] > results.baselines[0].metrics["f1"] + 0.1
