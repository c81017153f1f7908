"""Copies of each utterance that have been through signal steps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from phonekit import CorpusStep, PhonekitError, SignalStep, Utterance, random_for


class Copies(CorpusStep):
    """Copy each utterance through lists of signal steps, beside the original or in its place."""

    steps: Annotated[
        Sequence[Sequence[SignalStep]],
        "For each copy, its signal steps: `copies: [[reverb, noise], [telephone]]`.",
    ]
    keep: Annotated[bool, "Keep the originals beside the copies."] = True
    seed: Annotated[int, "What the steps' own seeds are drawn from."] = 0

    def __post_init__(self) -> None:
        if not self.steps:
            raise PhonekitError("List the steps of at least one copy, as in [[reverb, noise]].")

    def __call__(self, utterances: Sequence[Utterance]) -> list[Utterance]:
        chains = [self._reseeded(steps, number) for number, steps in enumerate(self.steps)]
        substitutes = len(chains) == 1 and not self.keep
        result = []
        for utterance in utterances:
            if self.keep:
                result.append(utterance)
            for number, steps in enumerate(chains, 1):
                audio = utterance.audio
                for step in steps:
                    audio = step.stream(audio)
                name = utterance.id if substitutes else f"{utterance.id}@copy{number}"
                result.append(replace(utterance, id=name, audio=audio))
        return result

    def summary(self) -> dict[str, Any]:
        summaries = [step.summary() for steps in self.steps for step in steps]
        notes = dict.fromkeys(note for summary in summaries for note in summary.get("notes", ()))
        return {"notes": list(notes)} if notes else {}

    def _reseeded(self, steps: Sequence[SignalStep], number: int) -> list[SignalStep]:
        """Return the steps with seeds for this copy, so that no two copies are alike."""
        seed = int(random_for(self.seed, number).integers(2**31))
        return [step.spec.build(seed) if step.spec else step for step in steps]
