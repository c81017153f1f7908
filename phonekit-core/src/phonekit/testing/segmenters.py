"""The contract of a segmenter."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from phonekit.data import Array, Audio, Tier, Utterance
from phonekit.errors import PhonekitError, PluginError
from phonekit.kinds import CurveSegmenter, Segmenter
from phonekit.testing import samples
from phonekit.testing.contract import Contract, given, require


def check_segmenter(segmenter: object, /, *, skip: Collection[str] = (), **settings: Any) -> None:
    """Hold a segmenter or an aligner to its contract. One that learns is fitted three times.

    The arguments are as for `check_feature`.

    >>> check_segmenter("grid", skip=["silence"])
    """
    SegmenterContract(segmenter, settings).check(skip)


class SegmenterContract(Contract):
    """Core itself checks that each tier's intervals are ordered and inside the audio."""

    base: ClassVar = Segmenter
    clauses: ClassVar = (
        *("silence", "levels", "short_input", "rates", "curve"),
        *("determinism", "saving", "workers"),
    )

    def fit(self, component: Segmenter, rate: int = samples.RATE) -> Segmenter:
        if component.learns:
            returned = component.fit([samples.utterance(n, rate=rate) for n in range(1, 9)])
            require(returned is component, "`fit` must return the segmenter itself")
        return component

    def output(self, component: Segmenter) -> Array:
        tier = _segmented(component, samples.utterance())
        known = ["", *samples.LABELS]
        labels = [known.index(label) if label in known else -1 for label in tier.labels]
        return np.concatenate([tier.boundaries, labels])

    def silence(self) -> None:
        if self.fitted.needs_transcript:  # it has to put its labels somewhere
            self._survives({"digital silence": samples.silence()})
        else:
            tier = _segmented(self.fitted, replace(samples.utterance(), audio=samples.silence()))
            count = len(tier.boundaries)
            require(not count, f"it finds {count} boundaries in digital silence")

    def levels(self) -> None:
        self._survives(samples.awkward_audio())

    def short_input(self) -> None:
        self._survives(samples.short_audio())

    def rates(self) -> None:
        """One that learns is only ever given the rate that it was trained at."""
        for rate in samples.OTHER_RATES[: 1 if self.fitted.learns else None]:
            with given(f"{rate} Hz"):
                _segmented(self.fit(self.new(), rate), samples.utterance(rate=rate))

    def curve(self) -> None:
        if isinstance(self.fitted, CurveSegmenter):
            curve = self.fitted.curve(samples.utterance().audio)
            require(curve.values.shape == (curve.grid.count, 1), "its curve must be one column")
            require(_are_shares(curve.values), "its curve must lie from 0 to 1")

    def _survives(self, inputs: Mapping[str, Audio]) -> None:
        for name, audio in inputs.items():
            with given(name):
                try:
                    _segmented(self.fitted, replace(samples.utterance(), audio=audio))
                except PhonekitError as error:
                    # An aligner may refuse, in words, audio that cannot hold its transcript.
                    if isinstance(error, PluginError) or not self.fitted.needs_transcript:
                        raise


def _segmented(segmenter: Segmenter, utterance: Utterance) -> Tier:
    audio = utterance.audio
    tier = segmenter(audio, utterance.transcript if segmenter.needs_transcript else None)
    whole = tier.start == 0 and abs(tier.end - audio.duration) < 1e-3
    require(whole, f"its tier runs from {tier.start:g} to {tier.end:g} s of {audio.duration:g} s")
    require(all(isinstance(label, str) for label in tier.labels), "its labels must be text")
    if tier.confidences is not None:
        fit = len(tier.confidences) == len(tier.boundaries) and _are_shares(tier.confidences)
        require(fit, "it must give one confidence from 0 to 1 for each boundary, or none")
    return tier


def _are_shares(values: Array) -> bool:
    return bool(((values >= 0) & (values <= 1)).all())
