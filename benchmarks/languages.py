"""The shipped model by language: boundary F1 with whole stops, and phone errors.

A reference phone counts as the nearest one that the model knows. Common Voice has no times, and
its reference phones come from the spelling.
"""

import harness  # isort: skip

import csv
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from rapidfuzz.distance import Levenshtein

import phonekit
from phonekit_segmenters.metrics.matching import match
from phonekit_segmenters.network.phone_set import PARTS, PHONES, states_of
from phonekit_segmenters.pronunciation import pronounce

HELD_OUT = ("el", "eu", "id", "lv")
segment, transcribe = phonekit.segmenter(stops="whole"), phonekit.segmenter("transcriber")


def phone_errors(recordings: Sequence[phonekit.Audio], said: Sequence[Sequence[str]]) -> float:
    errors = total = 0
    for audio, phones in zip(recordings, said, strict=True):
        middles = [states[0] for phone in phones if phone and (states := states_of(phone)[1])]
        truth = [PHONES[(state - 1) // PARTS] for state in middles]
        errors += Levenshtein.distance(truth, list(filter(None, transcribe(audio).labels)))
        total += len(truth)
    return errors / total


def voxangeles(language: str, grids: list[Path]) -> None:
    files = [next(x for x in g.parent.glob(f"{g.stem}.*") if x.suffix != g.suffix) for g in grids]
    recordings = list(map(phonekit.read_audio, files))
    tiers = [t for g in grids for t in phonekit.read_labels(g) if t.name.startswith("phone")]
    pairs = [(t.boundaries, segment(a).boundaries) for t, a in zip(tiers, recordings, strict=True)]
    hits = sum(len(match(*pair, tolerance=0.02)[0]) for pair in pairs)
    f1 = 2 * hits / sum(len(truth) + len(found) for truth, found in pairs)
    errors = phone_errors(recordings, [tier.labels for tier in tiers])
    print(f"VoxAngeles {language}: {len(grids)} words, F1 {f1:.2f}, phone errors {errors:.2f}")


def common_voice(folder: Path) -> None:
    with (folder / "validated.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    said = pronounce([row["sentence"] for row in rows], language=folder.name).transcripts
    recordings = [phonekit.read_audio(folder / "clips" / row["path"]) for row in rows]
    errors = phone_errors(recordings, [each.labels for each in said])
    print(f"Common Voice {folder.name}: {len(rows)} sentences, phone errors {errors:.2f}")


if __name__ == "__main__":
    found = sorted((harness.data() / "voxangeles").rglob("*.TextGrid"))
    for code, group in groupby(found, lambda file: file.name[:3]):
        voxangeles(code, list(group))
    for code in HELD_OUT:
        common_voice(harness.data() / "common-voice" / code)
