"""What aligners and recognisers ask of an acoustic model: posteriors, and scores for any phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from phonekit import (
    CurveSegmenter,
    FloatArray,
    FrameStream,
    PhonekitError,
    Pretrained,
    Recording,
    Segmenter,
)
from phonekit_segmenters.network.phone_set import NON_SPEECH, PARTS, STATES, states_of

FLOOR = 1e-5
"""Added to a probability before its logarithm, so that no phone is impossible."""

_UNKNOWN_SHARE = 0.05  # of the speech's probability, so that a phone that fits beats "any speech"


@dataclass(frozen=True, eq=False)
class Posteriors:
    """The columns of `AcousticModel.posteriors` by name.

    Args:
        values: (frames, STATES + 4) The states, then two values of each curve.

    >>> Posteriors(np.zeros((10, STATES + 4))).curve.shape
    (20,)
    """

    values: FloatArray

    @property
    def states(self) -> FloatArray:
        """(frames, STATES) The probability of each state of `phone_set`."""
        return self.values[:, :STATES]

    @property
    def non_speech(self) -> FloatArray:
        """(frames,) The probability of silence, noise or music."""
        return self.values[:, NON_SPEECH]

    @property
    def phones(self) -> FloatArray:
        """(frames, 1 + len(PHONES)) The probability of non-speech, and of each phone."""
        parts = (self.states[:, NON_SPEECH + 1 + part :: PARTS] for part in range(PARTS))
        return np.column_stack([self.non_speech, sum(parts)])

    @property
    def curve(self) -> FloatArray:
        """(2 * frames,) The probability of a boundary in each half of each frame."""
        return self.values[:, STATES : STATES + 2].ravel()

    @property
    def whole_curve(self) -> FloatArray:
        """(2 * frames,) The same, without the boundary between a stop's closure and release."""
        return self.values[:, STATES + 2 :].ravel()


class Scorer:
    """Turns the posteriors of the network's states into log scores for the parts of any phones.

    A phone outside the network's set is a mix of its nearest ones, and a symbol that is no IPA
    stands for any speech.

    Args:
        phones: In IPA, with "" for non-speech.
        priors: (STATES,) The share of the training frames in each state.

    >>> uniform = np.full(STATES, 1 / STATES)
    >>> Scorer(["", "ʈ", "aɪ"], uniform)(uniform[None]).shape
    (1, 3, 3)
    """

    def __init__(self, phones: Sequence[str], priors: FloatArray) -> None:
        weights = np.hstack([_mixes(phone) for phone in phones])
        known = np.repeat([all(states_of(phone)) for phone in phones], PARTS)
        typical = np.sort(priors)[STATES // 2]
        self._priors = np.where(known, priors @ weights, typical).astype(np.float32)
        # Most parts are one of the network's states, and picking is quicker than multiplying.
        self._nearest, self._mixed = (
            weights.argmax(axis=0),
            np.flatnonzero(weights.sum(axis=0) != 1),
        )
        self._weights = weights[:, self._mixed]

    def __call__(self, states: FloatArray, *, prior_weight: float = 0.5) -> FloatArray:
        """Return log(posterior) - `prior_weight` * log(prior): -> (frames, phones, PARTS)."""
        scores = states.take(self._nearest, axis=1, mode="clip")
        scores[:, self._mixed] = states @ self._weights
        scores += FLOOR
        np.log(scores, out=scores)
        scores -= prior_weight * np.log(self._priors)
        return np.asarray(scores.reshape(len(states), -1, PARTS))


@lru_cache(maxsize=4096)
def _mixes(phone: str) -> FloatArray:
    """Return the weight of each of the network's states in a phone's parts: (STATES, PARTS)."""
    weights = np.zeros((STATES, PARTS), dtype=np.float32)
    for part, states in enumerate(states_of(phone)):
        if states:
            np.add.at(weights[:, part], list(states), 1 / np.arange(1, len(states) + 1))
        else:
            weights[NON_SPEECH + 1 :, part] = _UNKNOWN_SHARE
    return weights


class AcousticModel(CurveSegmenter):
    """A segmenter that also scores phones. Define `posteriors` and `priors`."""

    @property
    def priors(self) -> FloatArray:
        """(STATES,) The share of the training frames in each state."""
        raise NotImplementedError

    def posteriors(self, audio: Recording, power: FrameStream | None = None) -> FrameStream:
        """Return frames 10 ms apart, computed as they are read. `Posteriors` names the columns.

        `power` is the audio's `spectrogram`, if the caller has it already.
        """
        raise NotImplementedError

    def scorer(self, phones: Sequence[str]) -> Scorer:
        """Return the `Scorer` for phones in IPA."""
        return Scorer(phones, self.priors)


def acoustic_model(segmenter: Segmenter) -> AcousticModel | None:
    """Return the acoustic model that a segmenter is or has loaded from a file, if any.

    >>> import phonekit
    >>> acoustic_model(phonekit.segmenter("spectral-change")) is None
    True
    """
    if isinstance(segmenter, Pretrained):
        return acoustic_model(segmenter.model.system)
    return segmenter if isinstance(segmenter, AcousticModel) else None


def required_acoustic_model(segmenter: Segmenter) -> AcousticModel:
    """Return `acoustic_model(segmenter)`, and refuse a segmenter that has none."""
    model = acoustic_model(segmenter)
    if model is None:
        raise PhonekitError(
            f"The {segmenter.title} finds boundaries but scores no phones. "
            "Give 'network' a model of acoustic-net."
        )
    return model
