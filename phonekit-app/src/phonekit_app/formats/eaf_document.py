"""An ELAN document to which tiers are added."""

import mimetypes
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count, pairwise
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from phonekit import Tier
from phonekit_app.formats.eaf_links import linked_file, time_origin
from phonekit_app.formats.repairs import without_blanks
from phonekit_app.formats.tier_names import distinct_names, speaker_of, words_above

_ORDER = ("LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE")
_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"
_SUBDIVISION = "Time_Subdivision"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Annotation = tuple[int, int, str]
"""A start and an end in ms on the document's time line, and a label."""


class EafDocument:
    """The user's document or a new one, as it is to be saved in `folder`.

    Args:
        root: The user's document, which is changed, or None for a new one.
        home: The folder of the user's document.
        recording: The file that the new tiers' times are in. It is linked if nothing else is.
    """

    def __init__(self, root: Element | None, home: Path, folder: Path, recording: Path | None):
        self._root = root = _new_root(recording) if root is None else root
        self._header, self._slots = (self._only(tag) for tag in ("HEADER", "TIME_ORDER"))
        self._origin = time_origin(root, recording)
        for link in self._header.iter("MEDIA_DESCRIPTOR"):
            if found := linked_file(link, home):
                _point(link, found, folder)
        if recording is not None and self._header.find("MEDIA_DESCRIPTOR") is None:
            kind = mimetypes.guess_type(recording.name)[0] or "audio/*"
            self._header.insert(0, link := Element("MEDIA_DESCRIPTOR", MIME_TYPE=kind))
            _point(link, recording, folder)
        self._slot_ids = self._free_ids("TIME_SLOT_ID", "ts")
        self._annotation_ids = self._free_ids("ANNOTATION_ID", "a")

    def add(self, tiers: Sequence[Tier]) -> None:
        """Add the tiers that it lacks or has blank. Phones that fill words are put under them."""
        own = {each.get("TIER_ID"): each for each in self._root.iter("TIER")}
        referred = {each.get("ANNOTATION_REF") for each in self._root.iter("REF_ANNOTATION")}
        added: dict[str, tuple[str, list[Annotation], list[dict[int, str]]]] = {}
        named = zip(distinct_names(tiers), tiers, strict=True)
        for name, tier in sorted(named, key=lambda each: words_above(each[1], tiers) is not None):
            annotations, participant = self._annotations(tier), speaker_of(tier)
            if (old := own.get(name)) is not None:
                if not _fills(tier, old, referred):
                    added[tier.name] = name, *self._timed(old)
                    continue
                self._root.remove(old)
                participant = old.get("PARTICIPANT", participant)
            element = SubElement(self._root, "TIER", TIER_ID=name)
            element.attrib |= {"PARTICIPANT": participant} if participant else {}
            parent = words_above(tier, tiers)
            above, spans, slots = added.get("" if parent is None else parent.name, ("", [], []))
            owners = _owners(annotations, spans)
            element.set("LINGUISTIC_TYPE_REF", self._type(nested=bool(owners)))
            element.attrib |= {"PARENT_REF": above} if owners else {}
            # The parts of a subdivision share their slots with each other and with their parent.
            slots = [slots[owner] for owner in owners] or [{} for _ in annotations]
            for annotation, known in zip(annotations, slots, strict=True):
                self._annotate(element, annotation, known)
            added[tier.name] = name, annotations, slots

    def text(self) -> str:
        """Return the XML, with its parts in the order of ELAN's schema."""
        for last in self._header.iterfind("PROPERTY[@NAME='lastUsedAnnotationId']"):
            last.text = str(int(next(self._annotation_ids)[1:]) - 1)
        times, time = {}, 0
        for slot in self._slots:  # one without a value stays after the one before it
            with suppress(ValueError):
                time = int(slot.get("TIME_VALUE", ""))
            times[slot] = time
        self._slots[:] = sorted(times, key=times.__getitem__)
        rank = {tag: place for place, tag in enumerate((*_ORDER, "CONSTRAINT"))}
        self._root[:] = sorted(self._root, key=lambda each: rank.get(each.tag, len(rank)))
        ElementTree.indent(self._root, "    ")
        xml = _NOT_XML.sub("\ufffd", ElementTree.tostring(self._root, "unicode"))
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'

    def _annotations(self, tier: Tier) -> list[Annotation]:
        """Return a tier in whole ms. ELAN has no points, so those last 1 ms."""
        annotations: list[Annotation] = []
        for *times, label in without_blanks(tier):
            start, end = (round(1000 * float(time) - self._origin) for time in times)
            end = start + 1 if tier.points else end
            if end > (start := max(start, annotations[-1][1] if annotations else 0)):
                annotations.append((start, end, label))
        return annotations

    def _timed(self, tier: Element) -> tuple[list[Annotation], list[dict[int, str]]]:
        """Return those annotations of the user's tier that have times, and their slots by time."""
        values = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE", "") for slot in self._slots}
        annotations, slots = [], []
        for each in tier.iter("ALIGNABLE_ANNOTATION"):
            first, last = each.get("TIME_SLOT_REF1", ""), each.get("TIME_SLOT_REF2", "")
            with suppress(KeyError, ValueError):
                start, end = int(values[first]), int(values[last])
                annotations.append((start, end, ""))
                slots.append({start: first, end: last})
        return annotations, slots

    def _annotate(self, tier: Element, annotation: Annotation, slots: dict[int, str]) -> None:
        start, end, label = annotation
        for time in {start, end} - slots.keys():
            slots[time] = next(self._slot_ids)
            SubElement(self._slots, "TIME_SLOT", TIME_SLOT_ID=slots[time], TIME_VALUE=str(time))
        aligned = SubElement(SubElement(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION")
        aligned.set("ANNOTATION_ID", next(self._annotation_ids))
        aligned.attrib |= {"TIME_SLOT_REF1": slots[start], "TIME_SLOT_REF2": slots[end]}
        SubElement(aligned, "ANNOTATION_VALUE").text = label

    def _type(self, *, nested: bool) -> str:
        """Return the id of a linguistic type of ours, which is defined if it was not yet."""
        name = "phonekit-parts" if nested else "phonekit-intervals"
        kind = self._only("LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=name)
        kind.attrib |= {"TIME_ALIGNABLE": "true", "GRAPHIC_REFERENCES": "false"}
        if nested:
            kind.set("CONSTRAINTS", _SUBDIVISION)
            constraint = self._only("CONSTRAINT", STEREOTYPE=_SUBDIVISION)
            constraint.attrib.setdefault("DESCRIPTION", "Parts that fill their parent's time")
        return name

    def _only(self, tag: str, **attributes: str) -> Element:
        """Return the root's child with a tag and attributes, which is made if there is none."""
        found = self._root.find(tag + "".join(f"[@{k}='{v}']" for k, v in attributes.items()))
        return SubElement(self._root, tag, attributes) if found is None else found

    def _free_ids(self, attribute: str, prefix: str) -> Iterator[str]:
        ids = (
            re.fullmatch(rf"{prefix}(\d{{1,18}})", e.get(attribute, "")) for e in self._root.iter()
        )
        first = max((int(found[1]) for found in ids if found), default=0) + 1
        return (f"{prefix}{number}" for number in count(first))


def _new_root(recording: Path | None) -> Element:
    # The recording's date and not today's, so that the same input gives the same file.
    date = datetime.fromtimestamp(0 if recording is None else int(recording.stat().st_mtime), UTC)
    root = Element(
        "ANNOTATION_DOCUMENT", AUTHOR="", DATE=date.isoformat(), FORMAT="2.8", VERSION="2.8"
    )
    root.set(_SCHEMA, "http://www.mpi.nl/tools/elan/EAFv2.8.xsd")
    SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    return root


def _point(link: Element, file: Path, folder: Path) -> None:
    """Make a link lead to a file from a document in `folder`. ELAN does not escape its URLs."""
    file = Path(os.path.normpath(file.absolute()))
    link.set("MEDIA_URL", f"file:///{file.as_posix().removeprefix('/')}")
    with suppress(ValueError):  # there is no way from one drive to another
        way = Path(os.path.relpath(file.parent.resolve() / file.name, folder.resolve())).as_posix()
        link.set("RELATIVE_MEDIA_URL", way if way.startswith("../") else f"./{way}")


def _fills(tier: Tier, own: Element, referred: set[str | None]) -> bool:
    """Return whether a tier says more than the user's of its name, which is blank and childless."""
    values = own.findall("ANNOTATION/*")
    used = (
        e for e in values if "".join(e.itertext()).strip() or e.get("ANNOTATION_ID") in referred
    )
    says_more = any(map(str.strip, tier.labels)) or len(tier) > max(len(values), 1)
    return says_more and next(used, None) is None


def _owners(parts: list[Annotation], wholes: list[Annotation]) -> list[int]:
    """Return the number of each part's whole, or nothing unless the parts fill their wholes."""
    starts = {whole[0]: number for number, whole in enumerate(wholes)}
    owners: list[int] = []
    for before, (start, end, _) in pairwise([(-1, -1, ""), *parts]):
        unfinished = bool(owners) and before[1] != wholes[owners[-1]][1]
        if start != before[1] if unfinished else start not in starts:
            return []
        owners.append(owners[-1] if unfinished else starts[start])
        if end > wholes[owners[-1]][1]:
            return []
    return owners if owners and parts[-1][1] == wholes[owners[-1]][1] else []
