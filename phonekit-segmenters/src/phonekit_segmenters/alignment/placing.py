"""From a transcript and the frames' scores to a tier."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Literal

import numpy as np

from phonekit import FloatArray, PhonekitError, Stretch, Tier, Transcript
from phonekit_segmenters.alignment.acoustics import Trained, Untrained
from phonekit_segmenters.alignment.chain import Slots, chain_of
from phonekit_segmenters.alignment.evidence import Evidence
from phonekit_segmenters.alignment.timing import onsets
from phonekit_segmenters.boundaries.even_grid import evenly
from phonekit_segmenters.phonetics.traits import PAUSE, Notation, Sound, coded, pause_sound

Pauses = Literal["anywhere", "ends", "none"]

_INNER_PAUSE_ODDS = 1e-5  # so low that a stop's closure is not taken for one
_ONSET_PAUSE_ODDS = 1e-3
_SHORTEST_PAUSE = 0.02
_CURVE_FLOOR = 0.02  # a boundary that the curve does not show is still possible
_WORST_SCORE = -10.0  # below a frame's best, so that no click outweighs a phone
_NEAR = 0.02


def check_room(evidence: Evidence, transcript: Transcript) -> None:
    """Refuse a transcript that cannot be this recording's."""
    if not transcript.labels:
        raise PhonekitError("Its transcript is empty. Write its phones, separated by spaces.")
    if len(transcript.labels) > evidence.frames.grid.count:
        raise PhonekitError(
            f"Its transcript has {len(transcript.labels):,} phones, which cannot fit into "
            f"{evidence.duration:.2f} s. Check that it belongs to this recording."
        )
    spoken = not transcript.silence.issuperset(transcript.labels)
    if evidence.steady and spoken and not transcript.stretches:
        raise PhonekitError("It holds only silence or steady noise. Check the file and channel.")


@dataclass(frozen=True)
class Placer:
    """Aligns transcripts by one acoustic model."""

    acoustics: Untrained | Trained
    boundary_weight: float
    pauses: Pauses

    def __call__(self, evidence: Evidence, transcript: Transcript, notation: Notation) -> Tier:
        stretches = _covering(transcript, evidence.duration)
        sounds = iter(notation.sounds(label for each in stretches for label in each.labels))
        parts = [
            self._filled(
                evidence,
                stretch,
                list(islice(sounds, len(stretch.labels))),
                "none" if transcript.stretches else self.pauses,
            )
            for stretch in stretches
        ]
        return Tier.joined(parts, start=0.0, end=evidence.duration)

    def _filled(
        self, evidence: Evidence, stretch: Stretch, sounds: Sequence[Sound], pauses: Pauses
    ) -> Tier:
        grid = evidence.frames.grid
        (first,), (count,) = grid.ranges(np.array([stretch.start]), np.array([stretch.end]))
        if count < len(sounds) or (len(sounds) == 1 and pauses == "none"):
            return _evenly(stretch)
        sounds, odds = _with_pauses(sounds, pauses)
        distinct, codes = coded(sounds)
        pause = np.array([sound.manner == PAUSE for sound in distinct])
        slots = Slots(codes, self.acoustics.seconds(distinct)[codes] / grid.hop, pause[codes], odds)

        def likelihoods(start: int, stop: int) -> FloatArray:
            scores = self.acoustics.scores(evidence, slice(first + start, first + stop), distinct)
            flat = scores.reshape(len(scores), -1)
            flat -= flat.max(axis=1, keepdims=True)
            return np.exp(np.maximum(flat, _WORST_SCORE))

        gains = (evidence.curve[first : first + count] + _CURVE_FLOOR) ** self.boundary_weight
        gains /= gains.mean()  # or a window, whose end is open, would favour fewer boundaries
        chain = chain_of(slots, frames=count)
        frames, confidences = onsets(likelihoods, gains, *chain, reach=_NEAR / grid.hop)

        shortest = np.where(odds > 0, _SHORTEST_PAUSE / grid.hop, 0)
        kept = np.flatnonzero(np.diff(frames, append=count) >= shortest)
        times = grid.origin + (first + frames[kept[1:]] - 0.5) * grid.hop
        edges = np.concatenate([[stretch.start], times, [stretch.end]])
        if (np.diff(edges) <= 0).any():
            return _evenly(stretch)
        found = tuple(sounds[index].label for index in kept)
        start, end = stretch.start, stretch.end
        return Tier("phones", edges[:-1], edges[1:], found, start, end, confidences[kept[1:]])


def _covering(transcript: Transcript, duration: float) -> list[Stretch]:
    """Stretches from zero to `duration`, with a pause in each gap between the transcript's."""
    stretches, reached = [], 0.0
    for stretch in transcript.stretches or [Stretch(0.0, duration, transcript.labels)]:
        stretches += [Stretch(reached, stretch.start, ("",)), stretch]
        reached = stretch.end
    stretches.append(Stretch(reached, duration, ("",)))
    return [stretch for stretch in stretches if stretch.end > stretch.start]


def _with_pauses(sounds: Sequence[Sound], pauses: Pauses) -> tuple[list[Sound], FloatArray]:
    """The sounds with optional pauses around them, and the odds of those."""
    outer = 0.0 if pauses == "none" else 1.0
    inner = _INNER_PAUSE_ODDS if pauses == "anywhere" else 0.0
    slots = []
    for before, after in pairwise([None, *sounds, None]):
        if any(sound and sound.manner == PAUSE for sound in (before, after)):
            odds = 0.0
        elif before and after:
            # A stop's burst is faint and short, and would as soon cling to the word before.
            onset = "plosive" in before.traits and "vocalic" in after.traits
            odds = inner * (_ONSET_PAUSE_ODDS if onset else 1.0)
        else:
            odds = outer
        if odds:
            slots.append((pause_sound(""), odds))
        if after:
            slots.append((after, 0.0))
    return [sound for sound, _ in slots], np.array([odds for _, odds in slots])


def _evenly(stretch: Stretch) -> Tier:
    """For a pause, or phones too many to be placed by ear: their boundaries have no confidence."""
    start, end, labels = stretch.start, stretch.end, stretch.labels
    tier = Tier.from_intervals("phones", evenly(start, end, labels), start=start, end=end)
    return replace(tier, confidences=np.zeros(len(labels) - 1))
