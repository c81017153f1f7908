"""ELAN's annotation files, and the recordings that they link to."""

import re
from collections import defaultdict
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from phonekit import LabelFile, LabelFormat, PhonekitError, Tier, normalised, to_number
from phonekit_app.formats.labels import open_text
from phonekit_app.formats.suffixes import AUDIO_SUFFIXES, without_media_suffix

_CURE = "Save it again from ELAN."
_FILE_SCHEME = re.compile(r"^file:(?://(?=/))?(?:/(?=[A-Za-z]:|\.))?")

Spans = dict[str | None, tuple[float, float]]


class Elan(LabelFormat):
    """ELAN's tiers. Annotations without times of their own share their parent's evenly."""

    suffixes = (".eaf",)
    sparse = True

    def recognises(self, file: LabelFile) -> bool:
        return "<ANNOTATION_DOCUMENT" in file.text[:1000]

    def read(self, file: LabelFile) -> list[Tier]:
        root = parse_document(file)
        spans = _spans(root, time_origin(root, file.recording))
        tiers = []
        for tier in root.iter("TIER"):
            intervals = []
            for annotation in tier.iterfind("ANNOTATION/*"):
                if (name := annotation.get("ANNOTATION_ID")) not in spans:
                    raise file.error(f"The annotation {name!r} has no times. {_CURE}")
                intervals.append((*spans[name], annotation.findtext("ANNOTATION_VALUE") or ""))
            tiers.append(Tier.from_intervals(tier.get("TIER_ID", ""), intervals))
        return tiers


def parse_document(file: LabelFile) -> Element:
    """Return the root element of an .eaf file."""
    if "<!ENTITY" in file.text:
        raise file.error(f"It defines XML entities, which ELAN never does. {_CURE}")
    try:
        root = ElementTree.fromstring(file.text.lstrip())
    except ElementTree.ParseError as error:
        raise file.error(f"This is not whole XML ({error}). {_CURE}") from None
    if root.tag != "ANNOTATION_DOCUMENT":
        raise file.error(f"This is XML, but not ELAN's. {_CURE}")
    return root


def media_links(eaf: Path) -> list[Path]:
    """Return the files that an .eaf links to and that exist, audio before video."""
    found = (linked_file(link, eaf.parent) for link in _links_in(eaf))
    return [path for path in found if path is not None]


def linked_names(eaf: Path) -> list[str]:
    """Return the names of the files that an .eaf links to, audio before video."""
    return [_name(link) for link in _links_in(eaf)]


def linked_file(link: Element, folder: Path) -> Path | None:
    """Return a link's file: by its relative URL, its absolute one, or its name in `folder`."""
    for place in (*_places(link), _name(link)):
        if "://" not in place and not place.startswith("//"):  # those are on the network
            with suppress(OSError):
                if (folder / place).is_file():
                    return folder / place
    return None


def time_origin(root: Element, recording: Path | None) -> float:
    """Return the time in a recording, in ms, at which a document's own time line starts.

    Each linked file has its own. A recording that is not linked is taken for a copy of the
    linked file of its stem or, failing that, of the first audio file.
    """
    name = "" if recording is None else normalised(recording.name).casefold()

    def distance(link: Element) -> tuple[bool, bool]:
        linked = normalised(_name(link)).casefold()
        return linked != name, without_media_suffix(linked) != without_media_suffix(name)

    link = min(_links(root), key=distance, default=Element(""))
    return to_number(link.get("TIME_ORIGIN", "")) or 0.0


def _links_in(eaf: Path) -> list[Element]:
    try:
        return _links(parse_document(open_text(eaf)))
    except PhonekitError:  # it is reported when its tiers are read
        return []


def _links(root: Element) -> list[Element]:
    links = root.iterfind("HEADER/MEDIA_DESCRIPTOR")
    return sorted(links, key=lambda link: not _name(link).lower().endswith(AUDIO_SUFFIXES))


def _places(link: Element) -> list[str]:
    """Return a link's URLs as paths. ELAN writes spaces as they are, and other tools as `%20`."""
    urls = filter(None, (link.get("RELATIVE_MEDIA_URL"), link.get("MEDIA_URL")))
    paths = (_FILE_SCHEME.sub("", url.replace("\\", "/")) for url in urls)
    return [form for path in paths for form in (path, unquote(path).replace("\\", "/"))]


def _name(link: Element) -> str:
    return ["", *_places(link)][-1].rpartition("/")[2]


def _spans(root: Element, origin: float) -> Spans:
    """Return each annotation's start and end in seconds, by its id."""
    times = _slot_times(root, origin)
    spans: Spans = {}
    for each in root.iter("ALIGNABLE_ANNOTATION"):
        first, last = each.get("TIME_SLOT_REF1"), each.get("TIME_SLOT_REF2")
        if first in times and last in times:
            spans[each.get("ANNOTATION_ID")] = times[first], times[last]
    families: dict[str | None, list[list[str | None]]] = defaultdict(list)
    for tier in root.iter("TIER"):
        children: dict[str | None, list[Element]] = defaultdict(list)
        for each in tier.iter("REF_ANNOTATION"):
            children[each.get("ANNOTATION_REF")].append(each)
        for parent, family in children.items():
            families[parent].append(_in_sequence(family))
    pending = list(spans)
    while pending:
        start, end = spans[parent := pending.pop()]
        for names in families.pop(parent, ()):
            edges = [start + (end - start) * n / len(names) for n in range(len(names))] + [end]
            spans.update(zip(names, pairwise(edges), strict=True))
            pending += names
    return spans


def _in_sequence(family: list[Element]) -> list[str | None]:
    """Return the ids of one parent's annotations in order.

    Each should name the one before it. Those that do not are taken in the file's order.
    """
    names = [each.get("ANNOTATION_ID") for each in family]
    after = {each.get("PREVIOUS_ANNOTATION"): each.get("ANNOTATION_ID") for each in family}
    after.pop(None, None)
    followers = {after[name] for name in names if name in after}
    ordered = []
    for name in (name for name in names if name not in followers):
        ordered.append(name)
        while ordered[-1] in after:
            ordered.append(after.pop(ordered[-1]))
    return ordered


def _slot_times(root: Element, origin: float) -> dict[str | None, float]:
    """Return each time slot's seconds. Those without a value are spread between the others."""
    times = {
        slot.get("TIME_SLOT_ID"): (value + origin) / 1000
        for slot in root.iter("TIME_SLOT")
        if (value := to_number(slot.get("TIME_VALUE", ""))) is not None
    }
    # A subdivision has more annotations than its parent, whose slots it needs first.
    for tier in sorted(root.iter("TIER"), key=len):
        _spread(tier, times)
    return times


def _spread(tier: Element, times: dict[str | None, float]) -> None:
    following = {
        each.get("TIME_SLOT_REF1"): each.get("TIME_SLOT_REF2")
        for each in tier.iter("ALIGNABLE_ANNOTATION")
    }
    for first in [slot for slot in following if slot in times]:
        chain = [following.pop(first)]
        while chain[-1] not in times and chain[-1] in following:
            chain.append(following.pop(chain[-1]))
        if chain[-1] in times:
            step = (times[chain[-1]] - times[first]) / len(chain)
            times.update((slot, times[first] + n * step) for n, slot in enumerate(chain[:-1], 1))
