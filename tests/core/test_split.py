import numpy as np
import pytest

import phonekit
from phonekit import Audio, PhonekitError, Utterance
from phonekit.recipe.split import Split


def corpus(*ids):
    audio = Audio(np.zeros(1), 8000)
    return [Utterance(i, i.split("/")[-2] if "/" in i else None, audio) for i in ids]


def divide(utterances, seed=0, **settings):
    folds, _ = phonekit.build(Split, settings).divide(utterances, None, seed)
    return [[[u.id for u in side] for side in (f.train, f.test, f.dev)] for f in folds]


SPEAKERS = corpus(*(f"s{speaker}/u{take}" for speaker in range(8) for take in range(3)))
TIMIT = corpus(
    "TRAIN/DR1/FCJF0/SA1",
    "TRAIN/DR1/FCJF0/SX37",
    "TEST/DR1/MDAB0/SA2",
    "TEST/DR1/MDAB0/SX49",
    "TEST/DR1/FAKS0/SX43",
    "TEST/DR1/MSTK0/SX34",
)


def test_by_default_every_utterance_is_tested_once_on_a_fit_without_its_speaker():
    folds = divide(SPEAKERS)
    assert len(folds) == 4
    assert sorted(name for _, test, _ in folds for name in test) == [u.id for u in SPEAKERS]
    for train, test, _ in folds:
        assert len(train) == 18
        assert not {name[:2] for name in train} & {name[:2] for name in test}


def test_the_seed_decides_the_folds():
    assert divide(SPEAKERS, 1) == divide(SPEAKERS, 1) != divide(SPEAKERS, 2)


def test_a_corpus_keeps_its_own_folders_unless_the_recipe_splits():
    ((train, test, _),) = divide(TIMIT)
    assert (len(train), len(test)) == (2, 4)
    assert len(divide(TIMIT, by="speaker", folds=2)) == 2


def test_timits_standard_sets():
    assert divide(TIMIT, train="timit-train", dev="timit-dev", test="timit-core") == [
        [["TRAIN/DR1/FCJF0/SX37"], ["TEST/DR1/MDAB0/SX49"], ["TEST/DR1/FAKS0/SX43"]]
    ]


def test_a_list_that_matches_nothing_is_an_error_only_if_it_is_insisted_on():
    assert [len(side) for side in divide(SPEAKERS, test=["u[01]"])[0]] == [8, 16, 0]
    assert len(divide(SPEAKERS, test=["x*"])) == 4
    with pytest.raises(PhonekitError, match="matches no utterance"):
        divide(SPEAKERS, by="list", test=["x*"])


def test_a_held_out_share_and_drawn_sizes():
    assert [len(side) for side in divide(SPEAKERS, fraction=0.25)[0]] == [18, 6, 0]
    drawn = divide(SPEAKERS, by="utterance", fraction=0.5, max_train=5, max_test=2)
    assert [len(side) for side in drawn[0]] == [5, 2, 0]


def test_unknown_speakers_cannot_be_kept_apart():
    assert len(divide(corpus("a", "b", "c"))) == 3
    with pytest.raises(PhonekitError, match="known speakers"):
        divide(corpus("a", "b", "c"), by="speaker")
