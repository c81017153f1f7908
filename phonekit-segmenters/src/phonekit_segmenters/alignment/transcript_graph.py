"""A transcript as a graph of states, with all that a speaker may have made of it.

Each word and the gap before it look like this, where `o` is a junction:

        ,------------------------,--> first pronunciation --.
    ---o--> pause <-> garbage --o---> second pronunciation --o--->
        `-----------------------`---> skipped -------------'
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from math import inf, log
from typing import Literal, NamedTuple, Self

import numpy as np

from phonekit import Word, concatenated_ranges, parts_of_rows
from phonekit_segmenters.alignment.duration_model import state_counts, stay_probabilities
from phonekit_segmenters.alignment.expectations import PARTS
from phonekit_segmenters.alignment.graph import NONE, Arcs, Graph
from phonekit_segmenters.alignment.scores import StateScores
from phonekit_segmenters.alignment.segment import ANY_SPEECH, NO_WORD, SILENCE, unit_in
from phonekit_segmenters.phonetics import PAUSE, Notation, Unit, coded

Pauses = Literal["anywhere", "ends", "none"]


@dataclass(frozen=True)
class Penalties:
    """What a path loses, in log score, for each way of departing from the plain transcript.

    Args:
        pause: For a pause between two words.
        phone_pause: For a pause between two phones, in a transcript without words.
        edge_pause: For a pause before the first or after the last.
        omission: For speech that the transcript omits.
        skip: For a run of words that were never said.
        skipped_word: And for each word in it.
        hurry: For passing over one of a phone's states.
        pronunciation: Times the log probability of a pronunciation.
        duration: Times the log probability of a phone's duration.
    """

    pause: float
    phone_pause: float
    edge_pause: float = 0.0
    omission: float = inf
    skip: float = inf
    skipped_word: float = 0.0
    hurry: float = 10.0
    pronunciation: float = 1.0
    duration: float = 1.0

    def with_pauses(self, pauses: Pauses) -> Self:
        """Return these, with pauses ruled out except where the setting allows them."""
        if pauses == "anywhere":
            return self
        edge = self.edge_pause if pauses == "ends" else inf
        return replace(self, pause=inf, phone_pause=inf, edge_pause=edge)


class Output(NamedTuple):
    """What a label of the graph stands for."""

    unit: Unit
    word: int = NO_WORD
    foreign: bool = False


_ONSET = 7.0  # a stop's burst is faint and short, and would as soon cling to the word before
_OPTIONAL = 2.0  # for leaving out an optional word
_TURN = 0.3  # of the penalty for an omission, where one turn ends and the next begins


class TranscriptGraph:
    """Builds the graph from left to right, a phone at a time, and then expands it into states."""

    def __init__(self, notation: Notation, penalties: Penalties) -> None:
        self._unit, self._penalties = cache(partial(unit_in, notation)), penalties
        self.outputs: list[Output | None] = []
        """For each node its output, or None for a junction. A label is a place in this list."""
        self._arcs: list[tuple[int, int, float]] = []
        # Where paths stand: straight after a phone, after a pause, and while skipping words.
        self._spoken = self._paused = self._node()
        self._skipping = NONE
        self._last: Unit | None = None

    def add_phones(self, labels: Sequence[str], *, turn: bool) -> None:
        """Append phones and written pauses, all of which were said.

        `turn` says that others may speak before them.
        """
        for index, unit in enumerate(map(self._unit, labels)):
            if unit.manner == PAUSE:
                self._gap(0.0, unit, written=True)
            else:
                before = self._last
                if before is None or (turn and not index):
                    self._gap(self._penalties.edge_pause, foreign=turn)
                elif before.manner != PAUSE:
                    onset = "plosive" in before.traits and "vocalic" in unit.traits
                    self._gap(self._penalties.phone_pause + (_ONSET if onset else 0.0), inner=True)
                self._spoken, self._paused = self._phones([unit.label], NO_WORD, 0.0), NONE
            self._last = unit

    def add_words(self, words: Sequence[Word], first: int, *, turn: bool) -> None:
        """Append words, the first of which has the place `first` in the transcript.

        `turn` says that others may speak before them.
        """
        penalties = self._penalties
        for index, word in enumerate(words):
            edge = self._last is None or (turn and not index)
            self._gap(penalties.edge_pause if edge else penalties.pause, foreign=turn and not index)
            spoken, paused, skipping = self._spoken, self._paused, self._skipping
            ends = [
                self._phones(phones, first + index, penalties.pronunciation * log(max(p, 1e-9)))
                for phones, p in word.pronunciations or [((), 1.0)]
            ]
            self._skipping, self._spoken, self._paused = self._node(), self._node(), NONE
            for end in ends:
                self._arc(end, self._spoken)
            self._arc(skipping, self._skipping, -penalties.skipped_word)
            self._arc(self._skipping, self._spoken)
            for source in (spoken, paused):
                self._arc(source, self._skipping, -penalties.skip - penalties.skipped_word)
                if word.optional:
                    self._arc(source, self._spoken, -_OPTIONAL)
            self._last = ANY_SPEECH

    def finished(self, scores: StateScores, *, turn: bool) -> tuple[Graph, list[Unit]]:
        """Return the graph of states, and the units whose parts its columns stand for."""
        if self._last is None or self._last.manner != PAUSE:
            self._gap(self._penalties.edge_pause, foreign=turn)
        end = self._node()
        self._arc(self._spoken, end)
        self._arc(self._paused, end)
        return self._expanded(scores)

    def _node(self, output: Output | None = None) -> int:
        self.outputs.append(output)
        return len(self.outputs) - 1

    def _arc(self, source: int, target: int, weight: float = 0.0) -> None:
        if source != NONE:
            self._arcs.append((source, target, weight))

    def _gap(
        self,
        penalty: float,
        unit: Unit = SILENCE,
        *,
        written: bool = False,
        foreign: bool = False,
        inner: bool = False,
    ) -> None:
        """Append a pause, which may hold other speech. Unless it is `written`, it is optional."""
        if penalty == inf:
            return
        sources = self._spoken, self._paused
        pause = self._node(Output(unit, foreign=foreign))
        exits, omission = [pause], self._penalties.omission * (_TURN if foreign else 1.0)
        if omission < inf:
            exits.append(garbage := self._node(Output(ANY_SPEECH, foreign=foreign)))
            self._arc(pause, garbage, -omission)
            self._arc(garbage, pause)
            for source in () if written or inner else sources:
                self._arc(source, garbage, -penalty - omission)
        self._paused = self._node()
        for source in sources:
            self._arc(source, pause, -penalty)
        for source in exits:
            self._arc(source, self._paused)
        if written:
            self._spoken = NONE
        else:
            self._arc(sources[1], self._paused)

    def _phones(self, labels: Sequence[str], word: int, weight: float) -> int:
        """Append one pronunciation, or unknown speech for none, and return its last node."""
        opening, units = ANY_SPEECH, [ANY_SPEECH]
        if labels:
            opening = self._unit(labels[0], after_pause=True)
            units = [self._unit(label) for label in labels]
        lasts = [self._node(Output(units[0], word))]
        if opening != units[0]:  # after a pause, a stop's closure is a part of that pause
            lasts.append(self._node(Output(opening, word)))
        self._arc(self._spoken, lasts[0], weight)
        self._arc(self._paused, lasts[-1], weight)
        for unit in units[1:]:
            lasts = [self._after(lasts, Output(unit, word))]
        return lasts[0] if len(lasts) == 1 else self._after(lasts)

    def _after(self, sources: Sequence[int], output: Output | None = None) -> int:
        node = self._node(output)
        for source in sources:
            self._arc(source, node)
        return node

    def _expanded(self, scores: StateScores) -> tuple[Graph, list[Unit]]:
        """Make a row of states of each phone."""
        penalties = self._penalties
        units, codes = coded([(output or Output(SILENCE)).unit for output in self.outputs])
        frames = scores.seconds(units) / scores.grid.hop
        counts = np.minimum(state_counts(frames), scores.most_states)
        stay = stay_probabilities(frames, counts)
        open_ended = np.array([unit.manner == PAUSE or unit == ANY_SPEECH for unit in units])
        counts[open_ended] = PARTS
        staying = np.where(open_ended, 0.0, penalties.duration * np.log(stay))
        leaving = np.where(open_ended, 0.0, penalties.duration * np.log1p(-stay))

        junction = np.array([output is None for output in self.outputs])
        sizes = np.where(junction, 1, counts[codes])
        firsts, code = np.cumsum(sizes) - sizes, codes.repeat(sizes)
        columns = np.where(junction.repeat(sizes), NONE, code * PARTS + parts_of_rows(sizes, PARTS))
        source, target, weight = map(np.array, zip(*self._arcs, strict=True))
        weight = weight + np.where(junction[source], 0.0, leaving[codes[source]])
        labels = np.where(junction[target], NONE, target)
        arcs: list[Arcs] = [(firsts[source] + sizes[source] - 1, firsts[target], weight, labels)]
        for step, weights in enumerate([staying, leaving, 2 * leaving - penalties.hurry]):
            states = concatenated_ranges(firsts[~junction], sizes[~junction] - step)
            arcs.append((states, states + step, weights[code[states]], NONE))
        return Graph.from_arcs(columns, *arcs), units
