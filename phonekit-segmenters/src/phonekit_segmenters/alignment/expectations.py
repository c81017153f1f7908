"""What each manner of articulation looks like before anything is learned.

A flat start begins here, which is why one short recording is enough to align.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phonekit import FloatArray
from phonekit_segmenters.phonetics import PAUSE, UNKNOWN, Unit

PARTS = 3
"""A phone has a beginning, a middle and an end."""

Levels = tuple[float, float, float]
"""The loudness of the low, middle and high band, from the noise floor at 0 to the peak at 1."""


class _Expected(NamedTuple):
    ms: float
    levels: Levels
    last: Levels | None = None
    """The levels of its end, if they differ."""


_CLOSURE, _VOICE_BAR = (0.2, 0.15, 0.15), (0.6, 0.25, 0.15)
_BURST, _VOICED_BURST = (0.35, 0.5, 0.55), (0.6, 0.5, 0.5)
_HISS, _VOICED_HISS = (0.25, 0.4, 0.85), (0.5, 0.4, 0.75)
# Round figures: the levels after means over freely licensed English speech, the rest estimates.
_EXPECTED = {
    PAUSE: _Expected(200, (0.1, 0.1, 0.1)),
    "closure": _Expected(60, _CLOSURE),
    "voiced closure": _Expected(60, _VOICE_BAR),
    "release": _Expected(45, _BURST),
    "voiced release": _Expected(20, _VOICED_BURST),
    "stop": _Expected(90, _CLOSURE, _BURST),
    "voiced stop": _Expected(80, _VOICE_BAR, _VOICED_BURST),
    "glottal stop": _Expected(70, (0.45, 0.4, 0.3)),
    "affricate": _Expected(130, _CLOSURE, _HISS),
    "voiced affricate": _Expected(110, _VOICE_BAR, _VOICED_HISS),
    "affricate release": _Expected(90, _HISS),
    "voiced affricate release": _Expected(70, _VOICED_HISS),
    "sibilant": _Expected(115, _HISS),
    "voiced sibilant": _Expected(90, _VOICED_HISS),
    "fricative": _Expected(105, (0.25, 0.35, 0.5)),
    "voiced fricative": _Expected(60, (0.6, 0.4, 0.35)),
    "aspirate": _Expected(85, (0.5, 0.5, 0.5)),
    "nasal": _Expected(75, (0.85, 0.5, 0.3)),
    "tap": _Expected(40, (0.75, 0.6, 0.4)),
    "lateral": _Expected(75, (0.85, 0.7, 0.45)),
    "glide": _Expected(70, (0.85, 0.7, 0.4)),
    "vowel": _Expected(105, (0.85, 0.8, 0.6)),
    UNKNOWN: _Expected(90, (0.6, 0.55, 0.5)),
}
_LENGTHENING = 1.6
_SPREAD = 0.18
_FREEDOM = 8  # of Student's t, whose tails forgive a phone that is not said as the chart has it


def expected_seconds(units: Sequence[Unit]) -> FloatArray:
    """Return how long each unit usually lasts."""
    return np.array([_EXPECTED[s.manner].ms / 1000 * _LENGTHENING**s.long for s in units])


def expected_levels(units: Sequence[Unit]) -> FloatArray:
    """Return the usual band levels: (units, parts, bands)."""
    rows = (_EXPECTED[unit.manner] for unit in units)
    return np.array([[r.levels, r.levels, r.last or r.levels] for r in rows], dtype=np.float32)


def level_scores(levels: FloatArray, units: Sequence[Unit]) -> FloatArray:
    """Return log likelihoods but for a constant: (frames, bands) -> (frames, units, parts)."""
    centres = expected_levels(units).reshape(-1, levels.shape[1])
    # Student's t, with 1 + |levels - centre|² / scale written as one product.
    scale = _FREEDOM * _SPREAD**2
    terms = np.column_stack([levels, 1 + np.einsum("tb,tb->t", levels, levels) / scale])
    weights = np.column_stack([-2 / scale * centres, np.ones(len(centres), np.float32)])
    scores = terms @ weights.T
    scores += (centres**2).sum(axis=1) / scale
    np.log(scores, out=scores)
    scores *= -(_FREEDOM + levels.shape[1]) / 2
    return np.asarray(scores.reshape(len(levels), -1, PARTS))
