"""Guessing how an English word that is in no dictionary is said."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from phonekit import Pronunciation
from phonekit_segmenters.pronunciation.english import (
    letter_names,
    look_up,
    plain_spelling,
    with_reductions,
)
from phonekit_segmenters.pronunciation.languages import ENGLISH
from phonekit_segmenters.pronunciation.pronouncer import Entries, Pronouncer

LETTERS = " 'abcdefghijklmnopqrstuvwxyz"
REACH = 6
"""How many letters the network sees on either side of the one that it reads."""
MEMORY = 4
"""How many of its own last outputs it sees."""
WEIGHTS = Path(__file__).with_name("english_guess.npz")
_BEAM = 4


class EnglishGuess(Pronouncer):
    """Guesses English words: from a known stem, by letters' names, or by a network of spelling.

    >>> " ".join(EnglishGuess().pronounce(["blicket"], "eng")["blicket"][0].phones[:4])
    'B L IH1 K'
    """

    guesses = True

    def pronounce(self, words: Sequence[str], language: str | None) -> Entries:
        latin = [word for word in words if language == ENGLISH and re.search("[A-Za-z]", word)]
        return {word: with_reductions(_guesses(word)) for word in latin}


def letter_windows(word: str) -> NDArray[np.int64]:
    """Return each letter with its neighbours, as indices of `LETTERS`: (letters, 2 REACH + 1)."""
    codes = np.pad([LETTERS.index(letter) for letter in word], REACH)
    return np.lib.stride_tricks.sliding_window_view(codes, 2 * REACH + 1)


def predicted_phones(word: str, weights: dict[str, np.ndarray]) -> tuple[str, ...]:
    """Return the phones that the network gives a word of `LETTERS`, by a beam search.

    Each letter stands for no phone, one or two. They are predicted from the last letter to the
    first, since English stress is counted from the end. The network is a perceptron with two hidden
    layers, which sees the letters around, its last outputs and whether it has placed the stress.
    """
    outputs = weights["outputs"]
    stresses = np.char.find(outputs, "1") >= 0
    paths, scores = np.zeros((1, MEMORY), int), np.zeros(1)
    for window in letter_windows(word)[::-1]:
        hidden = weights["letters"][np.arange(len(window)), window].sum(axis=0)
        hidden = hidden + weights["history"][np.arange(MEMORY), paths[:, -MEMORY:]].sum(axis=1)
        hidden += weights["stressed"][stresses[paths].any(axis=1).astype(int)]
        hidden = np.maximum(np.maximum(hidden, 0) @ weights["hidden"] + weights["hidden_bias"], 0)
        logits = hidden @ weights["output"] + weights["output_bias"]
        totals = scores[:, None] + logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        before, chosen = np.divmod(np.argsort(-totals, axis=None)[:_BEAM], len(outputs))
        paths, scores = np.column_stack([paths[before], chosen]), totals[before, chosen]
    best = paths[np.argmax(stresses[paths].any(axis=1))]  # the best with a stress, if any has one
    return tuple(" ".join(outputs[best[::-1]]).split())


def _guesses(word: str) -> list[Pronunciation]:
    spelt = re.sub(f"[^{LETTERS[1:]}]", "", plain_spelling(word))
    spelt = re.sub(r"(.)\1{2,}", r"\1\1", spelt) if not word.isupper() else spelt  # as in "sooo"
    if inflected := _from_stem(spelt):
        return [Pronunciation(inflected)]
    if not re.search("[aeiouy]", spelt) and not re.fullmatch("[hm]+|s+h+|ps+t", spelt):
        return [letter_names(spelt)]
    guess = Pronunciation(predicted_phones(spelt, _weights()))
    if not guess.phones or (word.isupper() and len(spelt) <= 5):
        return [letter_names(spelt), guess]
    return [guess]


def _from_stem(word: str) -> tuple[str, ...]:
    """Return the phones of a known word with a possessive ending or a dropped g, if it is one."""
    if word.endswith(("in'", "in")) and (full := look_up(word.rstrip("'") + "g")):
        return (*full.split()[:-1], "N")
    stem = re.sub("'s$|s'$", "", word)
    if stem == word or not (phones := tuple(look_up(stem).split())):
        return ()
    if phones[-1] in ("S", "Z", "SH", "ZH", "CH", "JH"):
        return (*phones, "IH0", "Z")
    return (*phones, "S" if phones[-1] in ("P", "T", "K", "F", "TH") else "Z")


@cache
def _weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS) as stored:
        return {k: v if k == "outputs" else v.astype(np.float32) for k, v in stored.items()}
