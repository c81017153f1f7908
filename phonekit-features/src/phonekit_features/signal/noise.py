"""Additive noise at a signal-to-noise ratio."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from annotated_types import Interval

from phonekit import Audio, FloatArray, PhonekitError, Recording, SignalStep, digest_of, open_audio
from phonekit_features.signal.draws import drawn, random_of
from phonekit_features.signal.level import rms

Colour = Literal["white", "pink", "brown"]
Decibels = Annotated[float, Interval(ge=-60, le=120)]
SnrDb = Annotated[
    Decibels | tuple[Decibels, Decibels],
    "The signal-to-noise ratio over a whole recording, or a range to draw each one's from.",
]

_SLOPES = {"white": 0, "pink": 1, "brown": 2}
_LOWEST_HZ = 20.0
_LOOP_SAMPLES = (2**12, 2**21)
"""The shortest loop, and the longest, which bounds the memory: two minutes at 16 kHz."""


def noise_loop(colour: Colour, *, length: int, rate: int, random: np.random.Generator) -> Audio:
    """Return Gaussian noise of power near 1 that can be looped to cover `length` samples.

    Pink and brown noise start at 20 Hz, or most of their power would be inaudible.
    """
    size = int(np.clip(1 << (length - 1).bit_length(), *_LOOP_SAMPLES))
    samples: FloatArray = random.standard_normal(size, dtype=np.float32)
    if slope := _SLOPES[colour]:
        hz = np.fft.rfftfreq(size, 1 / rate).astype(np.float32)
        gains = np.where(hz < _LOWEST_HZ, 0, np.maximum(hz, _LOWEST_HZ) ** (-slope / 2))
        samples = np.fft.irfft(np.fft.rfft(samples) * (gains / rms([gains])))
    return Audio(samples, rate)


class Looped(Recording):
    """`length` samples of a recording that is played in a loop, from sample `first` on."""

    def __init__(self, source: Recording, *, first: int, length: int) -> None:
        self.source, self.first, self._length, self.rate = source, first, length, source.rate

    @property
    def length(self) -> int:
        return self._length

    @property
    def digest(self) -> str:
        return digest_of(self.source.digest, "looped", self.first, self.length)

    def read(self, start: int, stop: int) -> FloatArray:
        count, first = stop - start, (self.first + start) % self.source.length
        head = self.source.chunk(first, first + count).samples
        if not (rest := count - len(head)):
            return head
        return np.concatenate([head, np.resize(self.source.chunk(0, rest).samples, rest)])


class Noise(SignalStep):
    """Add synthetic or recorded noise. A recording and a seed always give the same noise."""

    snr_db: SnrDb = 20.0
    colour: Annotated[Colour, "Power that is flat, or falls by 3 or 6 dB an octave."] = "white"
    file: Annotated[
        Path | None, "A recording of noise to use instead, looped from a random start."
    ] = None
    seed: Annotated[int, "With the recording's samples, it decides the noise."] = 0

    def __post_init__(self) -> None:
        if self.file is not None and not self.file.is_file():
            raise PhonekitError(f"The noise file {self.file} does not exist. Check the path.")

    @property
    def context_ms(self) -> float:
        return 0.0

    def prepare(self, whole: Recording) -> Callable[[Audio], FloatArray]:
        if not (level := rms(block.samples for block in whole.blocks())):
            return lambda chunk: chunk.samples
        random = random_of(whole, "noise", self.seed)
        level /= 10 ** (drawn(self.snr_db, random) / 20)
        if self.file is None:
            source: Recording = noise_loop(
                self.colour, length=whole.length, rate=whole.rate, random=random
            )
        else:
            source = open_audio(self.file).at(whole.rate)
        noise = Looped(source, first=int(random.integers(source.length)), length=whole.length)
        if not (noise_level := rms(block.samples for block in noise.blocks())):
            raise PhonekitError(
                f"The noise file {self.file} is silent for {whole.duration:.1f} s or more, "
                "so no gain gives the SNR. Cut its silences out."
            )
        gain = level / noise_level
        return lambda chunk: (
            chunk.samples + gain * noise.read(chunk.offset, chunk.offset + chunk.length)
        )
