"""Which utterances an aligner learns from, and which labels they hold."""

import re
from collections.abc import Sequence

import numpy as np

from phonekit import PhonekitError, Tier, Transcript, Utterance, digest_of
from phonekit_segmenters.alignment.segment import phones_of

_MOST_LABELS = 1000
_WORD_TIER = re.compile(r"\b(words?|wrd|ort)\b", re.IGNORECASE)
_WORD_SECONDS = 0.18  # half of all words last longer, and few phones do
_WORD_LETTERS = 3


def labels_of(utterance: Utterance) -> Transcript:
    """Return the labels of its reference or, without one, its transcript."""
    if utterance.reference is None and utterance.transcript is not None:
        return utterance.transcript
    return Transcript(utterance.tier.labels, silence=utterance.tier.silence)


def sample_of(
    utterances: Sequence[Utterance], *, seconds: float, every_label: bool = False
) -> list[Utterance]:
    """Return a sample of about that length, which does not depend on the utterances' order.

    With `every_label`, it also has one utterance for each label that it would lack.
    """
    kept, total = [], 0.0
    heard: set[str] = set()
    for utterance in sorted(utterances, key=lambda each: digest_of(each.id)):
        labels = labels_of(utterance).labels if every_label else ()
        if total < seconds or not heard.issuperset(labels):
            kept.append(utterance)
            heard.update(labels)
            total += utterance.audio.duration
    return kept


def are_words(tiers: Sequence[Tier]) -> bool:
    """Return whether tiers hold words, going by their names or their labels' lengths."""
    spoken = [x for tier in tiers for x in tier if x.label not in tier.silence]
    if not spoken or any(tier.parent is not None for tier in tiers):
        return False
    seconds = np.median([x.end - x.start for x in spoken])
    letters = np.median([sum(map(str.isalpha, x.label)) for x in spoken])
    named = all(_WORD_TIER.search(tier.name) for tier in tiers)
    return named or bool(seconds > _WORD_SECONDS and letters >= _WORD_LETTERS)


def check_phones(utterances: Sequence[Utterance]) -> None:
    """Refuse references that hold words, each of which would be taken for a phone."""
    if are_words([each.reference for each in utterances if each.reference is not None]):
        raise PhonekitError(
            "The labels are words, and this aligner learns from phones. Choose a tier of phones, "
            "or learn from the words' times with 'phonekit align --corrected'."
        )


def inventory(utterances: Sequence[Utterance]) -> tuple[set[str], set[str]]:
    """Return all labels, and the labels that mean silence. Words are refused."""
    transcripts = [labels_of(utterance) for utterance in utterances]
    labels = set().union(*map(phones_of, transcripts))
    check_phones(utterances)
    if len(labels) > _MOST_LABELS:
        raise PhonekitError(
            f"There are {len(labels):,} different labels, and the aligner takes at most "
            f"{_MOST_LABELS:,}. Check that they are phones and not words."
        )
    return labels, {label for transcript in transcripts for label in transcript.silence}
