"""The places in a folder of outputs that are most worth checking."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from phonekit import Tier
from phonekit_app.formats.output_folder import Output, Suspect
from phonekit_app.report.view import LONGEST_SECONDS, UNSURE

_CONTEXT_SECONDS = 2.0  # on each side of a suspect
_BOUNDARY_SECONDS = 0.02  # on each side of a boundary


class Place(NamedTuple):
    """A stretch of one output, from `start` to `end` seconds, around a suspect.

    A suspect without a `kind` is not flagged, only the least sure.
    """

    output: Output
    suspect: Suspect
    start: float
    end: float

    def holds(self, suspect: Suspect) -> bool:
        """Return whether another suspect of its output begins and ends in it."""
        inside = self.start <= suspect.start and suspect.end <= self.end
        return inside and suspect.speaker == self.suspect.speaker


def fit_or_confidence(output: Output) -> float | None:
    """Return its fit or, if it was not aligned, its mean confidence."""
    return output.confidence if output.fit is None else output.fit


def is_corrected(output: Output) -> bool:
    """Return whether the user has worked on it, here or before it was aligned again."""
    return output.corrected or output.edited


def worst_first(outputs: Sequence[Output]) -> list[Output]:
    """Return the outputs from the least sure to the surest, and then the corrected ones."""

    def key(output: Output) -> tuple[bool, float]:
        value = fit_or_confidence(output)
        return is_corrected(output), math.inf if value is None else value

    return sorted(outputs, key=key)


def open_flags(output: Output) -> list[Suspect]:
    """Return an output's flags, less those around which the user has changed something."""
    if not (output.flags and output.edited):
        return list(output.flags)
    then, now = (_intervals(tiers) for tiers in (output.tiers(original=True), output.tiers()))
    changed = then ^ now
    return [
        flag
        for flag in output.flags
        if not any(start <= flag.end + 0.1 and end >= flag.start - 0.1 for start, end, _ in changed)
    ]


def worst_places(ranked: Sequence[Output], flags: Sequence[list[Suspect]], top: int) -> list[Place]:
    """Return at most `top` places: the flagged ones, and then the least sure of the others.

    Args:
        ranked: The outputs, the worst first.
        flags: The `open_flags` of each.
        top: How many are wanted.
    """
    unchecked = [output for output in ranked if not is_corrected(output)][:top]
    unsure = (_least_sure(output, 5 * top) for output in unchecked)  # read only if needed
    places: list[Place] = []
    for output, suspect in chain(_in_rounds(ranked, flags), _in_rounds(unchecked, unsure)):
        if not any(place.output is output and place.holds(suspect) for place in places):
            places.append(_around(output, suspect))
        if len(places) == top:
            break
    return places


def _in_rounds(
    outputs: Sequence[Output], suspects_of_each: Iterable[list[Suspect]]
) -> Iterator[tuple[Output, Suspect]]:
    """Yield the suspects in rounds, in each of which an output has one for each minute it lasts."""
    suspects = list(suspects_of_each)
    order = sorted(
        (index // math.ceil(max(output.duration / 60, 1)), rank, index)
        for rank, output in enumerate(outputs)
        for index in range(len(suspects[rank]))
    )
    for _, rank, index in order:
        yield outputs[rank], suspects[rank][index]


def _least_sure(output: Output, count: int) -> list[Suspect]:
    """Return its least sure word or phone, and any others that are unsure, up to `count`.

    Where labels have no scores, the suspects are boundaries.
    """
    found: list[tuple[float, Suspect]] = []
    for tier in output.tiers():
        if tier.parent is not None:
            continue
        speaker = tier.name.rpartition(" - ")[0] or None
        if tier.scores is not None:
            found += [
                (score, Suspect(start, end, "", label, speaker))
                for (start, end, label), score in zip(tier, tier.scores.tolist(), strict=True)
                if label
            ]
        elif tier.confidences is not None:
            edges = tier.boundaries[:, None] + [-_BOUNDARY_SECONDS, _BOUNDARY_SECONDS]
            found += [
                (score, Suspect(start, end, "", "", speaker))
                for (start, end), score in zip(edges.tolist(), tier.confidences, strict=True)
            ]
    found.sort(key=lambda each: each[0])
    unsure = sum(1 for score, _ in found if score < UNSURE)
    return [suspect for _, suspect in found[: min(max(unsure, 1), count)]]


def _around(output: Output, suspect: Suspect) -> Place:
    """Return the whole of a short recording, or else the suspect's beginning with its context."""
    if output.duration <= LONGEST_SECONDS:
        return Place(output, suspect, 0.0, output.duration)
    start = max(suspect.start - _CONTEXT_SECONDS, 0.0)
    end = min(suspect.end + _CONTEXT_SECONDS, start + LONGEST_SECONDS, output.duration)
    return Place(output, suspect, start, end)


def _intervals(tiers: Sequence[Tier]) -> set[tuple[float, float, str]]:
    """Return all intervals, to the millisecond: a file may hold its times less exactly."""
    return {(round(s, 3), round(e, 3), label) for tier in tiers for s, e, label in tier}
