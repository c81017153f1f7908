from dataclasses import replace

import numpy as np
import pytest

import phonekit
from phonekit import Audio, PhonekitError, Segmenter, Tier, Utterance
from phonekit_segmenters.boundaries.peaks import Peaks
from phonekit_segmenters.network.pseudo_labels import SnapLabels, snapped


def peaks(found):
    return Peaks(np.array(list(found), dtype=float), np.array(list(found.values()), dtype=float))


class Fixed(Segmenter):
    found: dict

    def segment(self, audio):
        return peaks(self.found).tier(audio.duration)


def utterance(boundaries, labels):
    tier = Tier.from_boundaries(boundaries, 1.0, labels=labels.split())
    return Utterance("a", None, Audio(np.zeros(100), 100), replace(tier, silence={"sil"}))


@pytest.mark.parametrize(
    ("times", "found", "expected"),
    [
        ([0.10], {}, [0.10]),
        ([0.10], {0.14: 0.9}, [0.10]),  # out of reach
        ([0.10], {0.095: 0.1, 0.115: 0.7}, [0.115]),  # the stronger, though further off
        ([0.10], {0.11: 0.01}, [0.10]),  # too faint to be worth the move
        ([0.10, 0.13], {0.112: 0.9}, [0.112, 0.13]),  # a peak takes one boundary
        ([0.10, 0.13], {0.085: 0.7, 0.112: 0.7}, [0.085, 0.112]),  # the first makes room
    ],
)
def test_snapping(times, found, expected):
    reach = np.full(len(times), 0.035)
    assert snapped(np.array(times), peaks(found), reach=reach).tolist() == expected


def test_labels_move_with_their_boundaries_and_a_stop_is_split():
    # aligner   sil |sil  |  a    |  t       |  a   |sil
    # peaks    .            |    . |     |    |      |
    found = {0.05: 0.99, 0.27: 0.9, 0.33: 0.6, 0.41: 0.9, 0.47: 0.6, 0.52: 0.9, 0.7: 0.9}
    step = SnapLabels(segmenter=Fixed(found=found), stops=["t"], least_agreement=0.3)
    (mended,) = step([utterance([0.1, 0.2, 0.4, 0.5, 0.7], "sil sil a t a sil")])
    assert mended.tier.boundaries.tolist() == [0.27, 0.41, 0.47, 0.52, 0.7]
    assert mended.tier.labels == ("sil", "a", "t", "t", "a", "sil")


def test_misaligned_utterances_are_dropped():
    step = SnapLabels(segmenter=Fixed(found={0.3: 0.9, 0.6: 0.9}))
    good, bad = utterance([0.31, 0.59], "a b c"), utterance([0.1, 0.9], "x y z")
    assert [each.tier.labels for each in step([good, bad])] == [("a", "b", "c")]
    with pytest.raises(PhonekitError, match="least_agreement"):
        step([bad])


def test_a_segmenter_without_confidences_is_refused():
    with pytest.raises(PhonekitError, match="needs confidences"):
        SnapLabels(segmenter=phonekit.segmenter("grid"))([utterance([0.5], "a b")])
