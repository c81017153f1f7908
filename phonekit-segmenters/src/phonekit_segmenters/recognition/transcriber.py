"""Phone recognition with no transcript: the best path through a loop of the network's phones."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import FloatArray, FrameStream, IntArray, Recording, Segmenter, Tier, nested
from phonekit_segmenters.alignment.graph import Graph, phone_loop
from phonekit_segmenters.alignment.scores import Spooled
from phonekit_segmenters.alignment.viterbi import best_path
from phonekit_segmenters.network.acoustic_model import Posteriors, required_acoustic_model
from phonekit_segmenters.network.phone_set import PARTS, PHONES, PLOSIVES

_LABELS = ("", *PHONES)
# Both chosen on the TIMIT sample's dr1 to dr3.
_PRIOR_WEIGHT = 0.4
_CURVE_WEIGHT = 1.5
_CURVE_FLOOR = 0.02  # a boundary that the curve does not show is still possible


class Transcriber(Segmenter):
    """Writes the phones that an acoustic model hears, in broad IPA, and leaves pauses empty."""

    network: Annotated[Segmenter, "The acoustic model."] = nested("model")
    penalty: Annotated[
        float, Interval(ge=-20, le=100), "The log score that each phone costs: higher gives fewer."
    ] = 1.0

    def segment(self, audio: Recording) -> Tier:
        model = required_acoustic_model(self.network)
        stream, scorer = Spooled.of(model.posteriors(audio)), model.scorer(_LABELS)

        def blocks() -> Iterator[FloatArray]:
            for block in stream.blocks():
                rows = Posteriors(block.values)
                scores = scorer(rows.states, prior_weight=_PRIOR_WEIGHT)
                edge = np.log(rows.whole_curve[::2] + _CURVE_FLOOR)[:, None]
                first = reduce(np.maximum, scores.T).T + _CURVE_WEIGHT * edge
                yield np.concatenate([first[..., None], scores], axis=2).reshape(len(scores), -1)

        grid = stream.grid
        codes, firsts = best_path(_graph(self.penalty), blocks())
        new = (codes != 0) | (np.diff(codes, prepend=-1) != 0)  # pauses in a row are one
        codes, firsts = codes[new], firsts[new]
        times = grid.origin + (firsts[1:] - 0.5) * grid.hop
        labels = [_LABELS[code] for code in codes]
        tier = Tier.from_boundaries(times, audio.duration, labels=labels, name="phones")
        return replace(tier, scores=_mean_posteriors(stream, codes, firsts))


def _mean_posteriors(stream: FrameStream, codes: IntArray, firsts: IntArray) -> FloatArray:
    """Return the probability of each phone of a path, as the mean over its frames."""
    totals, start = np.zeros(len(codes)), 0
    for block in stream.blocks():
        rows = np.arange(block.grid.count)
        owners = np.searchsorted(firsts, start + rows, "right") - 1
        np.add.at(totals, owners, Posteriors(block.values).phones[rows, codes[owners]])
        start += len(rows)
    return np.minimum(totals / np.diff(firsts, append=stream.grid.count), 1.0)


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
    return phone_loop(np.where(allowed, 0.0, -np.inf), -penalty)
