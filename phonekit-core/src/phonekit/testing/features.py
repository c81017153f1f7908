"""The contract of a feature step."""

from collections.abc import Collection
from typing import Any, ClassVar

import numpy as np

from phonekit.compose.chain import Chain
from phonekit.data import BLOCK_SECONDS, Array, Audio, FloatArray, Frames, Grid, to_samples
from phonekit.kinds import FrontEnd, SignalStep, Step, Transform
from phonekit.testing import samples
from phonekit.testing.contract import Contract, given, require, require_close

_HOP = 0.01
_LONG_SECONDS = BLOCK_SECONDS + 2
_CHUNKED = "in blocks it differs from the whole file. It needs more context than it declares"


def check_feature(feature: object, /, *, skip: Collection[str] = (), **settings: Any) -> None:
    """Hold a signal step, a front end or a transform to its contract.

    Args:
        feature: A registered name, a class, or a component that is not fitted.
        skip: The clauses to leave out.
        settings: The settings that go with a name.

    >>> check_feature("deltas", order=2)
    """
    transform = isinstance(AudioContract(feature, settings).new(), Transform)
    (TransformContract if transform else AudioContract)(feature, settings).check(skip)


class AudioContract(Contract):
    """For the steps that take audio. Core itself checks each output's shape and values."""

    base: ClassVar = Step
    clauses: ClassVar = (
        *("silence", "levels", "short_input", "rates", "frame_times", "long_input"),
        *("determinism", "saving", "workers"),
    )

    def fit(self, component: Step) -> Step:
        if component.learns:
            Chain(steps=[component]).fit([samples.utterance(n).audio for n in range(1, 5)])
        return component

    def output(self, component: Any, audio: Audio | None = None) -> Array:
        result = component(audio or samples.utterance().audio)
        return np.asarray(result.samples if isinstance(result, Audio) else result.values)

    def silence(self) -> None:
        self.output(self.fitted, samples.silence())

    def levels(self) -> None:
        self._survives(samples.awkward_audio())

    def short_input(self) -> None:
        self._survives(samples.short_audio())

    def rates(self) -> None:
        for rate in samples.OTHER_RATES:
            with given(f"{rate} Hz"):
                audio = samples.utterance(rate=rate).audio.loaded()
                self.output(self.fitted, audio)
                if isinstance(self.fitted, FrontEnd):
                    self._covers(audio)

    def frame_times(self) -> None:
        """A loud burst must change most the frames that claim to lie on it."""
        if not isinstance(self.fitted, FrontEnd):
            return
        audio = samples.utterance().audio.loaded()
        grid, start, end = self._covers(audio), 0.9, 0.95
        burst = slice(to_samples(start, audio.rate), to_samples(end, audio.rate))
        changed = audio.samples.copy()
        changed[burst] = np.random.default_rng(0).uniform(-0.9, 0.9, burst.stop - burst.start)
        change = np.abs(self.output(self.fitted, samples.audio_of(changed)) - self.expected)
        time = grid.times[change.sum(axis=1).argmax()]
        reach = grid.window / 2 + grid.hop + (self.fitted.context_ms or 0) / 1000
        wrong = f"a burst from {start} to {end} s shows most in the frame at {time:.3f} s"
        require(start - reach <= time <= end + reach, wrong)

    def long_input(self) -> None:
        step = self.fitted
        # A step with a block length of its own, such as a transformer, works on fixed windows.
        signal = isinstance(step, SignalStep)
        if step.context_ms is None or not (signal or step.block_seconds == BLOCK_SECONDS):
            return
        speech = samples.utterance().audio.at(None if signal else step.rate).loaded()
        repeated = np.resize(speech.samples, to_samples(_LONG_SECONDS, speech.rate))
        audio = samples.audio_of(repeated * np.linspace(0.2, 1, len(repeated)), speech.rate)
        whole = step.prepare(audio)(audio) if signal else step.compute(audio).values
        require_close(np.asarray(whole), self.output(step, audio), _CHUNKED)

    def _survives(self, inputs: dict[str, Audio]) -> None:
        for name, audio in inputs.items():
            with given(name):
                require(len(self.output(self.fitted, audio)), "it gives no frame")

    def _covers(self, audio: Audio) -> Grid:
        grid: Grid = self.fitted(audio).grid
        require(self.fitted.grid(audio) == grid, "`grid` does not give the grid of its frames")
        first, last = grid.times[[0, -1]]
        wrong = f"its frames run from {first:.3f} to {last:.3f} s of {audio.duration:.3f} s"
        require(max(abs(first), abs(last - audio.duration)) <= grid.window + grid.hop, wrong)
        return grid


class TransformContract(Contract):
    base: ClassVar = Step
    clauses: ClassVar = ("silence", "short_input", "long_input", "determinism", "saving", "workers")

    def fit(self, component: Transform, values: FloatArray | None = None) -> Transform:
        X, y, lengths = samples.tokens(1, frames=True)
        if component.learns:
            component.fit(X if values is None else values, np.repeat(y, lengths))
        return component

    def output(self, component: Transform, values: FloatArray | None = None) -> Array:
        return component(_frames(self._values if values is None else values)).values

    def silence(self) -> None:
        with given("frames that never change"):
            self.output(self.fitted, np.zeros_like(self._values))
        with given("a dimension that never changes in training"):
            X = samples.tokens(1, frames=True)[0] * (np.arange(samples.DIMENSIONS) > 0)
            self.output(self.fit(self.new(), samples.read_only(X)))

    def short_input(self) -> None:
        for count in (1, 2):
            with given(f"{count} frames"):
                width = self.output(self.fitted, self._values[:count]).shape[1]
                require(width == self.expected.shape[1], f"it gives {width} dimensions")

    def long_input(self) -> None:
        count = round(_LONG_SECONDS / _HOP)
        values = np.resize(self._values, (count, samples.DIMENSIONS))
        frames = _frames(values * np.linspace(0.2, 1, count, dtype=np.float32)[:, None])
        whole = np.asarray(self.fitted.prepare(frames)(frames))
        require_close(whole, self.fitted(frames).values, _CHUNKED)

    @property
    def _values(self) -> FloatArray:
        return samples.tokens(0, frames=True)[0]


def _frames(values: FloatArray) -> Frames:
    return Frames(samples.read_only(values), Grid(len(values), _HOP, 2 * _HOP, _HOP))
