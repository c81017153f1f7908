"""The BAS Partitur format, which MAUS reads and writes."""

from collections import defaultdict
from dataclasses import replace

from phonekit import LabelFile, LabelFormat, Tier, to_number
from phonekit_app.formats.repairs import roughly

# The fields before a tier's label: the sample at which it begins, its duration, its words.
_FIELDS = {
    **dict.fromkeys(("MAU", "SAP", "PHO", "MAS", "WOR", "TRN", "USP"), "bdw"),
    **dict.fromkeys(("IPA", "GES", "USH", "USM", "OCC", "SPD", "VAD"), "bd"),
    **dict.fromkeys(("LBP", "LBG", "PRM"), "b"),
    **dict.fromkeys(("ORT", "KAN", "KAS"), "w"),
    "PRB": "bw",
}
_PHONES = ("MAU", "SAP", "PHO")

Entry = tuple[float, float, str, str]
"""A start and an end in seconds, a label, and the numbers of the words that it belongs to."""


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
            for word in words.split(","):
                first, last = spans.get(word, (start, end))
                spans[word] = min(first, start), max(last, end)
        tiers = []
        for name, rows in entries.items():
            intervals = [row[:3] for row in rows]
            if _FIELDS[name] == "w":
                intervals = [(*spans[word], label) for _, _, label, word in rows if word in spans]
            tier = Tier.from_intervals(name, intervals)
            if _FIELDS[name] in ("b", "bw"):
                tiers.append(replace(tier, points=True))
            elif intervals:  # only phones are held to having no overlaps
                tiers.append(tier if name in _PHONES else roughly(tier, None))
        if not tiers:
            raise file.untimed("it has no tier with times, such as MAU.")
        return tiers


def partitur_text(file: LabelFile) -> str:
    """Return the words of the ORT tier."""
    return " ".join(row[2] for row in _entries(file).get("ORT", ()))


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
        entries[name].append((start, end, label, field.get("w", "")))
    return dict(entries)
