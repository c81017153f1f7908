"""TIMIT's .phn and .wrd files: a start, an end and a label on each line, in samples."""

from collections.abc import Sequence
from contextlib import suppress

from phonekit import LabelFile, LabelFormat, PhonekitError, Tier
from phonekit_app.formats.labels import open_text
from phonekit_app.formats.ticks import in_ticks
from phonekit_app.formats.units import Intervals, sample_unit


class Timit(LabelFormat):
    """TIMIT's phones and words, with times in samples."""

    suffixes = written = (".phn", ".wrd")

    def read(self, file: LabelFile) -> list[Tier]:
        if not (intervals := _intervals(file)):
            raise file.error("This file is empty. Copy it again, or remove it.")
        words = file.path.suffix.lower() == ".wrd"
        tier = Tier.from_intervals("words" if words else "phones", intervals)
        if (tier.starts % 1).any() or (tier.ends % 1).any():
            return [tier]  # samples are whole: these are seconds
        if words and file.duration:  # they end before the audio, so the phones tell the rate
            phones = file.path.with_suffix(".PHN" if file.path.suffix.isupper() else ".phn")
            with suppress(PhonekitError):
                intervals = [*intervals, *_intervals(open_text(phones))]
        return [sample_unit(file, intervals).in_seconds(tier)]

    def write(self, tiers: Sequence[Tier], rate: int | None) -> str:
        if rate is None:
            raise PhonekitError("Its times are in samples. Give the audio's rate with --rate.")
        return "".join(f"{a} {b} {label}\n" for _, a, b, label in in_ticks(tiers[0], rate))


def _intervals(file: LabelFile) -> Intervals:
    rows = ((number, [*line.split(maxsplit=2), "", ""]) for number, line in file.lines())
    return [(file.time(row[0], n), file.time(row[1], n), row[2]) for n, row in rows]
