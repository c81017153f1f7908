"""Rebuild the shipped boundary model from the public corpora in docs/model-card.md.

    python tools/train_default_model.py an4/ speechocean762/ cmu_us_slt_arctic/ \\
        cmu_us_bdl_arctic/ msu_ru_nsh_clunits/

Each folder is a corpus as it is published, or a part of one. English is aligned to its transcript
by pocketsphinx (extra `bench`) unless a `.phn` file has that already. Russian keeps its `.lab`.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import phonekit
from phonekit_app.corpus.discovery import find_recordings

SHIPPED = (
    Path(__file__).parents[1]
    / "phonekit-segmenters/src"
    / "phonekit_segmenters/network/default.model"
)
RATE = 16000
TRANSCRIPTS = {  # where each corpus keeps them, and what a line looks like
    "etc/*.transcription": r"(?:<s> )?(?P<words>.+?)(?: </s>)? \((?P<name>\S+)\)",  # AN4
    "*/text": r"(?P<name>\S+)\s+(?P<words>.+)",  # speechocean762
    "etc/txt.done.data": r'\( *(?P<name>\S+) +"(?P<words>.+)" *\)',  # ARCTIC
}


def transcripts(corpus: Path) -> Iterator[tuple[str, str]]:
    """Each recording's name, with its words in lower case and without punctuation."""
    for files, line in TRANSCRIPTS.items():
        for file in sorted(corpus.glob(files)):
            for found in re.finditer(f"^{line}$", file.read_text("utf-8"), re.MULTILINE):
                yield found["name"], " ".join(re.findall(r"[\w']+", found["words"].lower()))


@cache
def decoder():
    from pocketsphinx import Decoder

    return Decoder(samprate=RATE, lm=None, bestpath=False, loglevel="FATAL")


def aligned(path: Path, words: str) -> phonekit.Tier:
    """Raises `RuntimeError` for a word outside the dictionary or a text that does not fit."""
    samples = phonekit.read_audio(path, rate=RATE).samples
    pcm = (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()
    sphinx = decoder()
    # The first pass places the words, and the second their phones.
    for prepare in (lambda: sphinx.set_align_text(words), sphinx.set_alignment):
        prepare()
        sphinx.start_utt()
        sphinx.process_raw(pcm, full_utt=True)
        sphinx.end_utt()
    phones = [(p.start / 100, p.name.lower()) for word in sphinx.get_alignment() for p in word]
    starts, labels = zip(*phones, strict=True)
    return phonekit.Tier.from_boundaries(starts[1:], len(samples) / RATE, labels=labels)


def gather(corpus: Path, into: Path) -> None:
    """Link a corpus's recordings into a folder, each with timed phones beside it."""
    words = dict(transcripts(corpus))
    for found in find_recordings([corpus]):
        link = into / found.audio.relative_to(corpus)
        link.parent.mkdir(parents=True, exist_ok=True)
        text, labels = words.get(link.stem), {file.suffix: file for file in found.labels}
        english = text is not None and text.isascii()
        if timed := labels.get(".phn") or (not english and labels.get(".lab")):
            link.with_suffix(timed.suffix).symlink_to(timed.resolve())
        elif english:
            try:
                tier = aligned(found.audio, text)
            except RuntimeError as error:
                print(f"Left out {found.audio}: {error}", file=sys.stderr)
                continue
            phonekit.write_labels(link.with_suffix(".phn"), [tier], rate=RATE)
        else:
            continue
        link.symlink_to(found.audio.resolve())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="by default the shipped file")
    parser.add_argument("--jobs", type=int, help="by default all CPUs")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        for corpus in arguments.corpora:
            gather(corpus, Path(folder, corpus.resolve().name))
        model = phonekit.train("default-model", corpus=folder, jobs=arguments.jobs, progress=True)
    for remark in (*model.notes, *model.skipped):
        print(remark, file=sys.stderr)
    model.save(arguments.out)
    print(f"Wrote {arguments.out}: {model.training['corpus']}")


if __name__ == "__main__":
    main()
