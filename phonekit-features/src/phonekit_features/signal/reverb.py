"""A synthetic room: the direct sound, then exponentially decaying noise (Polack's model)."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from annotated_types import Interval
from scipy.signal import oaconvolve

from phonekit import Audio, FloatArray, Recording, SignalStep, to_samples
from phonekit_features.signal.draws import drawn, random_of

Decay = Annotated[float, Interval(ge=20, le=5000)]
Ratio = Annotated[float, Interval(ge=-30, le=60)]

_FIRST_REFLECTION_SECONDS = 0.003


def room_response(
    *, rt60: float, direct_db: float, rate: int, random: np.random.Generator
) -> FloatArray:
    """Return a room's impulse response, of energy 1 and `rt60` seconds long.

    Its first sample is the direct sound, which has `direct_db` more energy than all the echoes.
    """
    times = np.arange(to_samples(rt60, rate)) / rate
    response = random.standard_normal(len(times)) * 10 ** (-3 * times / rt60)
    response[times < _FIRST_REFLECTION_SECONDS] = 0
    response[0] = np.linalg.norm(response) * 10 ** (direct_db / 20)
    return np.asarray(response / np.linalg.norm(response), dtype=np.float32)


class Reverb(SignalStep):
    """Play each recording in a synthetic room of its own. The direct sound stays in place."""

    rt60_ms: Annotated[
        Decay | tuple[Decay, Decay], "The time for the echoes to fall by 60 dB, or a range."
    ] = 400.0
    direct_db: Annotated[
        Ratio | tuple[Ratio, Ratio], "The direct sound's energy over the echoes', or a range."
    ] = 5.0
    seed: Annotated[int, "With the recording's samples, it decides the room."] = 0

    @property
    def context_ms(self) -> float:
        return float(np.max(self.rt60_ms))

    def prepare(self, whole: Recording) -> Callable[[Audio], FloatArray]:
        random = random_of(whole, "reverb", self.seed)
        rt60, direct_db = drawn(self.rt60_ms, random) / 1000, drawn(self.direct_db, random)
        response = room_response(rt60=rt60, direct_db=direct_db, rate=whole.rate, random=random)
        return lambda chunk: oaconvolve(chunk.samples, response)[: chunk.length]
