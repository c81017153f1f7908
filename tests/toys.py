"""A plugin of small components whose behaviour can be worked out on paper, and corpora for them.

Tests load it with `--plugin` or the `toys` fixture.
"""

import os
import time
from pathlib import Path

import numpy as np
import soundfile

import phonekit

RATE = 16_000
PITCHES = {"lo": 300, "mid": 1200, "hi": 4000}


def _log(line):
    if file := os.environ.get("TOY_LOG"):
        with Path(file).open("a") as log:
            log.write(f"{line}\n")


class Crossings(phonekit.Framewise):
    """The rate of zero crossings, and the level."""

    gain: float = 1.0

    def measure(self, windows, rate):
        _log("crossings")
        crossings = (np.diff(np.signbit(windows), axis=1) != 0).mean(axis=1)
        return self.gain * np.column_stack([crossings, np.abs(windows).mean(axis=1)])


class Broken(phonekit.Framewise):
    """Breaks its contract in a chosen way."""

    how: str = "nan"

    def measure(self, windows, rate):
        if self.how == "raise":
            raise ZeroDivisionError("division by zero")
        return np.full((len(windows), 2), np.nan) if self.how == "nan" else windows[1:]


class Centre(phonekit.Transform):
    """Subtracts the training mean."""

    context_frames = 0

    def fit(self, values, labels):
        self.mean_ = values.mean(axis=0)

    def compute(self, chunk):
        return chunk.values - self.mean_


class Ticks(phonekit.Segmenter):
    """A boundary every so often. It dies, or waits, on recordings of a chosen length."""

    every_ms: float = 100.0
    dies_at_ms: int = 0
    pause_s: float = 0.0

    def segment(self, audio):
        _log(f"ticks {os.getpid()}")
        if round(1000 * audio.duration) == self.dies_at_ms:
            os._exit(1)
        time.sleep(self.pause_s)
        times = np.arange(self.every_ms, 1000 * audio.duration - 1, self.every_ms) / 1000
        return phonekit.Tier.from_boundaries(times, audio.duration, confidences=1 / (1 + times))


class Alone(Ticks):
    single_process = True


class Spy(Ticks):
    """Tells what it was fitted on."""

    seed: int = 0

    def fit(self, utterances):
        _log("fit")
        self.ids_ = [each.id for each in utterances]
        self.labels_ = [label for each in utterances for label in each.tier.labels]
        return self

    def summary(self):
        return {"ids": self.ids_, "labels": self.labels_, "seed": self.seed}


@phonekit.hookimpl
def phonekit_features():
    return {"crossings": Crossings, "broken": Broken, "centre": Centre}


@phonekit.hookimpl
def phonekit_classifiers():
    return {"forest": "sklearn.ensemble:RandomForestClassifier"}


@phonekit.hookimpl
def phonekit_segmenters():
    return {"ticks": Ticks, "alone": Alone, "spy": Spy}


def write_tones(path, labels=("lo", "mid", "hi", "lo"), ms=200, seed=0):
    """Tones of equal length, with a .phn file beside them."""
    path.parent.mkdir(parents=True, exist_ok=True)
    size = RATE * ms // 1000
    tones = [np.sin(2 * np.pi * PITCHES[label] * np.arange(size) / RATE) for label in labels]
    noise = np.random.default_rng(seed).normal(0, 0.003, size * len(labels))
    soundfile.write(path, 0.3 * np.concatenate(tones) + noise, RATE)
    lines = [f"{i * size} {(i + 1) * size} {label}\n" for i, label in enumerate(labels)]
    path.with_suffix(".phn").write_text("".join(lines))
    return path


def write_corpus(folder, speakers=("ann", "bob", "cy", "di"), each=2):
    for number, speaker in enumerate(speakers):
        for take in range(each):
            write_tones(folder / speaker / f"u{take}.wav", seed=100 * number + take)
    return folder
