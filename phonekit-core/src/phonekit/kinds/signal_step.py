"""Signal steps, which take audio to audio, and their lazy output."""

from collections.abc import Callable
from typing import Any

from phonekit.data import BLOCK_SECONDS, Audio, FloatArray, Recording, digest_of, to_samples
from phonekit.data.audio import checked_audio
from phonekit.kinds.identity import identity
from phonekit.kinds.step import Step


class SignalStep(Step):
    """A step from audio to audio of the same rate and length. Define `compute`, or `prepare`.

    >>> class Invert(SignalStep):
    ...     def compute(self, chunk):
    ...         return -chunk.samples
    >>> Invert()(Audio([0.5], 8000)).samples.tolist()
    [-0.5]
    """

    @property
    def context_ms(self) -> float | None:
        """How far to each side an output sample depends on the input; None for all of it."""
        return None

    def compute(self, chunk: Audio) -> FloatArray:
        """Return as many samples as the chunk has."""
        raise NotImplementedError

    def prepare(self, whole: Recording) -> Callable[[Audio], FloatArray]:
        """Return the function that computes this recording's chunks.

        A step that needs whole-file statistics gathers them here, from `whole.blocks()`.
        """
        return self.compute

    def stream(self, audio: Recording) -> Recording:
        """Return the output as a lazy view."""
        return Processed(checked_audio(audio), self)

    def __call__(self, audio: Recording) -> Audio:
        return self.stream(audio).loaded()


class Processed(Recording):
    """A recording as a signal step gives it."""

    def __init__(self, source: Recording, step: SignalStep) -> None:
        self.source, self.step, self.rate = source, step, source.rate
        self._compute: Callable[[Audio], FloatArray] | None = None
        self._whole: FloatArray | None = None

    @property
    def length(self) -> int:
        return self.source.length

    @property
    def duration(self) -> float:
        return self.source.duration

    @property
    def digest(self) -> str:
        return digest_of(self.source.digest, identity(self.step))

    def read(self, start: int, stop: int) -> FloatArray:
        if self.duration <= BLOCK_SECONDS:
            # Nothing is kept: a corpus holds thousands of these views.
            return self._all()[start:stop]
        if self.step.context_ms is None:
            if self._whole is None:
                self._whole = self._all()
            return self._whole[start:stop]
        margin = to_samples(self.step.context_ms / 1000, self.rate) + 1
        chunk = self.source.chunk(start - margin, stop + margin)
        with self.step.blamed():
            self._compute = self._compute or self.step.prepare(self.source)
            samples = self.step.checked(self._compute(chunk), rows=chunk.length, ndim=1)
        return samples[start - chunk.offset : stop - chunk.offset]

    def _all(self) -> FloatArray:
        audio = self.source.loaded()
        with self.step.blamed():
            return self.step.checked(self.step.prepare(audio)(audio), rows=audio.length, ndim=1)

    def __reduce__(self) -> tuple[Any, ...]:
        return Processed, (self.source, self.step)
