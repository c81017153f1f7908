"""Speed perturbation (Ko et al., 2015): pitch and tempo change together, as on a tape."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any

from annotated_types import Interval, MinLen

from phonekit import CorpusStep, FloatArray, Recording, Tier, Utterance, digest_of


class Replayed(Recording):
    """Another recording's samples, played at another rate."""

    def __init__(self, source: Recording, rate: int) -> None:
        self.source, self.rate = source, rate

    @property
    def length(self) -> int:
        return self.source.length

    @property
    def digest(self) -> str:
        return digest_of(self.source.digest, "replayed", self.rate)

    def read(self, start: int, stop: int) -> FloatArray:
        return self.source.read(start, stop)


def faster(audio: Recording, factor: Fraction) -> Recording:
    """A view that runs `factor` times as fast, at the same rate."""
    # Two nominal rates in exactly this ratio, which keeps the resampler's period short.
    unit = max(audio.rate // factor.denominator, 1)
    resampled = Replayed(audio, unit * factor.numerator).at(unit * factor.denominator)
    return Replayed(resampled, audio.rate)


def with_audio_rescaled(utterance: Utterance, audio: Recording) -> Utterance:
    """The utterance on longer or shorter audio, with all its times in proportion."""

    def moved(times: Any) -> Any:
        return times / utterance.audio.duration * audio.duration  # the end lands on the end

    def moved_tier(tier: Tier) -> Tier:
        times = {name: moved(getattr(tier, name)) for name in ("starts", "ends", "start", "end")}
        return replace(tier, **times)

    if transcript := utterance.transcript:
        stretches = [
            replace(s, start=moved(s.start), end=moved(s.end)) for s in transcript.stretches
        ]
        transcript = replace(transcript, stretches=tuple(stretches))
    return replace(
        utterance,
        audio=audio,
        reference=None if utterance.reference is None else moved_tier(utterance.reference),
        tiers=tuple(map(moved_tier, utterance.tiers)),
        transcript=transcript,
        unlabelled=tuple((moved(start), moved(end)) for start, end in utterance.unlabelled),
    )


class Speed(CorpusStep):
    """Each utterance at several speeds, with its labels rescaled."""

    factors: Annotated[
        Sequence[Annotated[float, Interval(ge=0.5, le=2)]],
        MinLen(1),
        "The speeds, to two decimals; 1 is the utterance itself.",
    ] = (0.9, 1.0, 1.1)

    def __call__(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        factors = dict.fromkeys(Fraction(round(factor * 100), 100) for factor in self.factors)
        return [_at_speed(utterance, factor) for utterance in utterances for factor in factors]


def _at_speed(utterance: Utterance, factor: Fraction) -> Utterance:
    if factor == 1:
        return utterance
    changed = with_audio_rescaled(utterance, faster(utterance.audio, factor))
    return replace(changed, id=f"{utterance.id}@speed{float(factor):g}")
