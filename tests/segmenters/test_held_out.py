import numpy as np
import pytest

from phonekit import Audio, Tier, Utterance
from phonekit_features.corpus_steps.speed import Speed
from phonekit_segmenters.boundaries.held_out import hold_out
from phonekit_segmenters.boundaries.peaks import Peaks
from phonekit_segmenters.boundaries.thresholds import best_threshold


def silences(seconds, speakers=1):
    return [
        Utterance(
            str(n), f"s{n % speakers}", Audio(np.zeros(100 * s), 100), Tier.from_boundaries([], s)
        )
        for n, s in enumerate(seconds)
    ]


def durations(utterances):
    return sorted(round(each.audio.duration, 1) for each in utterances)


@pytest.mark.parametrize(
    ("seconds", "kept", "held"),
    [
        ([3] * 10, [3] * 8, [3, 3]),
        ([10], [8], [2]),
        ([500, 995], [500, 965], [30]),
        ([3], [3], []),
    ],
)
def test_recordings_are_held_out_whole_unless_they_are_too_long(seconds, kept, held):
    sides = hold_out(silences(seconds), share=0.2, seconds=30)
    assert list(map(durations, sides)) == [kept, held]


def test_whole_speakers_are_held_out():
    kept, held = hold_out(silences([3] * 8, speakers=4), share=0.25, seconds=300)
    assert (len(kept), len(held)) == (6, 2)
    assert not {each.speaker for each in kept} & {each.speaker for each in held}


def test_one_of_two_speakers_is_not_given_up_for_a_tenth():
    kept, held = hold_out(silences([3] * 20, speakers=2), share=0.1, seconds=300)
    assert (len(kept), len(held)) == (18, 2)


def test_no_copy_of_what_is_held_out_is_fitted_on():
    kept, (held,) = hold_out(Speed()(silences([3] * 5)), share=0.2, seconds=30)
    assert len(kept) == 12
    assert held.id not in {each.original_id for each in kept}
    kept, held = hold_out(Speed(factors=[0.5, 1])(silences([10])), share=0.2, seconds=30)
    assert (durations(kept), durations(held)) == ([8, 16], [2])


def test_the_threshold_lies_midway_between_false_and_true_peaks():
    peaks = Peaks(np.array([1.0, 2, 3, 4]), np.array([0.55, 0.3, 0.6, 0.35]))
    threshold, f1 = best_threshold([np.array([1.01, 3.0])], [peaks])
    assert threshold == pytest.approx(0.45, abs=0.011)
    assert f1 == 1
