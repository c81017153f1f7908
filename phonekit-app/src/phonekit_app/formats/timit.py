"""TIMIT's .phn and .wrd files: a start, an end and a label on each line, in samples."""

from collections.abc import Sequence
from dataclasses import replace

from phonekit import LabelFile, LabelFormat, PhonekitError, Tier
from phonekit_app.formats.lines import in_ticks

TIMIT_RATE = 16_000


class Timit(LabelFormat):
    """TIMIT's phones and words, with times in samples."""

    suffixes = written = (".phn", ".wrd")

    def read(self, file: LabelFile) -> list[Tier]:
        intervals = []
        for number, line in file.lines():
            start, end, label = (*line.split(maxsplit=2), "", "")[:3]
            intervals.append((file.time(start, number), file.time(end, number), label))
        if not intervals:
            raise file.error("This file is empty. Copy it again, or remove it.")
        name = "words" if file.path.suffix.lower() == ".wrd" else "phones"
        if not all(start.is_integer() and end.is_integer() for start, end, _ in intervals):
            return [Tier.from_intervals(name, intervals)]  # samples are whole: these are seconds
        rate = file.rate or TIMIT_RATE
        tier = Tier.from_intervals(name, [(a / rate, b / rate, label) for a, b, label in intervals])
        assumed = f"Times in samples are taken to be at {rate:,} Hz, as no audio was found."
        return [tier if file.rate else replace(tier, notes=(assumed,))]

    def write(self, tiers: Sequence[Tier], rate: int | None) -> str:
        if rate is None:
            raise PhonekitError("Its times are in samples. Give the audio's rate with --rate.")
        return "".join(f"{a} {b} {label}\n" for _, a, b, label in in_ticks(tiers[0], rate))
