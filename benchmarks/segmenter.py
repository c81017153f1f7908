"""The segmenters that need no training: speed, start-up, and memory on an hour-long file."""

import harness  # isort: skip

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

import phonekit

RATE = 16000
MEMORY_GOAL_MB = 500


def child(*arguments: object) -> tuple[float, float]:
    """The wall time in seconds and the peak memory in MB of a new Python process."""
    started = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def segment(file: Path) -> tuple[float, float]:
    with TemporaryDirectory() as out:
        return child("-m", "phonekit", "segment", file, "--out", out)


def commands(sentence: Path, speech: phonekit.Audio) -> None:
    ours = min(segment(sentence)[0] for _ in range(4))
    theirs = min(child("-c", "import scipy.signal")[0] for _ in range(4))
    harness.report("`phonekit segment`, a sentence", ours, "`import scipy.signal`", theirs, goal=1)
    with TemporaryDirectory() as folder:
        hour = Path(folder, "hour.wav")
        with soundfile.SoundFile(hour, "w", RATE, 1) as file:
            while file.frames < 3600 * RATE:
                file.write(speech.samples[: 3600 * RATE - file.frames])
        seconds, megabytes = segment(hour)
    verdict = "" if megabytes < MEMORY_GOAL_MB else f", {MEMORY_GOAL_MB} MB MISSED"
    what = f"`phonekit segment`, an hour ({megabytes:.0f} MB{verdict})"
    harness.report(what, seconds, "real time", 3600, goal=500)


def main() -> None:
    files = sorted((harness.data() / "timit-sample").glob("*/s[ix]*.wav"))
    sentences = [phonekit.read_audio(file) for file in files]
    speech = phonekit.Audio(np.concatenate([each.samples for each in sentences]), RATE)
    commands(files[0], speech)
    for name in (None, "spectral-change"):
        segmenter = phonekit.segmenter(name)
        for what, batch in ((f"{len(files)} sentences", sentences), ("one recording", [speech])):
            seconds = harness.best(lambda run=segmenter, batch=batch: list(map(run, batch)))
            title = f"{name or 'default'} segmenter, {what}"
            harness.report(title, seconds, "real time", speech.duration, goal=500)


if __name__ == "__main__":
    main()
