"""The state scores of the second pass of `aligner`, every 5 ms.

They are a weighted sum. The network knows the phones, Gaussian models know the voice and the room,
and the band levels know the edges of speech. Frames so close are far from independent, so the
weights are small.
"""

from collections.abc import Sequence

import numpy as np

from phonekit import FloatArray
from phonekit_segmenters.alignment.expectations import PARTS, level_scores
from phonekit_segmenters.alignment.scores import StateScores, boundary_gains
from phonekit_segmenters.alignment.spectra import Spectra
from phonekit_segmenters.alignment.tied_models import TiedModels
from phonekit_segmenters.network.inputs import interpolated
from phonekit_segmenters.phonetics import PAUSE, Unit

# Chosen on TIMIT's dr1 to dr3, VoxAngeles's a to e and Griko's utterances below 100.
_GAUSSIAN_WEIGHT = 0.08
_HALF_TRUST_TOKENS = 30  # Gaussian models that learned from so many phones get half their weight
_LEVEL_WEIGHT = 0.05
# So that weak onsets and fading ends count as speech, and a transition less often as the vowel.
_BIASES = {PAUSE: -0.3, "vowel": -0.05}
_CURVE_WEIGHT = 0.9
_CHANGE_WEIGHT = 2.2
_CHANGE_FLOOR = 0.1


class AdaptedScores(StateScores):
    """The `rough` scores times `weight`, plus what the `spectra` add, on the grid of those."""

    def __init__(
        self, rough: StateScores, spectra: Spectra, tied: TiedModels | None, weight: float
    ) -> None:
        self._rough, self._spectra, self._tied, self._weight = rough, spectra, tied, weight
        self.grid = spectra.cepstra.grid

    def known(self, start: int, stop: int, units: Sequence[Unit]) -> FloatArray:
        coarse, times = self._rough.grid, self.grid.part(start, stop).times
        positions = np.clip((times - coarse.origin) / coarse.hop, 0, coarse.count - 1)
        first = int(positions[0])
        rows = self._rough.known(first, min(int(positions[-1]) + 2, coarse.count), units)
        biases = np.array([_BIASES.get(unit.manner, 0) for unit in units], np.float32)
        rows = self._weight * rows.reshape(len(rows), -1) + biases.repeat(PARTS)
        scores = interpolated(rows, positions - first).reshape(len(times), -1, PARTS)
        scores += _LEVEL_WEIGHT * level_scores(self._spectra.levels[start:stop], units)
        if self._tied is not None:
            tokens = int(self._tied.tokens_.sum())
            weight = _GAUSSIAN_WEIGHT * tokens / (tokens + _HALF_TRUST_TOKENS)
            scores += weight * self._tied.scores(self._spectra.cepstra.read(start, stop), units)
        return scores

    def seconds(self, units: Sequence[Unit]) -> FloatArray:
        return super().seconds(units) if self._tied is None else self._tied.seconds(units)

    def gains(self, start: int, stop: int) -> FloatArray:
        times = self.grid.part(start, stop).times
        edges = times - self.grid.hop / 2
        change = np.interp(edges, times, self._spectra.change[start:stop])
        gains = boundary_gains(self._rough.curve(edges), _CURVE_WEIGHT)
        gains *= (change + _CHANGE_FLOOR) ** _CHANGE_WEIGHT
        return np.asarray(gains / gains.mean())
