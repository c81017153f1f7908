"""Pairing predicted intervals with reference intervals, by their labels."""

from collections.abc import Sequence

import numpy as np

from phonekit import IntArray, Tier
from phonekit_segmenters.metrics.error_rate import edits
from phonekit_segmenters.metrics.matching import within


def paired(reference: Sequence[str], predicted: Sequence[str]) -> tuple[IntArray, IntArray]:
    """Return the positions, in each sequence, of the labels that match or are substituted."""
    steps = edits(reference, predicted)
    deleted = [step.src_pos for step in steps if step.tag == "delete"]
    inserted = [step.dest_pos for step in steps if step.tag == "insert"]
    ours, theirs = np.arange(len(reference)), np.arange(len(predicted))
    return np.delete(ours, deleted), np.delete(theirs, inserted)


def counterparts(reference: Tier, predicted: Tier) -> tuple[IntArray, IntArray]:
    """Return the indices, in each tier, of the intervals that match or are substituted.

    Tools differ in the pauses that they mark, so phones are paired among themselves. Pauses are
    paired only if both tiers have the very same labels or times, and then all go in order.
    """
    if reference.labels == predicted.labels or _same_times(reference, predicted):
        return np.arange(len(reference)), np.arange(len(predicted))
    silence = reference.silence | predicted.silence
    wanted, found = (
        np.flatnonzero([label not in silence for label in tier.labels])
        for tier in (reference, predicted)
    )
    ours, theirs = paired(
        [reference.labels[index] for index in wanted], [predicted.labels[index] for index in found]
    )
    return wanted[ours], found[theirs]


def _same_times(one: Tier, other: Tier) -> bool:
    """Return whether the intervals start together, as when a classifier only labels them."""
    return len(one) == len(other) and bool(within(one.starts - other.starts, tolerance=1e-4).all())
