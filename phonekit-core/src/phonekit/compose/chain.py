"""A chain: feature steps in a row, from audio to frames."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import ClassVar

import numpy as np

from phonekit import parallel
from phonekit.data import BLOCK_SECONDS, Array, FloatArray, Recording, Utterance, digest_of
from phonekit.data.frames import Frames, FrameStream, Grid
from phonekit.errors import PhonekitError
from phonekit.kinds import FrontEnd, Learner, SignalStep, Spans, Step, Transform, untrained_parts
from phonekit.kinds.identity import identity
from phonekit.plugins.registry import registry


class Chain(Learner):
    """Any signal steps, one front end, then any transforms. A recipe writes it as a list.

    >>> chain = phonekit.build(Chain, ["preemphasis", "mfcc", "deltas"])
    >>> chain(phonekit.read_audio("a.wav")).grid.hop
    0.01
    """

    kind: ClassVar[str] = "chain"
    steps: Sequence[Step]

    def __post_init__(self) -> None:
        names = [step.spec.name if step.spec else type(step).__name__ for step in self.steps]
        fronts = [i for i, step in enumerate(self.steps) if isinstance(step, FrontEnd)]
        if not fronts:
            raise PhonekitError(f"The features {names} need a front end, to turn audio to frames.")
        front = names[fronts[0]]
        for index, step in enumerate(self.steps):
            if index < fronts[0] and not isinstance(step, SignalStep):
                raise PhonekitError(f"'{names[index]}' takes frames. Put it after '{front}'.")
            if index > fronts[0] and not isinstance(step, Transform):
                joiner = registry().default("chain joiner") if index in fronts else None
                cure = f"Join them with '{joiner}'" if joiner else f"Put it before '{front}'"
                raise PhonekitError(
                    f"'{names[index]}' takes audio, but '{front}' gives frames. {cure}."
                )

    @property
    def front_end(self) -> FrontEnd:
        """The step from audio to frames."""
        return next(step for step in self.steps if isinstance(step, FrontEnd))

    @property
    def transforms(self) -> list[Transform]:
        """The steps after the front end."""
        return [step for step in self.steps if isinstance(step, Transform)]

    @property
    def learns(self) -> bool:
        return any(step.learns for step in self.steps)

    def grid(self, audio: Recording) -> Grid:
        """Return where the frames will lie, which is usually known without computing them."""
        if not self.front_end.knows_grid:
            return self._through(0, self._signal(audio)).grid
        return self.front_end.grid(self._signal(audio))

    def fit(self, recordings: Sequence[Recording], spans: Sequence[Spans] | None = None) -> None:
        """Fit the learned steps in order, on the frames of the spans or else on all frames."""
        if spans is None:
            spans = [Spans.whole(audio.duration) for audio in recordings]
        for holder in self.steps:
            for part in untrained_parts(holder):
                if not isinstance(part, Chain):
                    raise holder.fault(f"holds a {part.kind} that learns. Give it a trained model")
                part.fit(recordings, spans)
            if isinstance(holder, SignalStep):
                recordings = [holder.stream(audio) for audio in recordings]
        for count, step in enumerate(self.transforms):
            if step.learns:
                rows = parallel.map(
                    partial(self._labelled_rows, count),
                    list(zip(recordings, spans, strict=True)),
                    seconds=[audio.duration for audio in recordings],
                    title="Features",
                )
                values, labels = map(np.concatenate, zip(*rows, strict=True))
                del rows
                with step.blamed():
                    step.fit(values, labels)

    def learn_from(self, utterances: Sequence[Utterance]) -> None:
        tiers = [each.reference for each in utterances if each.reference is not None]
        spans = [Spans(tier.starts, tier.ends, np.array(tier.labels)) for tier in tiers]
        self.fit([u.audio for u in utterances], spans if len(spans) == len(utterances) else None)

    def __call__(self, audio: Recording) -> Frames:
        """Return all frames. In a run they come from the cache, up to the first learned step."""
        return self._through(len(self.transforms), self._signal(audio))

    def stream(self, audio: Recording) -> FrameStream:
        """Return the frames, computed as they are read and never cached."""
        frames = self.front_end.stream(self._signal(audio))
        for step in self.transforms:
            frames = step.stream(frames)
        return frames

    def bounded(self, audio: Recording) -> FrameStream:
        """Return the frames in bounded memory: cached for short audio, and else streamed."""
        return self(audio) if audio.duration <= BLOCK_SECONDS else self.stream(audio)

    def warm(self, audio: Recording) -> None:
        """Put into the cache what can be computed before any fit."""
        audio = self._signal(audio)
        if not self._learns_from_audio:
            self._through(self._fixed_transforms, audio)
        elif not any(step.learns for step in self._signal_steps):
            for chain in self._inner_chains:
                chain.warm(audio)

    @property
    def _signal_steps(self) -> list[SignalStep]:
        return [step for step in self.steps if isinstance(step, SignalStep)]

    @property
    def _inner_chains(self) -> list["Chain"]:
        return [part for _, part in self.front_end.parts() if isinstance(part, Chain)]

    @property
    def _learns_from_audio(self) -> bool:
        return any(step.learns for step in (*self._signal_steps, self.front_end))

    @property
    def _fixed_transforms(self) -> int:
        return len(list(takewhile(lambda step: not step.learns, self.transforms)))

    def _signal(self, audio: Recording) -> Recording:
        for step in self._signal_steps:
            audio = step.stream(audio)
        return audio

    def _through(self, count: int, audio: Recording) -> Frames:
        """Return the frames after the front end and `count` transforms."""
        front, transforms = self.front_end, self.transforms[:count]

        def compute() -> Frames:
            return transforms[-1](self._through(count - 1, audio)) if count else front(audio)

        # The front end is kept too, since variants often differ only after it.
        # Chains inside it keep their own.
        kept = count == self._fixed_transforms if count else not self._inner_chains
        cache = parallel.current().cache
        if cache is None or not kept or self._learns_from_audio:
            return compute()
        return cache.fetch(digest_of(audio.digest, *map(identity, [front, *transforms])), compute)

    def _labelled_rows(self, count: int, job: tuple[Recording, Spans]) -> tuple[FloatArray, Array]:
        audio, spans = job
        values, lengths = self._through(count, audio).tokens(spans.starts, spans.ends)
        return values, np.repeat(spans.labels, lengths)
