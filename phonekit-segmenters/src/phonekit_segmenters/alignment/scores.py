"""What the searches ask of an acoustic model: the scores of one recording's frames."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Self
from weakref import finalize

import numpy as np

from phonekit import BLOCK_SECONDS, FloatArray, FrameStream, Grid
from phonekit_segmenters.alignment.expectations import PARTS, expected_seconds
from phonekit_segmenters.alignment.segment import ANY_SPEECH, SILENCE
from phonekit_segmenters.phonetics import Unit

if TYPE_CHECKING:
    from phonekit import Classifier

_CURVE_FLOOR = 0.02  # a boundary that the curve does not show is still possible
_IN_PAUSE = 0.3  # the garbage model's loss against a pause, so that it bridges only short ones
_GARBAGE = 0.5  # and against the best phone
_MEMORY = 2**24  # bytes


class StateScores(ABC):
    """Log scores of the beginning, middle and end of any unit, at each frame of one recording."""

    grid: Grid
    contrast: float = 1.0
    """Times this, the scores of phones differ about as much as their log posteriors do."""
    most_states: int = 100
    """Limits the states of a phone in the graph, each of which takes a frame."""

    def blocks(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, int]]:
        """Yield consecutive ranges of frames that are short enough to be scored at once."""
        stop = self.grid.count if stop is None else stop
        return pairwise([*range(start, stop, round(BLOCK_SECONDS / self.grid.hop)), stop])

    @abstractmethod
    def known(self, start: int, stop: int, units: Sequence[Unit]) -> FloatArray:
        """Return the scores of phones and pauses at a range of frames: (frames, units, parts)."""

    def read(self, start: int, stop: int, units: Sequence[Unit]) -> FloatArray:
        """Return the same, where `ANY_SPEECH` may be among the units."""
        scores = self.known(start, stop, [SILENCE if s == ANY_SPEECH else s for s in units])
        if ANY_SPEECH in units:
            column = units.index(ANY_SPEECH)
            speech, pause = self.any_speech(start, stop, scores), scores[:, column].max(axis=1)
            scores[:, column] = np.maximum(speech, pause - _IN_PAUSE)[:, None]
        return scores

    def any_speech(self, start: int, stop: int, scores: FloatArray) -> FloatArray:
        """Return the garbage model's score at each frame, given those of some units."""
        return np.asarray(scores.max(axis=(1, 2)) - _GARBAGE)

    def best_speech(self, start: int, stop: int) -> FloatArray:
        """Return the best score of any phone at each frame, by which a transcript's are judged."""
        raise NotImplementedError

    def clarity(self, start: int, stop: int) -> FloatArray:
        """Return how sure the model is of each frame's phone, from 0 to 1."""
        return np.ones(stop - start)

    def seconds(self, units: Sequence[Unit]) -> FloatArray:
        """Return how long each unit lasts on average."""
        return expected_seconds(units)

    def curve(self, times: FloatArray) -> FloatArray:
        """Return the evidence for a boundary, from 0 to 1, at ascending times."""
        return np.ones(len(times))

    def gains(self, start: int, stop: int) -> FloatArray:
        """Return the factor on a path that has a boundary just before each of these frames."""
        return np.ones(stop - start)


def boundary_gains(curve: FloatArray, weight: float) -> FloatArray:
    """Return a boundary curve, from 0 to 1, as factors on paths."""
    gains = (curve + _CURVE_FLOOR) ** weight
    return np.asarray(gains / gains.mean())  # or an open-ended window would favour few boundaries


def state_scores(classifier: "Classifier", X: FloatArray) -> FloatArray:
    """Return a classifier's scores as (frames, classes, parts), however many states it has."""
    from phonekit import StateScorer  # this loads scikit-learn

    if not isinstance(classifier, StateScorer):
        raise classifier.fault("has no state scores")
    with classifier.blamed():
        scores = classifier.state_scores(X)
    if not np.isfinite(scores).all():
        raise classifier.fault("returned state scores with NaN or infinity")
    states = ((np.arange(PARTS) + 0.5) * scores.shape[2] / PARTS).astype(np.intp)
    return np.asarray(scores[:, :, states])


class Spooled(FrameStream):
    """Frames that are computed once and read often. Those of a long recording go to disk."""

    def __init__(self, grid: Grid, blocks: Iterable[FloatArray]) -> None:
        self.grid = grid
        self._file = tempfile.SpooledTemporaryFile(_MEMORY)  # noqa: SIM115
        finalize(self, self._file.close)
        for block in blocks:
            self._file.write(np.ascontiguousarray(block, dtype=np.float32).data)
            self._row_bytes = 4 * block.shape[1]

    @classmethod
    def of(cls, frames: FrameStream) -> Self:
        """Return a copy of a stream."""
        return cls(frames.grid, (block.values for block in frames.blocks()))

    def read(self, start: int, stop: int) -> FloatArray:
        self._file.seek(start * self._row_bytes)
        content = self._file.read((stop - start) * self._row_bytes)
        return np.frombuffer(content, dtype=np.float32).reshape(stop - start, -1)
