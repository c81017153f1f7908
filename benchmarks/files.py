"""Reading and writing at ten times the usual size, each beside a tenth of it to show the slope."""

import harness  # isort: skip

import os
import struct
import tempfile
import tracemalloc
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import parselmouth
import soundfile

import phonekit
from phonekit import parallel
from phonekit_app.corpus.discovery import find_recordings
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_app.formats.audio import AudioFile
from phonekit_segmenters.pronunciation import pronounce
from phonekit_segmenters.pronunciation.english import cmudict

RATE = 16_000


def once(call):
    return harness.best(call, budget=1e-9, warm_up=False)


def phones(count):
    edges = np.arange(1, count) * 1_283 / RATE
    labels = (["a", "ʃ", "tʰ", "sil"][n % 4] for n in range(count))
    return phonekit.Tier.from_boundaries(edges, count * 1_283 / RATE, labels=labels, name="phones")


def label_files(folder):
    small, large = phones(10_000), phones(100_000)
    for suffix in (".TextGrid", ".phn", ".lab", ".ctm", ".csv"):
        times = []
        for tier in (small, large):
            path = folder / f"{len(tier)}{suffix}"
            writing = once(partial(phonekit.write_labels, path, [tier], rate=RATE))
            times.append(harness.best(partial(phonekit.read_labels, path, rate=RATE), budget=0.1))
        harness.report(f"Read 100,000 intervals, {suffix}", times[1], "10,000, ×10", 10 * times[0])
        if suffix == ".TextGrid":
            praat = harness.best(partial(parselmouth.read, str(path)), budget=0.1)
            harness.report("Read that TextGrid", times[1], "Praat", praat)
            praat = once(partial(parselmouth.read(str(path)).save, str(folder / "praat")))
            harness.report("Write that TextGrid", writing, "Praat", praat)


def texts(folder):
    """An hour's English, in which every fifth word is rare, whole and in 1,000 parts."""
    rare = [word for word in cmudict() if word.isalpha()][::50]
    parts = [f"Most of them said the {a} was in a {b}." for a, b in pairwise(rare[:1_001])]
    pronounce(parts[-1:])
    tenth = once(partial(pronounce, [" ".join(parts[:100])]))
    for what, batch in (("in one text", [" ".join(parts)]), ("in 1,000 texts", parts)):
        whole = once(partial(pronounce, batch))
        harness.report(f"Pronounce 10,000 words {what}", whole, "1,000, ×10", 10 * tenth)


def corpus(folder, count):
    """Half-second recordings with eight phones each, 100 for a speaker, linked to save space."""
    for number in range(count):
        stem = folder / f"speaker{number // 100}" / f"{number % 100}"
        audio, labels = stem.with_suffix(".wav"), stem.with_suffix(".phn")
        if number % 100 == 0:
            stem.parent.mkdir(parents=True)
            soundfile.write(audio, np.sin(np.arange(RATE // 2)) / 2, RATE)
            labels.write_text("".join(f"{n * 1000} {n * 1000 + 1000} a\n" for n in range(8)))
        else:
            for path in (audio, labels):
                os.link(path.with_stem("0"), path)
    return folder


def many_files(folder):
    small, large = corpus(folder / "small", 5_000), corpus(folder / "large", 50_000)
    for what, call in (
        ("Pair 50,000 recordings with their labels", lambda root: find_recordings([root])),
        ("Load and check them", lambda root: CorpusSettings().read(root)),
    ):
        with parallel.running(jobs=1):
            tenth, whole = (once(partial(call, root)) for root in (small, large))
        harness.report(what, whole, "5,000, ×10", 10 * tenth)


def long_recording(path, hours):
    """A WAV file of silence that takes no room on the disk."""
    size = 2 * RATE * 3600 * hours
    form = struct.pack("<IHHIIHH", 16, 1, 1, RATE, 2 * RATE, 2, 16)
    with path.open("wb") as file:
        file.write(b"RIFF" + struct.pack("<I", size + 36) + b"WAVEfmt " + form)
        file.write(b"data" + struct.pack("<I", size))
        file.truncate(size + 44)
    return AudioFile(path)


def long_audio(folder):
    def read_through(audio):
        for _ in audio.blocks():
            pass

    hour, ten = (long_recording(folder / f"{hours}.wav", hours) for hours in (1, 10))
    tracemalloc.start()
    tenth, whole = (once(partial(read_through, audio)) for audio in (hour, ten))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    what = f"Read ten hours by range, in {peak / 1e6:.0f} MB"
    harness.report(what, whole, "one hour, ×10", 10 * tenth)


if __name__ == "__main__":
    for measure in (label_files, texts, many_files, long_audio):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch))
