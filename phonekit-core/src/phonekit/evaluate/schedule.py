"""The schedule of a run's trials on all cores, with checkpoints of the finished ones."""

import os
import pickle
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import cloudpickle

from phonekit import parallel
from phonekit.atomic import replacing
from phonekit.compose.chain import Chain
from phonekit.data import Recording, digest_of
from phonekit.errors import PhonekitError
from phonekit.evaluate.datasets import test_side, training_side
from phonekit.evaluate.trial import Trial
from phonekit.evaluate.trial_result import TrialResult
from phonekit.kinds.identity import identity
from phonekit.parallel.context import progress_bar


class Checkpoints:
    """Outcomes in the cache folder, so that a run that was stopped goes on where it was."""

    def __init__(self, trials: Sequence[Trial], folder: Path) -> None:
        self._paths = [folder / f"{_key(trial)}.trial" for trial in trials]

    def load(self, index: int) -> TrialResult | None:
        with suppress(Exception), self._paths[index].open("rb") as file:
            # A pickle is code: in a cache that others share, trust only this user's.
            if not hasattr(os, "getuid") or os.fstat(file.fileno()).st_uid == os.getuid():
                outcome: TrialResult = pickle.load(file)
                return outcome
        return None

    def save(self, index: int, outcome: TrialResult) -> None:
        with suppress(OSError, TypeError), replacing(self._paths[index]) as partial:
            partial.touch(0o600)
            partial.write_bytes(cloudpickle.dumps(outcome))

    def clear(self) -> None:
        for path in self._paths:
            with suppress(OSError):
                path.unlink()


def execute(trials: Sequence[Trial], checkpoints: Checkpoints) -> list[TrialResult]:
    """Return each trial's outcome, running those that have no checkpoint."""
    done = {index: kept for index in range(len(trials)) if (kept := checkpoints.load(index))}
    due = [index for index in range(len(trials)) if index not in done]
    context = parallel.current()
    # With fewer trials than cores, each in turn spreads its own work.
    cores = 2 if context.cluster else parallel.threads()
    if context.processes and len(due) >= cores > 1:
        _warm([trials[index] for index in due])
        finished = parallel.attempt(Trial.run, [trials[index] for index in due], title="Running")
        with closing(finished):
            for position, outcome in finished:
                if isinstance(outcome, PhonekitError):
                    raise outcome
                done[due[position]] = outcome
                checkpoints.save(due[position], outcome)
    else:
        with progress_bar("Running", len(due)) as advance:
            for index in due:
                done[index] = trials[index].run()
                checkpoints.save(index, done[index])
                advance(1)
    return [done[index] for index in range(len(trials))]


def _warm(trials: Sequence[Trial]) -> None:
    """Fill the feature cache first, or trials side by side would each compute the same."""
    jobs: dict[tuple[str, str], tuple[Chain, Recording]] = {}
    seen = set()
    for trial in trials:
        system, protocol = trial.built()
        chains = [part for _, part in system.walk() if isinstance(part, Chain)]
        inner = {part for chain in chains for path, part in chain.walk() if path}
        chains = [chain for chain in chains if chain not in inner]
        key = (*map(identity, [protocol, *chains]), *trial.fold.test)
        if chains and system.learns and key not in seen:
            seen.add(key)
            training = training_side(trial.fold.train, protocol)
            for each in (*training, *test_side(trial.fold.test, protocol)[0]):
                jobs |= {(each.audio.digest, identity(c)): (c, each.audio) for c in chains}
    seconds, pairs = [audio.duration for _, audio in jobs.values()], list(jobs.values())
    if jobs:
        parallel.map(lambda pair: Chain.warm(*pair), pairs, seconds=seconds, title="Features")


def _key(trial: Trial) -> str:
    """Return a hash of all that a trial's outcome depends on."""
    sides = [
        [(each.id, each.speaker, each.audio.digest, each.labels_digest) for each in side]
        for side in (trial.fold.train, trial.fold.test, trial.fold.dev)
    ]
    built = [identity(component) for component in trial.built()]
    return digest_of(built, sides, trial.seed, trial.keeps_predictions, trial.keeps_system)
