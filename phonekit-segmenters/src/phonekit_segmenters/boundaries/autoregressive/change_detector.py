"""The base of the sequential tests, which find a change, restart there, and go on to the end."""

from collections.abc import Callable, Iterator
from typing import Annotated

import numpy as np
from annotated_types import Interval

from phonekit import (
    BLOCK_SECONDS,
    FloatArray,
    PhonekitError,
    Recording,
    Segmenter,
    Tier,
    to_samples,
)
from phonekit_features import mean_and_deviation

Test = Callable[[int, int], list[int]]
"""Maps a start and a stop in a block to the ascending changes. The scan resumes at the last."""


def scan(audio: Recording, prepare: Callable[[FloatArray], Test], *, memory: int) -> Iterator[int]:
    """Yield the samples at which the signal changes. `prepare` makes the test for a block.

    A test sees at most `memory` samples after its restart, so the result does not depend on
    where the blocks begin. The samples have mean 0 and variance 1, so gain does not matter.
    """
    if not audio.length:
        return
    mean, deviation = mean_and_deviation(block.samples for block in audio.blocks())
    size = to_samples(BLOCK_SECONDS, audio.rate) + memory
    start = first = last = 0
    while deviation > 0:
        stop = min(start + memory, audio.length)
        if stop > last:
            first, last = start, min(start + size, audio.length)
            test = prepare((audio.read(first, last) - mean) / deviation)
        changes = [first + change for change in test(start - first, stop - first)]
        yield from changes
        if not changes and stop == audio.length:
            return
        # Half of a steady stretch is read again, since a test is blind just after its restart.
        start = changes[-1] if changes else start + memory // 2


class ChangeDetector(Segmenter):
    """Cuts wherever a test finds that the waveform's model has changed. Define `prepare`."""

    order: Annotated[int, Interval(ge=1, le=64), "The order of the autoregressive models."] = 16
    window_ms: Annotated[
        float, Interval(ge=2, le=500), "The short model's window, and the shortest segment."
    ] = 20.0
    memory_ms: Annotated[
        float,
        Interval(ge=10, le=60_000),
        "After this long without a change, the growing model forgets its older half.",
    ] = 2000.0
    floor_db: Annotated[
        float,
        Interval(ge=-100, le=0),
        "Changes below this level, relative to the recording's mean power, do not count.",
    ] = -50.0

    def __post_init__(self) -> None:
        if self.memory_ms < 4 * self.window_ms:
            raise PhonekitError(f"memory_ms must be at least four windows: {4 * self.window_ms:g}.")

    def prepare(self, samples: FloatArray, rate: int, *, window: int, floor: float) -> Test:
        """Return the test for a block. `window` is in samples, and `floor` is a power."""
        raise NotImplementedError

    def segment(self, audio: Recording) -> Tier:
        window = to_samples(self.window_ms / 1000, audio.rate)
        if window < 2 * self.order:
            raise PhonekitError(
                f"At {audio.rate} Hz, {self.window_ms:g} ms are {window} samples: too few to fit a "
                f"model of order {self.order}. Raise window_ms or lower order."
            )
        floor = 10 ** (self.floor_db / 10)
        changes = scan(
            audio,
            lambda samples: self.prepare(samples, audio.rate, window=window, floor=floor),
            memory=to_samples(self.memory_ms / 1000, audio.rate),
        )
        return Tier.from_boundaries(np.fromiter(changes, float) / audio.rate, audio.duration)
