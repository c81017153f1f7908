"""Phone recognition with no transcript: the best path through a loop of the network's phones."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import FloatArray, Recording, Segmenter, Tier, nested
from phonekit_segmenters.alignment.graph import Graph, phone_loop
from phonekit_segmenters.alignment.viterbi import best_path
from phonekit_segmenters.network.acoustic_model import Posteriors, required_acoustic_model
from phonekit_segmenters.network.phone_set import PARTS, PHONES, PLOSIVES

_LABELS = ("", *PHONES)
# Both chosen on the TIMIT sample's dr1 to dr3.
_PRIOR_WEIGHT = 0.4
_CURVE_WEIGHT = 1.5
_CURVE_FLOOR = 0.02  # a boundary that the curve does not show is still possible
_LEVELS = 255  # posteriors are kept as bytes, so that hours of them fit in memory


class Transcriber(Segmenter):
    """Writes the phones that an acoustic model hears, in broad IPA, and leaves pauses empty."""

    network: Annotated[Segmenter, "The acoustic model."] = nested("model")
    penalty: Annotated[
        float, Interval(ge=-20, le=100), "The log score that each phone costs: higher gives fewer."
    ] = 1.0

    def segment(self, audio: Recording) -> Tier:
        model = required_acoustic_model(self.network)
        stream, scorer = model.posteriors(audio), model.scorer(_LABELS)
        heard = []

        def blocks() -> Iterator[FloatArray]:
            for block in stream.blocks():
                rows = Posteriors(block.values)
                heard.append((_LEVELS * rows.phones).round().astype(np.uint8))
                scores = scorer(rows.states, prior_weight=_PRIOR_WEIGHT)
                edge = np.log(rows.whole_curve[::2] + _CURVE_FLOOR)[:, None, None]
                first = scores.max(axis=2, keepdims=True) + _CURVE_WEIGHT * edge
                yield np.concatenate([first, scores], axis=2).reshape(len(scores), -1)

        grid = stream.grid
        codes, firsts = best_path(_graph(self.penalty), blocks())
        times = grid.origin + (firsts[1:] - 0.5) * grid.hop
        labels = [_LABELS[code] for code in codes]
        tier = Tier.from_boundaries(times, audio.duration, labels=labels, name="phones")
        lengths = np.diff(firsts, append=grid.count)
        own = np.concatenate(heard)[np.arange(grid.count), codes.repeat(lengths)] / _LEVELS
        return replace(tier, scores=np.add.reduceat(own, firsts) / lengths)


def _graph(penalty: float) -> Graph:
    """Return the loop of `_LABELS`. Each has a state for its first frame, then its three parts."""
    first, begin, middle, end, outside = range(PARTS + 2)
    allowed = np.zeros((len(_LABELS), PARTS + 2, PARTS + 2), dtype=bool)
    allowed[:, [outside, first, first], [first, begin, middle]] = True
    allowed[:, [begin, middle, end], [begin, middle, end]] = True
    allowed[:, [begin, middle, end], [middle, end, outside]] = True
    plosive = np.isin(_LABELS, PLOSIVES)
    allowed[plosive, first, end] = allowed[plosive, middle, outside] = True  # one half unheard
    allowed[0, :outside, outside] = True  # a pause may have any length
    grammar = np.full((len(_LABELS) + 1, len(_LABELS) + 1), -penalty, dtype=float)
    grammar[0, 0] = -np.inf
    return phone_loop(np.where(allowed, 0.0, -np.inf), grammar)
