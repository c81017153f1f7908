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
    """Return a lazy view of the audio that plays `factor` times as fast, at the same rate."""
    # Two nominal rates in exactly this ratio, which keeps the resampler's period short.
    unit = max(audio.rate // factor.denominator, 1)
    resampled = Replayed(audio, unit * factor.numerator).at(unit * factor.denominator)
    return Replayed(resampled, audio.rate)


def at_speed(utterance: Utterance, factor: Fraction) -> Utterance:
    """Return the utterance played `factor` times as fast, with all its times in proportion."""
    if factor == 1:
        return utterance
    audio = faster(utterance.audio, factor)

    def moved(times: Any) -> Any:
        return times / utterance.audio.duration * audio.duration  # the end lands on the end

    def span(part: Any, **others: Any) -> Any:
        return replace(part, start=moved(part.start), end=moved(part.end), **others)

    def tier(old: Tier | None) -> Any:
        if old is None:
            return None
        return span(old, starts=moved(old.starts), ends=moved(old.ends), parent=tier(old.parent))

    if transcript := utterance.transcript:
        transcript = replace(transcript, stretches=tuple(map(span, transcript.stretches)))
    return replace(
        utterance,
        id=f"{utterance.id}@speed{float(factor):g}",
        audio=audio,
        reference=tier(utterance.reference),
        tiers=tuple(map(tier, utterance.tiers)),
        transcript=transcript,
        turns=tuple(map(span, utterance.turns)),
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
        return [at_speed(utterance, factor) for utterance in utterances for factor in factors]
