"""Joining and trimming isolated words."""

import pickle
from collections import Counter

import numpy as np
import pytest

from phonekit import Audio, Tier
from phonekit.data.utterance import Utterance
from phonekit_segmenters.words.join_words import JoinWords
from phonekit_segmenters.words.trim_words import TrimWords


def word(label, speaker, samples, rate=8000):
    audio = Audio(samples, rate)
    tier = Tier.from_intervals("words", [(0, audio.duration, label)])
    return Utterance(f"{label}_{speaker}", speaker, audio, tier)


# Every sample of a word is its number, and Bob's are negative.
WORDS = [
    word(str(number), speaker, np.full(1000 + 37 * number, float(sign * number)))
    for speaker, sign in [("ann", 1), ("bob", -1)]
    for number in range(1, 10)
]
STRING = Utterance(
    "string", "ann", WORDS[0].audio, Tier.from_intervals("words", [(0, 0.1, "1"), (0.1, 0.12, "2")])
)


def test_joins_are_exact_and_of_one_speaker():
    for string in JoinWords()(WORDS):
        samples, sign = string.audio.loaded().samples, 1 if string.speaker == "ann" else -1
        changes = np.flatnonzero(np.diff(samples)) + 1
        assert string.tier.boundaries.tolist() == (changes / 8000).tolist()
        assert [sign * int(label) for label in string.tier.labels] == samples[
            [0, *changes]
        ].tolist()
        assert string.tier.end == string.audio.duration


def test_each_word_is_used_once_a_round_whatever_their_order():
    strings = JoinWords(rounds=2)(WORDS)
    assert [len(each.tier) for each in strings] == [4, 4, 1] * 4
    assert len({each.id for each in strings}) == 12
    used = Counter((each.speaker, label) for each in strings for label in each.tier.labels)
    assert len(used) == 18 and set(used.values()) == {2}
    labels = [each.tier.labels for each in strings]
    assert [each.tier.labels for each in JoinWords(rounds=2)(WORDS[::-1])] == labels
    assert [each.tier.labels for each in JoinWords(rounds=2, seed=1)(WORDS)] != labels


def test_a_string_is_read_by_range():
    audio = pickle.loads(pickle.dumps(JoinWords()(WORDS)[0].audio))
    whole, join = audio.loaded().samples, audio.offsets[1]
    for start, stop in (0, 0), (5, join), (join, join + 1), (900, 3500), (len(whole),) * 2:
        assert audio.read(start, stop).tolist() == whole[start:stop].tolist()


def test_words_at_two_rates_are_joined_at_the_higher():
    (string,) = JoinWords()(
        [word("a", None, np.zeros(800)), word("b", None, np.zeros(1600), 16000)]
    )
    assert (string.audio.rate, string.audio.length) == (16000, 3200)
    assert string.tier.boundaries.tolist() == [0.1]


@pytest.mark.parametrize("step", [JoinWords(), TrimWords()])
def test_connected_speech_passes_through(step):
    assert step([STRING]) == [STRING]


def test_trimming_keeps_the_loud_part():
    samples = np.sin(np.arange(8000)) * np.repeat([0.01, 1, 0.3, 0.01], 2000) + 0.2
    (trimmed,) = TrimWords()([word("a", "ann", samples)])
    assert trimmed.id == "a_ann"
    assert list(trimmed.tier) == [(0, pytest.approx(0.52, abs=0.005), "a")]


@pytest.mark.parametrize("length", [1, 800])
def test_a_silent_word_is_left_whole(length):
    assert TrimWords()([word("a", "ann", np.zeros(length))])[0].audio.length == length
