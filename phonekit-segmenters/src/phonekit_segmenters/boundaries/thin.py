"""Dropping candidates at random: the control for every method that drops them on evidence."""

from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import Recording, Segmenter, Tier, random_for
from phonekit_segmenters.boundaries.candidates import Selector
from phonekit_segmenters.metrics.selection import Selection


class Thin(Selector):
    """Drops some of another segmenter's boundaries at random."""

    share: Annotated[float, Interval(ge=0, le=1), "The share of the candidates to drop."] = 0.1
    like: Annotated[
        Segmenter | None, "In place of a share: keep as many in each recording as this one finds."
    ] = None
    seed: Annotated[int, "With the candidates' times, it decides which are dropped."] = 0

    def segment(self, audio: Recording) -> Tier:
        candidates = self.candidates(audio)
        times = candidates.boundaries
        random = random_for(self.seed, times.tolist())
        if self.like is None:
            # Rounding at random keeps the share right over many short recordings.
            count = int(np.floor(len(times) * (1 - self.share) + random.random()))
        else:
            count = len(self.like(audio).boundaries)
        return Selection.of(candidates, random.permutation(len(times)) < count)
