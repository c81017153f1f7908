"""The HMM paper's best system, end to end, on a corpus the size of TIMIT.

The corpus is the TIMIT sample at many speeds and noise levels. An argument sets its hours.
"""

import harness  # isort: skip

import itertools
import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
import soxr

import phonekit
import processes

RATE = 16_000
TEST_SHARE = 1344 / 5040  # as in TIMIT
TIMIT_HOURS = 4.5
MOST_MEGABYTES, MOST_SECONDS = 2000, 180


def write_perturbed(folder: Path, speakers: list[Path], seconds: float) -> None:
    """Copies of the speakers' sentences until there are so many seconds, each copy a speaker."""
    random = np.random.default_rng(0)
    files = [file for speaker in speakers for file in sorted(speaker.glob("s[ix]*.wav"))]
    sentences = [(file, phonekit.read_audio(file, rate=RATE).samples) for file in files]
    for copy, (file, samples) in ((n, each) for n in itertools.count() for each in sentences):
        speed, snr_db = random.uniform(0.85, 1.15), random.uniform(25, 45)
        changed = soxr.resample(samples, RATE * speed, RATE, "LQ")
        changed += random.normal(0, changed.std() / 10 ** (snr_db / 20), len(changed))
        path = folder / f"{file.parent.name}-{copy}" / file.name
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, changed, RATE)
        rows = map(str.split, file.with_suffix(".phn").read_text().splitlines())
        lines = [f"{int(a) / speed:.0f} {int(b) / speed:.0f} {label}\n" for a, b, label in rows]
        path.with_suffix(".phn").write_text("".join(lines))
        if (seconds := seconds - len(changed) / RATE) <= 0:
            return


def main(hours: float = TIMIT_HOURS) -> None:
    speakers = sorted((harness.data() / "timit-sample").glob("dr*"))
    with TemporaryDirectory() as name:
        corpus, out, seconds = Path(name, "corpus"), Path(name, "out"), hours * 3600
        write_perturbed(corpus / "train", speakers[:-3], seconds * (1 - TEST_SHARE))
        write_perturbed(corpus / "test", speakers[-3:], seconds * TEST_SHARE)
        os.environ["PHONEKIT_CACHE"] = str(Path(name, "cache"))
        cost = processes.phonekit("run", "hmm-front-ends", "--corpus", corpus, "--out", out, cpus=2)
        results = json.loads((out / "results.json").read_text("utf-8"))
    gaussians = results["rows"][0]["summaries"][0]["hmm"]["gaussians"]
    memory = f"{cost.megabytes:,.0f} MB" + (" MISSED" if cost.megabytes > MOST_MEGABYTES else "")
    what = f"`run hmm-front-ends`, {hours:g} hours, {gaussians:,} Gaussians, two cores ({memory})"
    goal = TIMIT_HOURS * 3600 / MOST_SECONDS if hours >= TIMIT_HOURS else None
    harness.report(what, cost.seconds, "the audio", seconds, goal=goal)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
