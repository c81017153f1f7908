"""Every registered step, classifier and segmenter at its defaults, through Python."""

import harness  # isort: skip

import itertools
import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import phonekit
import speech
from phonekit import Aligner, Audio, FrontEnd, SignalStep, Transcript, Transform
from phonekit.plugins.registry import registry
from phonekit_app.corpus.settings import CorpusSettings

NEURAL = {"wav2vec2", "boundary-net"}
"""These are timed in neural.py."""


def row(what: str, call: Callable[[], object], seconds: float) -> None:
    tracemalloc.start()
    call()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    spent = harness.best(call, budget=0.05, warm_up=False)
    harness.report(f"{what} ({megabytes:,.0f} MB)", spent, "the audio", seconds)


def on_each_size(name: str, call: Callable[[Audio], object], sizes: dict[str, Audio]) -> None:
    call(sizes["a sentence"])
    for size, audio in sizes.items():
        row(f"`{name}`, {size}", partial(call, audio), audio.duration)


def steps(sizes: dict[str, Audio]) -> None:
    mfcc = phonekit.feature("mfcc")
    frames = {audio: mfcc(audio) for audio in sizes.values()}
    for name in sorted(set(registry().names("feature")) - NEURAL - {"stack"}):
        step = phonekit.feature(name)
        if isinstance(step, SignalStep | FrontEnd):
            on_each_size(name, step, sizes)
        elif isinstance(step, Transform):
            values = frames[sizes["a sentence"]].values
            step.fit(values, np.arange(len(values)) // 10)
            on_each_size(name, lambda audio, step=step: step(frames[audio]), sizes)


def systems(sizes: dict[str, Audio], training: list[phonekit.Utterance]) -> None:
    seconds = sum(each.audio.duration for each in training)
    for name in sorted(set(registry().names("classifier")) - {"pool"}):
        words = {"features": ["mfcc", "standardise"], "items": "segments", "classifier": name}
        pipeline = phonekit.build(phonekit.Pipeline, words).fit(training[:4])
        row(f"`{name}`, fit on MFCC segments", partial(pipeline.fit, training), seconds)
        row(f"`{name}`, classifying them", partial(pipeline.decide, training), seconds)
    minute = Audio(sizes["ten minutes"].samples[: 60 * speech.RATE], speech.RATE)
    for name in sorted(set(registry().names("segmenter")) - NEURAL):
        segmenter = phonekit.segmenter(name).fit(training[:20])
        if isinstance(segmenter, Aligner):
            first = training[0]
            aligning = partial(segmenter, first.audio, Transcript(first.tier.labels))
            row(f"`{name}`, a sentence", aligning, first.audio.duration)
        else:
            on_each_size(name, segmenter, {"a sentence": sizes["a sentence"], "a minute": minute})


if __name__ == "__main__":
    samples = [each for each, _ in itertools.islice(speech.sentences(), 100, None)]
    long = np.resize(np.concatenate(samples), 600 * speech.RATE)
    sizes = {"a sentence": Audio(samples[0], speech.RATE), "ten minutes": Audio(long, speech.RATE)}
    steps(sizes)
    with tempfile.TemporaryDirectory() as scratch:
        speech.write_short_files(Path(scratch), 100)
        systems(sizes, CorpusSettings().read(Path(scratch)).utterances)
