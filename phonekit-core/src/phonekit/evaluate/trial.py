"""One fit and its tests: the unit of work of a run."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from phonekit.data import Tier, Utterance
from phonekit.errors import PhonekitError
from phonekit.evaluate.datasets import Origins, test_side, training_side
from phonekit.evaluate.predictions import predict
from phonekit.evaluate.results import Prediction
from phonekit.evaluate.tally import values
from phonekit.evaluate.trial_result import DEVELOPMENT, TEST, TrialResult, marks
from phonekit.kinds import Component, Segmenter
from phonekit.parallel.context import Context
from phonekit.plugins import Spec
from phonekit.recipe.protocol import Protocol
from phonekit.recipe.split import Fold

_TIMED_UTTERANCES = 8  # of each fit


@dataclass(frozen=True)
class Trial:
    """One system on one fold with one seed. It holds no built component, so it pickles small."""

    system: Spec
    protocol: Spec
    fold: Fold
    seed: int
    keeps_predictions: bool = False
    keeps_system: bool = False

    def built(self) -> tuple[Any, Protocol]:
        return self.system.build(self.seed), self.protocol.build(self.seed)

    def run(self) -> TrialResult:
        """Fit the system, and test it under each condition."""
        system, protocol = self.built()
        started = time.perf_counter()
        labels = self._fit(system, protocol)
        fitted = time.perf_counter()
        outcome = TrialResult(system=system if self.keeps_system else None)
        for column, utterances, origins in self._columns(protocol):
            counted = predict(system, utterances, protocol.metrics, labels)
            for utterance, (own, baseline_counts, _) in zip(utterances, counted, strict=True):
                outcome.add(column, origins.get(utterance.id, [utterance])[0], own, baseline_counts)
            if column == TEST and self.keeps_predictions:
                tiers = zip(utterances, (tier for *_, tier in counted), strict=True)
                outcome.predictions = _predictions(system, protocol, outcome, tiers, origins)
                outcome.notes = [
                    f"{each.utterance.id}: {note}"
                    for each in outcome.predictions
                    for note in each.tier.notes
                ]
        outcome.summaries = [summaries(system) | summaries(protocol)]
        outcome.timings = {"fit": fitted - started, "test": time.perf_counter() - fitted}
        if protocol.timed:
            sample = test_side(self.fold.test, protocol)[0][:_TIMED_UTTERANCES]
            with Context(jobs=1).entered():
                predict(system, sample[:1], protocol.metrics, labels)  # loads and compiles
                started = time.process_time()
                predict(system, sample, protocol.metrics, labels)
            outcome.timings["timed CPU"] = time.process_time() - started
            outcome.timings["timed audio"] = sum(each.audio.duration for each in sample)
        return outcome

    def _fit(self, system: Any, protocol: Protocol) -> Mapping[str, int]:
        """Fit the system, and count the labels that it was shown."""
        training = self.fold.train
        if system.learns:
            training = training_side(training, protocol)
            if not training:
                raise PhonekitError("The split leaves nothing to train on. Check 'split'.")
            with system.blamed():
                system.fit(training)
        return Counter(label for u in training if u.reference for label in u.reference.labels)

    def _columns(self, protocol: Protocol) -> Iterator[tuple[str, list[Utterance], Origins]]:
        utterances, origins = test_side(self.fold.test, protocol)
        if not utterances:
            raise PhonekitError("The split and 'prepare' leave nothing to test on.")
        yield TEST, utterances, origins
        for name, steps in protocol.conditions.items():
            changed = [
                replace(
                    each, audio=reduce(lambda audio, step: step.stream(audio), steps, each.audio)
                )
                for each in utterances
            ]
            yield name, changed, origins
        if self.fold.dev:
            yield DEVELOPMENT, *test_side(self.fold.dev, protocol)


def summaries(whole: Component) -> dict[str, dict[str, Any]]:
    """Return each part's `summary` under its name, or under its path if the name is taken."""
    found: dict[str, dict[str, Any]] = {}
    for path, component in whole.walk():
        with component.blamed():
            summary = component.summary()
        if summary:
            name = component.spec.name if component.spec else type(component).__name__.lower()
            found[f"{path}{name}" if name in found else name] = summary
    return found


def _predictions(
    system: Any,
    protocol: Protocol,
    outcome: TrialResult,
    tiers: Iterator[tuple[Utterance, Tier]],
    origins: Origins,
) -> list[Prediction]:
    """Return a prediction for each utterance, with its pieces' tiers put back in their places."""
    parts = defaultdict(list)
    for piece, tier in tiers:
        whole, start, end = origins.get(piece.id, (piece, 0.0, piece.audio.duration))
        parts[whole].append(tier.placed(start, end))
    predictions = []
    for whole, placed in parts.items():
        tier = Tier.joined(placed, start=0.0, end=whole.audio.duration)
        scores = values(protocol.metrics, outcome.tallies[TEST].counts[whole.id])
        if isinstance(system, Segmenter) or system.items.tokens:
            predictions.append(
                Prediction(whole, tier, scores, marks(protocol.metrics, whole, tier))
            )
        else:
            predictions.append(Prediction(whole, None, scores, frames=tier))
    return predictions
