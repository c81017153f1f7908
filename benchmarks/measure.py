"""`phonekit measure` beside Praat making the same table of the TIMIT sample, and their agreement.

Each runs as a program of its own, so start-up and reading the files are included.
"""

import harness  # isort: skip

import csv
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

PRAAT = """
import csv, sys, parselmouth, soundfile
from pathlib import Path
with open(sys.argv[2], "w", newline="") as file:
    table = csv.writer(file)
    table.writerow(["f0", "intensity", "f1", "f2", "f3"])
    for labels in sorted(Path(sys.argv[1]).glob("*/*.phn")):
        sound = parselmouth.Sound(*soundfile.read(labels.with_suffix(".wav")))
        pitch, intensity, formants = sound.to_pitch(), sound.to_intensity(), sound.to_formant_burg()
        for start, end, _ in map(str.split, labels.read_text().splitlines()):
            time = (int(start) + int(end)) / 32000
            values = [formants.get_value_at_time(number, time) for number in (1, 2, 3)]
            table.writerow([pitch.get_value_at_time(time), intensity.get_value(time), *values])
"""
TUNING = ("dr1", "dr2", "dr3")
FEWEST_TOKENS = 5


def cpu_seconds(*arguments: object) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def columns(path: Path) -> dict[str, np.ndarray]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return {name: np.array([row[name] or "nan" for row in rows]) for name in rows[0]}


def outliers(formants: np.ndarray, groups: np.ndarray) -> int:
    """Count the tokens whose F1 or F2 is missing, or three robust deviations from its group's."""
    count = 0
    for group in np.unique(groups):
        if len(tokens := formants[groups == group]) >= FEWEST_TOKENS:
            distances = np.abs(tokens - np.nanmedian(tokens, axis=0))
            count += int(
                (~(distances <= 3 * 1.4826 * np.nanmedian(distances, axis=0))).any(1).sum()
            )
    return count


def main() -> None:
    corpus = harness.data() / "timit-sample"
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "ours.csv"), Path(folder, "praat.csv")
        seconds = cpu_seconds("-m", "phonekit", "measure", corpus, "--out", files[0], "--jobs", 1)
        praats = cpu_seconds("-c", PRAAT, corpus, files[1])
        ours, theirs = map(columns, files)
    harness.report("measure, the TIMIT sample", seconds, "Praat", praats, goal=2)

    print(
        "\n| speakers | vowels | f0 | F1 | F2 | outliers | Praat's |\n|---|--:|--:|--:|--:|--:|--:|"
    )
    tuning = np.array([speaker.startswith(TUNING) for speaker in ours["speaker"]])
    for name, part in (("tuning", tuning), ("others", ~tuning), ("all", tuning | ~tuning)):
        rows = part & (ours["vowel"] == "True")
        both = [np.array([t[x][rows] for x in ("f0", "f1", "f2")], float).T for t in (ours, theirs)]
        near = (np.abs(both[0] / both[1] - 1) < 0.1).sum(axis=0) / np.isfinite(both[1]).sum(axis=0)
        groups = np.char.add(ours["speaker"][rows], ours["label"][rows])
        cells = [name, rows.sum(), *near.round(3), *(outliers(x[:, 1:], groups) for x in both)]
        print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
