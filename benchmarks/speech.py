"""Labelled speech at any size, made from corpora that no setting was tuned on for speed."""

import harness  # isort: skip

import csv
import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

import phonekit
from phonekit import Tier

RATE = 16_000


def sentences() -> list[tuple[np.ndarray, Tier]]:
    found = []
    for file in sorted((harness.data() / "arctic-bdl").glob("*.flac")):
        audio = phonekit.read_audio(file, rate=RATE)
        (tier,) = phonekit.read_labels(file.with_suffix(".phn"), audio=audio)
        found.append((audio.samples, replace(tier, name="phones")))
    return found


def transcribed_sentences() -> list[tuple[np.ndarray, str]]:
    folder = harness.data() / "common-voice" / "en"
    lines = (folder / "validated.tsv").read_text("utf-8").splitlines()
    return [
        (phonekit.read_audio(folder / "clips" / row["path"], rate=RATE).samples, row["sentence"])
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    ]


def write_transcribed_files(folder: Path, count: int) -> float:
    """Sentences with their text, at as many gains, as twenty speakers. Returns their seconds."""
    seconds = 0.0
    for number, (samples, text) in zip(range(count), itertools.cycle(transcribed_sentences())):
        path = folder / f"speaker{number // 7 % 20}" / f"{number}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".txt").write_text(text, "utf-8")
        soundfile.write(path, samples * (1 - number / count / 2), RATE)
        seconds += len(samples) / RATE
    return seconds


def write_short_files(folder: Path, count: int) -> float:
    """Sentences at as many different gains, as twenty speakers. Returns their seconds."""
    seconds = 0.0
    for number, (samples, tier) in zip(range(count), itertools.cycle(sentences())):
        path = folder / f"speaker{number // 7 % 20}" / f"{number}.wav"
        phonekit.write_labels(path.with_suffix(".TextGrid"), [tier])
        soundfile.write(path, samples * (1 - number / count / 2), RATE)
        seconds += tier.end
    return seconds


def write_long_file(path: Path, minutes: float) -> float:
    """Sentences end to end, with one TextGrid. Returns its seconds."""
    path.parent.mkdir(parents=True)
    parts, now = [], 0.0
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        for samples, tier in itertools.cycle(sentences()):
            file.write(samples)
            parts.append(tier.placed(now, now := file.frames / RATE))
            if now >= 60 * minutes:
                break
    phonekit.write_labels(path.with_suffix(".TextGrid"), [Tier.joined(parts, start=0, end=now)])
    return now
