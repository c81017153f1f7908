"""The segmenters that need no training, against real time. commands.py has start-up and memory."""

import harness  # isort: skip

import numpy as np
import soxr

import phonekit
from phonekit import Audio

RATE = 16000


def main() -> None:
    files = sorted((harness.data() / "timit-sample").glob("*/s[ix]*.wav"))
    sentences = [phonekit.read_audio(file) for file in files]
    speech = Audio(np.concatenate([each.samples for each in sentences]), RATE)
    batches = {
        f"{len(files)} sentences": sentences,
        "one recording": [speech],
        "one recording at 44.1 kHz": [Audio(soxr.resample(speech.samples, RATE, 44100), 44100)],
    }
    for name in (None, "spectral-change"):
        segmenter = phonekit.segmenter(name)
        for what, batch in batches.items():
            seconds = harness.best(lambda run=segmenter, batch=batch: list(map(run, batch)))
            title = f"{name or 'default'} segmenter, {what}"
            harness.report(title, seconds, "real time", speech.duration, goal=500)


if __name__ == "__main__":
    main()
