"""The network that scores phones, non-speech and boundaries, as a segmenter."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

import numpy as np

from phonekit import (
    BLOCK_SECONDS,
    BlockStream,
    BoolArray,
    FloatArray,
    Frames,
    FrameStream,
    PhonekitError,
    Recording,
    Utterance,
)
from phonekit_segmenters.boundaries.activity import gated
from phonekit_segmenters.boundaries.filters import moving_max, moving_mean
from phonekit_segmenters.network.acoustic_model import AcousticModel
from phonekit_segmenters.network.boundary_net import BoundaryNet
from phonekit_segmenters.network.inputs import STRIDE, step_grid
from phonekit_segmenters.network.phone_set import NON_SPEECH, PLOSIVES, states_of
from phonekit_segmenters.phonetics import alphabet_of, is_pause, to_ipa

_MARGIN = 96  # frames around a block, which the gate looks at
_RELEASES = [states_of(plosive)[-1][0] for plosive in PLOSIVES]
_STOP_LEAD, _ONSET_LEAD = 5, 2  # frames; chosen on VoxAngeles' languages a to e


class AcousticNet(BoundaryNet, AcousticModel):
    """A network that learns phones, non-speech and boundaries. Fitting needs the extra `neural`."""

    _scores_phones: ClassVar[bool] = True

    stops: Annotated[
        Literal["split", "whole"], "Whether a stop's release is a boundary, or it is one interval."
    ] = "split"

    @property
    def priors(self) -> FloatArray:
        return self.priors_

    def posteriors(self, audio: Recording, power: FrameStream | None = None) -> FrameStream:
        power, extra = self._inputs(audio, power)

        def block(start: int, stop: int) -> FloatArray:
            curves, states = self._runtime.block(power, extra, STRIDE * start, STRIDE * stop)
            return np.hstack([states, *(curve.reshape(-1, STRIDE) for curve in curves.T)])

        return BlockStream(step_grid(power.grid), BLOCK_SECONDS, block)

    def curve(self, audio: Recording) -> Frames:
        """Return the probability of a boundary every 5 ms; zero in non-speech."""
        power, extra = self._inputs(audio)

        def block(start: int, stop: int) -> FloatArray:
            first, last = max(start - _MARGIN, 0), min(stop + _MARGIN, power.grid.count)
            curves, states = self._runtime.block(power, extra, first, last)
            split, whole = curves.T
            curve = split if self.stops == "split" else _with_early_onsets(whole, states)
            curve = gated(curve, _near_speech(states).repeat(STRIDE)[: len(curve)])
            return curve[start - first : stop - first, None]

        return BlockStream(power.grid, BLOCK_SECONDS, block).loaded()

    def _phones(self, utterances: Sequence[Utterance]) -> dict[str, str]:
        labels = {label for each in utterances for label in each.tier.labels}
        silence = {label for each in utterances for label in each.tier.silence}
        spoken = {label for label in labels - silence if not is_pause(label)}
        alphabet = alphabet_of(spoken)
        ipa = {label: to_ipa(label, alphabet) for label in spoken}
        if not any(all(states_of(phone)) for phone in ipa.values()):
            raise PhonekitError(
                "The training labels hold no phones in IPA, ARPAbet or X-SAMPA. Check the corpus's "
                "tier, or train boundary-net, which needs only the boundaries."
            )
        return dict.fromkeys(labels, "") | ipa


def _near_speech(states: FloatArray) -> BoolArray:
    """Return which steps lie within 40 ms of likely speech, and within 0.3 s of sure speech."""
    speech = 1 - moving_mean(states[:, NON_SPEECH], reach=3)
    return np.asarray((moving_max(speech, reach=4) > 0.5) & (moving_max(speech, reach=30) > 0.9))


def _with_early_onsets(curve: FloatArray, states: FloatArray) -> FloatArray:
    """Return the curve with speech after a pause beginning a little earlier, a stop most of all.

    Its closure cannot be heard, and labellers who keep stops whole give it a nominal length.
    """
    before, after = states[:-4, NON_SPEECH], states[4:]
    stops = before * states[3:-1, _RELEASES].sum(axis=1) > 0.3
    onsets = before - after[:, NON_SPEECH] > 0.4
    result = np.zeros_like(curve)
    for found, frames in (stops, _STOP_LEAD), (onsets, _ONSET_LEAD):
        near = moving_max(np.pad(found, 2), reach=2).repeat(STRIDE)[: len(curve)]
        result = np.maximum(result, np.pad(np.where(near, curve, 0), (0, frames))[frames:])
        curve = np.where(near, 0, curve)
    return np.asarray(np.maximum(result, curve))
