"""The `_annot.json` files of an EMU database."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from phonekit import LabelFile, LabelFormat, Tier
from phonekit_app.formats.json_file import as_number, as_text, json_of
from phonekit_app.formats.partitur import with_umlauts
from phonekit_app.formats.repairs import roughly

_MOST_LEVELS = 20  # in a hierarchy, from its top to a level with times
_TEXTS = ("transcription", "ort", "text", "word")  # what emuR, BAS and others call the spelling


class Emu(LabelFormat):
    """EMU's annotations: a tier for each attribute of each level.

    An item without times spans the segments that it is linked to.
    """

    suffixes = (".json",)

    def recognises(self, file: LabelFile) -> bool:
        return '"levels"' in file.text and '"sampleRate"' in file.text

    def read_many(self, file: LabelFile) -> dict[str, list[Tier]]:
        tiers = []
        with json_of(file, "an EMU annotation") as content:
            if (rate := as_number(content["sampleRate"])) < 1:
                raise ValueError("its sample rate is below 1 Hz")
            spans = _spans(content)
            for level in content["levels"]:
                attributes = defaultdict(list)
                for item in level["items"]:
                    span = _point(item) if level["type"] == "EVENT" else spans.get(item["id"])
                    if span is None:  # nothing with times lies below it
                        continue
                    for label in item["labels"]:
                        interval = span[0] / rate, span[1] / rate, as_text(label["value"])
                        attributes[as_text(label["name"])].append(interval)
                for name, intervals in attributes.items():
                    tier = Tier.from_intervals(name, intervals)
                    labels = tuple(with_umlauts(tier.labels)) if name == "ORT" else tier.labels
                    tier = replace(tier, labels=labels, points=level["type"] == "EVENT")
                    # Two items may share a segment, as two words may share a consonant.
                    tiers.append(roughly(tier, None) if level["type"] == "ITEM" else tier)
        if not tiers:
            raise file.untimed("none of its levels has items with times.")
        return {file.path.stem.removesuffix("_annot"): tiers}


def emu_text(file: LabelFile) -> str:
    """Return the words of an annotation that has no times yet, as `convert_txtCollection` makes."""
    values = defaultdict(list)
    with json_of(file, "an EMU annotation") as content:
        for item in (item for level in content["levels"] for item in level["items"]):
            for label in item["labels"]:
                values[label["name"].casefold()].append(as_text(label["value"]))
    return next(filter(None, (" ".join(with_umlauts(values[name])).strip() for name in _TEXTS)), "")


def _point(item: Any) -> tuple[float, float]:
    return (sample := as_number(item["samplePoint"])), sample


def _spans(content: Any) -> dict[object, tuple[float, float]]:
    """Return each segment's and item's edges in samples, by its id.

    A segment has one sample more than `sampleDur`, and its edges lie between samples, as in emuR.
    """
    spans, untimed = {}, set()
    for level in content["levels"]:
        for item in level["items"]:
            if level["type"] == "SEGMENT":
                start, length = as_number(item["sampleStart"]), as_number(item["sampleDur"])
                spans[item["id"]] = max(start - 0.5, 0), start + length + 0.5
            elif level["type"] == "ITEM":
                untimed.add(item["id"])
    for _ in content["levels"][:_MOST_LEVELS]:
        for link in content.get("links", ()):
            if link["fromID"] in untimed and (below := spans.get(link["toID"])):
                start, end = spans.get(link["fromID"], below)
                spans[link["fromID"]] = min(start, below[0]), max(end, below[1])
    return spans
