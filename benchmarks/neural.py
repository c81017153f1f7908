"""What needs the extra `neural`: wav2vec 2.0, and fine-tuning the boundary network."""

import harness  # isort: skip

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import phonekit
import processes
import speech

if __name__ == "__main__":
    samples = [each for each, _ in speech.sentences()]
    front_end = phonekit.feature("wav2vec2", layers=[4, 7])
    front_end(phonekit.Audio(samples[1], speech.RATE))
    for size, sound in ("a sentence", samples[0]), ("a minute", np.concatenate(samples[:20])):
        audio = phonekit.Audio(sound, speech.RATE)
        spent = harness.best(partial(front_end, audio), warm_up=False)
        harness.report(f"`wav2vec2` to layer 7, {size}", spent, "the audio", audio.duration)
    with tempfile.TemporaryDirectory() as scratch:
        seconds = speech.write_short_files(corpus := Path(scratch, "corpus"), 100)
        cost = processes.phonekit(
            "train", "boundary-net", "--corpus", corpus, "--out", f"{scratch}/m"
        )
    what = f"`train boundary-net` ({cost.megabytes:,.0f} MB)"
    harness.report(what, cost.seconds, "the audio", seconds)
