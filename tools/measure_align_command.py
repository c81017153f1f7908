"""Measure `phonekit align` as a whole, with no options: the figures of docs/model-card.md.

    python tools/measure_align_command.py [CLIPS_OF_EACH_LANGUAGE]

The speech is in the folder `PHONEKIT_TEST_DATA`.
"""

import csv
import difflib
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

import phonekit
import phonekit_app
from phonekit_app.formats.output_folder import read_outputs


def common_voice(language: Path, scratch: Path, clips: int) -> tuple[int, int, int]:
    """Return how many of a language's first clips there are, were aligned, and were flagged."""
    header, *rows = (language / "validated.tsv").read_text("utf-8").splitlines()[: clips + 1]
    (scratch / "in" / "clips").mkdir(parents=True)
    (scratch / "in" / "validated.tsv").write_text("\n".join([header, *rows]), "utf-8")
    for row in rows:
        shutil.copy(language / "clips" / row.split("\t")[1], scratch / "in" / "clips")
    done = phonekit_app.align(scratch / "in", out=scratch / "out", jobs=1)
    for problem in done.failed:
        print(problem, file=sys.stderr)
    return len(rows), len(done.value), sum(bool(o.flags) for o in read_outputs(scratch / "out"))


def two_speakers(folder: Path, scratch: Path) -> dict[str, float]:
    """Return each speaker's share of word edges within 50 ms of those in their own recording.

    The two recordings follow each other in one file. A word that is missing counts as missed.
    """
    (file,) = phonekit_app.align(folder / "michaelandsickmichael.flac", out=scratch, jobs=1).value
    tiers = {tier.name: tier for tier in phonekit.read_labels(file)}
    shares, offset = {}, 0.0
    for speaker, source in {"michael": "acoustic_corpus", "sickmichael": "cold_corpus"}.items():
        reference = phonekit.read_labels(folder / f"{source}.TextGrid")[0]
        true, found = ([w for w in t if w.label] for t in (reference, tiers[f"{speaker} - words"]))
        matcher = difflib.SequenceMatcher(None, *([w.label for w in t] for t in (true, found)))
        pairs = [
            (a + n, b + n) for a, b, size in matcher.get_matching_blocks() for n in range(size)
        ]
        errors = [np.subtract(found[b][:2], true[a][:2]) - offset for a, b in pairs]
        shares[speaker] = float((np.abs(errors) <= 0.05).sum() / (2 * len(true)))
        offset += reference.end
    return shares


def spoiled_griko(folder: Path, scratch: Path, count: int, spoiled: int) -> tuple[list[int], int]:
    """Return the spoiled transcripts' ranks in recordings.csv, and how many others were flagged.

    They are spoiled in turn by taking another sentence, half of their own, or their own twice.
    One that is refused has rank 0.
    """
    names = sorted((file.stem for file in folder.glob("*.txt")), key=int)[:count]
    texts = {name: (folder / f"{name}.txt").read_text("utf-8").split() for name in names}
    chance = random.Random(0)
    chosen = chance.sample(names, spoiled)
    for number, name in enumerate(chosen):
        other = texts[chance.choice([each for each in names if each not in chosen])]
        texts[name] = [other, texts[name][: (len(texts[name]) + 1) // 2], 2 * texts[name]][
            number % 3
        ]
    (scratch / "in").mkdir(parents=True)
    for name, words in texts.items():
        shutil.copy(folder / f"{name}.flac", scratch / "in")
        (scratch / "in" / f"{name}.txt").write_text(" ".join(words), "utf-8")
    phonekit_app.align(scratch / "in", out=scratch / "out", jobs=1)
    table = csv.DictReader((scratch / "out" / "recordings.csv").read_text("utf-8-sig").splitlines())
    problems = {Path(row["file"]).stem: row["problem"] for row in table}
    ranks = [[*problems].index(name) + 1 if name in problems else 0 for name in chosen]
    return ranks, sum(bool(problem) for name, problem in problems.items() if name not in chosen)


def timit_from_text(folder: Path, scratch: Path) -> dict[str, float]:
    """Return the scores of the words that are aligned from TIMIT's `.txt` files."""
    unwanted = shutil.ignore_patterns("sa[12].*", "*.phn", "*.wrd")
    shutil.copytree(folder, scratch / "in", ignore=unwanted)
    phonekit_app.align(scratch / "in", out=scratch / "out", jobs=1)
    overrides = [{"corpus.exclude": ["sa[12]"], "metrics": ["word-edges"]}]
    return phonekit_app.score(folder, scratch / "out", overrides=overrides).value.rows[0].metrics


def main(clips: str = "1000") -> None:
    data = Path(os.environ.get("PHONEKIT_TEST_DATA") or sys.exit("Set PHONEKIT_TEST_DATA."))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        print("TIMIT:", timit_from_text(data / "timit-sample", scratch / "timit"), flush=True)
        print("Two speakers:", two_speakers(data / "spontaneous", scratch / "two"), flush=True)
        ranks, flagged = spoiled_griko(data / "griko", scratch / "griko", 165, 10)
        print(f"Griko: the spoiled rank {ranks}; {flagged} of 155 others are flagged", flush=True)
        counts = []
        for table in sorted(data.glob("common-voice/*/validated.tsv")):
            counts.append(common_voice(table.parent, scratch / table.parent.name, int(clips)))
            print(table.parent.name, *counts[-1], flush=True)
        print("Common Voice: {} clips, {} aligned, {} flagged".format(*np.sum(counts, axis=0)))


if __name__ == "__main__":
    main(*sys.argv[1:])
