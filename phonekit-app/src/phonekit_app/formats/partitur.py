"""The BAS Partitur format, which MAUS reads and writes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from phonekit import LabelFile, LabelFormat, Tier, to_number
from phonekit_app.formats.repairs import roughly

# The fields before a tier's label: the sample at which it begins, its duration, its words.
_FIELDS = {
    **dict.fromkeys(("MAU", "SAP", "PHO", "MAS", "WOR", "TRN", "USP"), "bdw"),
    **dict.fromkeys(("IPA", "GES", "USH", "USM", "OCC", "SPD", "VAD"), "bd"),
    **dict.fromkeys(("LBP", "LBG", "PRM"), "b"),
    **dict.fromkeys(("ORT", "KAN", "KAS", "SPK"), "w"),
    "PRB": "bw",
}
_PHONES = ("MAU", "SAP", "PHO")
_LATEX = re.compile(r'\\?"([aouAOUs])')
_UMLAUTS = dict(zip("aouAOUs", "äöüÄÖÜß", strict=True))


class Entry(NamedTuple):
    """A line of a tier, with times in seconds and the numbers of the words that it belongs to."""

    start: float
    end: float
    label: str
    words: list[str]


class Partitur(LabelFormat):
    """BAS Partitur's tiers. Words take their times from the segments that are linked to them."""

    suffixes = (".par",)

    def recognises(self, file: LabelFile) -> bool:
        return file.text.lstrip().startswith("LHD:")

    def read(self, file: LabelFile) -> list[Tier]:
        entries = _entries(file)
        spans: dict[str, tuple[float, float]] = {}
        timing = next((entries[name] for name in ("WOR", *_PHONES) if name in entries), [])
        for start, end, _, words in timing:
            for word in words:
                first, last = spans.get(word, (start, end))
                spans[word] = min(first, start), max(last, end)
        tiers = []
        for name, rows in entries.items():
            intervals = [row[:3] for row in rows]
            if _FIELDS[name] == "w":
                intervals = [(*spans[e.words[0]], e.label) for e in rows if e.words[0] in spans]
            tier = Tier.from_intervals(name, intervals)
            if name == "TRN":
                tiers += _turns(entries)
            elif _FIELDS[name] in ("b", "bw"):
                tiers.append(replace(tier, points=True))
            elif intervals:  # only phones are held to having no overlaps
                tiers.append(tier if name in _PHONES else roughly(tier, None))
        if not tiers:
            raise file.untimed("it has no tier with times, such as MAU.")
        return tiers


def partitur_text(file: LabelFile) -> str:
    """Return the words of the ORT tier."""
    return " ".join(entry.label for entry in _entries(file).get("ORT", ()))


def with_umlauts(words: Sequence[str]) -> list[str]:
    """Return words with the LaTeX umlauts of older BAS corpora as letters.

    Any other quotation mark shows that all are punctuation.

    >>> with_umlauts(['f"ur', 'gro"se']), with_umlauts(['"also', 'ja"'])
    (['für', 'große'], ['"also', 'ja"'])
    """
    spelt = [_LATEX.sub(lambda match: _UMLAUTS[match[1]], word) for word in words]
    return list(words) if any('"' in word for word in spelt) else spelt


def _turns(entries: dict[str, list[Entry]]) -> list[Tier]:
    """Return a tier of turns for each speaker. Their words are ORT's: a label may be a mere id."""
    spelt, speakers = ({e.words[0]: e.label for e in entries.get(n, ())} for n in ("ORT", "SPK"))
    turns = defaultdict(list)
    for start, end, label, words in entries["TRN"]:
        text = " ".join(spelt.pop(word) for word in words if word in spelt)
        turns[speakers.get(words[0], "unknown")].append((start, end, text or label))
    return [
        roughly(Tier.from_intervals(f"{speaker} - TRN" if len(turns) > 1 else "TRN", own), None)
        for speaker, own in turns.items()
    ]


def _entries(file: LabelFile) -> dict[str, list[Entry]]:
    entries: dict[str, list[Entry]] = defaultdict(list)
    rate = file.rate
    for number, line in file.lines():
        name, _, rest = line.partition(":")
        if name == "SAM":
            rate = round(to_number(rest) or 0)
        if not (kinds := _FIELDS.get(name)):
            continue
        *fields, label = [*rest.split(maxsplit=len(kinds)), ""][: len(kinds) + 1]
        if len(fields) < len(kinds):
            raise file.error(f"Expected {len(kinds)} numbers and a label after {name}.", number)
        field, start, end = dict(zip(kinds, fields, strict=True)), 0.0, 0.0
        if "b" in field:
            if not rate or rate < 0:
                raise file.error("Its header lacks the sample rate. Add a line like SAM: 16000.")
            start = end = file.time(field["b"], number)
            if "d" in field:  # a segment has one sample more than its duration says
                end += file.time(field["d"], number) + 1
            start, end = start / rate, end / rate
        entries[name].append(Entry(start, end, label, field.get("w", "").split(",")))
    if words := entries.get("ORT"):
        spelt = with_umlauts([word.label for word in words])
        words[:] = [word._replace(label=label) for word, label in zip(words, spelt, strict=True)]
    return dict(entries)
