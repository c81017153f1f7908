"""`run` and `train` on thousands of files and on an hour in one file, with nothing cached."""

import harness  # isort: skip

import os
import tempfile
from pathlib import Path
from unittest import mock

import processes
import speech

FILES = 2000


def timed(what: str, seconds: float, *line: object) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, PHONEKIT_CACHE=folder),
    ):
        cost = processes.phonekit(*line, "--out", Path(folder, "out"))
    what = f"`{line[0]} {line[1]}`, {what} ({cost.megabytes:,.0f} MB)"
    harness.report(what, cost.seconds, "the audio", seconds)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        many, hour = Path(scratch, "many"), Path(scratch, "hour")
        processes.phonekit("train", "hmm-front-ends", "--out", Path(scratch, "compiled.model"))
        files = f"{FILES:,} files", speech.write_short_files(many, FILES)
        long = "an hour", speech.write_long_file(hour / "long.wav", 60)
        for corpus, size in (many, files), (hour, long):
            timed(*size, "train", "hmm-front-ends", "--corpus", corpus)
            timed(*size, "run", "spectral-change", "--corpus", corpus)
        timed(*files, "run", "hmm-front-ends", "--corpus", many)
        both = "trained on the files and tested on the hour", files[1] + long[1]
        timed(*both, "run", "hmm-front-ends", "--corpus", many, "--test-corpus", hour)
