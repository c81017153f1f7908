"""The search against the sum over all paths, and the phonetic tables."""

import itertools

import numpy as np
import pytest

from phonekit_segmenters.alignment import timing
from phonekit_segmenters.alignment.chain import Slots, chain_of
from phonekit_segmenters.alignment.forward_backward import occupancy
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.phonetics.alphabets import alphabet_of
from phonekit_segmenters.phonetics.traits import Notation, sound_of


def slots_of(codes, frames, odds=0.0):
    codes, frames, odds = np.broadcast_arrays(codes, np.array(frames, dtype=float), odds)
    return Slots(codes, frames, odds > 0, odds)


def test_posteriors_equal_the_sum_over_all_paths():
    frames, random = 9, np.random.default_rng(0)
    states, slots = chain_of(slots_of([0, 1, 0, 2, 0], 4, [1, 0, 0.3, 0, 1]), frames=frames)
    likelihoods, gains = random.uniform(0.1, 1, (frames, 9)), random.uniform(0.1, 1, frames)
    expected = np.zeros((frames, 5))
    for moves in itertools.product(range(3), repeat=frames):
        path = np.cumsum(moves) - 1
        if not moves[0] or path[-1] >= len(slots) or states.needs[path[-1]]:
            continue
        weights = np.choose(moves, [states.stay[path], states.step[path], states.skip[path]])
        weights *= np.where(states.opens[path] & (np.array(moves) > 0), gains, 1)
        weights *= likelihoods[np.arange(frames), states.column[path]]
        expected[np.arange(frames), slots[path]] += weights.prod()
    expected /= expected.sum(axis=1, keepdims=True)
    assert occupancy(likelihoods, gains, states, slots, 0) == pytest.approx(expected, abs=1e-6)


def test_a_phone_has_its_mean_duration_and_a_narrow_spread():
    states, _ = chain_of(slots_of([0], 20), frames=100)
    leave = 1 - states.stay
    assert (1 / leave).sum() == pytest.approx(20)
    assert np.sqrt((states.stay / leave**2).sum()) / 20 == pytest.approx(0.35, abs=0.02)


def onsets(lengths, codes, *, heard=None):
    truth = np.repeat(codes if heard is None else heard, lengths)
    rows = np.where(truth[:, None] == np.arange(12) // 3, 1.0, 1e-3)
    chain = chain_of(slots_of(codes, 15), frames=len(rows))
    return timing.onsets(lambda a, b: rows[a:b], np.ones(len(rows)), *chain, reach=4)


def test_windows_find_what_one_pass_finds_even_across_a_long_phone(monkeypatch):
    lengths, codes = np.random.default_rng(1).integers(8, 25, 90), np.arange(90) % 4
    lengths[40] = 500
    whole, confidences = onsets(lengths, codes)
    assert whole[1:] == pytest.approx(np.cumsum(lengths)[:-1], abs=0.1)
    assert confidences.min() > 0.99
    monkeypatch.setattr(timing, "_WINDOW", 200)
    monkeypatch.setattr(timing, "_KEPT", 150)
    assert onsets(lengths, codes)[0] == pytest.approx(whole, abs=0.01)


@pytest.mark.parametrize("frames", [3000, 3001, 5000])
def test_there_is_a_path_however_tight_and_wrong_the_transcript(frames):
    starts, _ = onsets([frames], np.arange(3000) % 3, heard=[3])
    assert (np.diff(starts, append=frames) > 0.5).all()


@pytest.mark.parametrize(
    ("symbols", "alphabet"),
    [
        ("h# sh iy hv ae dcl d", "timit"),
        ("SIL HH AH0 L OW1", "arpabet"),
        ("? a p f @ l", "x-sampa"),
        ("d aI N", "x-sampa"),
        ("p a y ʃ", "ipa"),
        ("m a ng o s i", "ipa"),
    ],
)
def test_alphabets_are_told_apart(symbols, alphabet):
    assert alphabet_of(symbols.split()) == alphabet


@pytest.mark.parametrize(
    ("ipa", "arpabet", "sampa", "manner"),
    [
        ("ʃ", "SH", "S", "sibilant"),
        ("d͡ʒ", "jh", "dZ", "voiced affricate"),
        ("aɪ", "AY1", "aI", "vowel"),
        ("ɹ", "r", "r\\", "glide"),
        ("ŋ", "ng", "N", "nasal"),
    ],
)
def test_a_phone_is_the_same_in_each_alphabet(ipa, arpabet, sampa, manner):
    sounds = sound_of(ipa, "ipa"), sound_of(arpabet, "arpabet"), sound_of(sampa, "sampa")
    assert {sound.manner for sound in sounds} == {manner}
    assert len({sound.traits - {f"label {sound.label}"} for sound in sounds}) == 1


def test_a_stop_after_a_pause_is_only_its_release():
    manners = [sound.manner for sound in Notation("ipa").sounds(["t", "a", "t", "sil", "k", "§"])]
    assert manners == ["release", "vowel", "stop", "pause", "release", "unknown"]


def test_an_unheard_phone_takes_after_those_like_it():
    sounds, codes = [sound_of(x, "ipa") for x in "sam"], np.arange(60) % 3
    X = np.random.default_rng(0).normal(5 * np.eye(3)[codes.repeat(12)]).astype(np.float32)
    models = TiedModels()
    models.fit(sounds, X, codes, np.full(60, 12), 0.005)
    unheard = [sound_of(x, "ipa") for x in "ʃoŋ"]
    assert models.scores(5 * np.eye(3, dtype="f"), unheard).mean(2).argmax(1).tolist() == [0, 1, 2]
    assert models.seconds(unheard) == pytest.approx(0.06, abs=0.02)
