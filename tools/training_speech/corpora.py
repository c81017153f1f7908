"""The public corpora and the synthetic speech, as recordings with untimed transcripts."""

import csv
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import phonekit
from phonekit import Transcript
from phonekit_segmenters.phonetics import is_pause, to_ipa
from phonekit_segmenters.pronunciation import pronounce
from phonekit_segmenters.pronunciation.english import cmudict

Group = list[tuple[Path, Transcript]]
"""Recordings of one language, which are aligned together."""

# Of Common Voice. el, eu, id and lv are kept for testing, and the spelling of the others does not
# give their phones well enough to learn from.
LANGUAGES = """as ca cnh cs cv cy de en eo es et fa fi fr ga-IE hi hu ia it ka lg lt mt nl or
    pa-IN pl pt ro ru rw sah sl sv-SE ta tr tt vi zh-CN zh-TW"""
TEXTS = {  # where each English corpus keeps them, and what a line looks like
    "etc/*.transcription": r"(?:<s> )?(?P<words>.+?)(?: </s>)? \((?P<name>\S+)\)",  # AN4
    "*/text": r"(?P<name>\S+)\s+(?P<words>.+)",  # speechocean762
    "etc/txt.done.data": r'\( *(?P<name>\S+) +"(?P<words>.+)" *\)',  # ARCTIC
}
RUSSIAN = """a ɐ  aa a  ae ə  ay ə  ee e  i ɪ  ii i  oo o  u ʊ  uu u  ur ʊ  y ɨ  yy ɨ  c ts  ch tʃ
    sh ʃ  sch ɕ  zh ʒ  h x  hh xʲ"""
SCHWA_SECONDS = 0.08  # pocketsphinx marks no stress, so a shorter `ah` is taken for a schwa
VOICES = ("rms", "awb", "slt", "kal16", "rms", "awb", "kal16")
FILLERS = ("uh,", "um,", "ah,", "oh,", "er,", "and,", "the,", "so,")


def groups(folder: Path) -> Iterator[tuple[str, Group]]:
    """Yield the languages of a corpus, each with its recordings."""
    if any(folder.glob("*/validated.tsv")):
        present = [each for each in LANGUAGES.split() if (folder / each).is_dir()]
        yield from ((each, common_voice(folder / each)) for each in present)
    elif any(folder.glob("lab/ru_*.lab")):
        yield "ru", russian(folder)
    else:
        yield "en", english(folder)


def common_voice(folder: Path) -> Group:
    with (folder / "validated.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    said = pronounce([row["sentence"] for row in rows], language=folder.name).transcripts
    return [(folder / "clips" / row["path"], each) for row, each in zip(rows, said, strict=True)]


def russian(folder: Path) -> Group:
    """Return three tenths of the voice, which is enough of one speaker, with its own phones."""
    table, group = dict(zip(RUSSIAN.split()[::2], RUSSIAN.split()[1::2], strict=True)), []
    for file in sorted(folder.glob("lab/ru_???[048].lab")):
        labels = re.findall(r"^\S+ \d+ (\w+)", file.read_text("utf-8"), re.MULTILINE)
        # A consonant written twice is palatalised.
        phones = [table.get(each, each[0] + "ʲ" if each[1:] else each) for each in labels]
        phones = ["" if is_pause(a) else b for a, b in zip(labels, phones, strict=True)]
        group.append((folder / "wav" / f"{file.stem}.wav", Transcript(tuple(phones))))
    return group


def english(folder: Path) -> Group:
    """Return the recordings that have phones in a `.phn` file, or else a text."""
    texts = {
        found["name"]: found["words"].lower()
        for files, line in TEXTS.items()
        for file in sorted(folder.glob(files))
        for found in re.finditer(f"^{line}$", file.read_text("utf-8"), re.MULTILINE)
    }
    said = dict(zip(texts, pronounce(list(texts.values()), language="en").transcripts, strict=True))
    group = []
    for audio in sorted(folder.rglob("*")):
        if audio.suffix.lower() not in (".wav", ".sph", ".flac", ".opus"):
            continue
        if audio.with_suffix(".phn").exists():
            (tier,) = phonekit.read_labels(audio.with_suffix(".phn"), rate=16000)
            labels = ("ax" if x == "ah" and b - a < SCHWA_SECONDS else x for a, b, x in tier)
            group.append((audio, from_arpabet(labels)))
        elif audio.stem in said:
            group.append((audio, said[audio.stem]))
    return group


def synthetic(usual: list[str], into: Path, rng: np.random.Generator) -> Group:
    """Return 600 strings of random English words from Flite. Every tenth is drawn-out fillers."""
    rare, group = [word for word in cmudict() if re.fullmatch("[a-z]{3,9}", word)], []
    for index in range(600):
        lists = [rare if rng.random() < 0.35 else usual for _ in range(rng.integers(6, 14))]
        stretch = rng.uniform(0.75, 1.1)
        if index % 10 == 9:
            lists, stretch = [FILLERS] * 2, rng.uniform(2, 6)
        text, path = (
            " ".join(each[rng.integers(len(each))] for each in lists),
            into / f"{index}.wav",
        )
        voice = ["-voice", VOICES[index % len(VOICES)], "--setf", f"duration_stretch={stretch}"]
        phones = subprocess.check_output(
            ["flite", *voice, "-ps", "-t", text, "-o", path], text=True
        )
        group.append((path, from_arpabet(phones.split())))
    return group


def from_arpabet(labels) -> Transcript:
    """Return a transcript in IPA. pocketsphinx's `+noise+` is a pause."""
    return Transcript(
        tuple("" if is_pause(x) or x.startswith("+") else to_ipa(x, "arpabet") for x in labels)
    )
