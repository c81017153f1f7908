"""ELAN's annotation files, and the recordings that they link to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from phonekit import Interval, LabelFile, LabelFormat, PhonekitError, Tier, to_number
from phonekit_app.formats.eaf_document import EafDocument
from phonekit_app.formats.eaf_links import link_name, linked_file, links_of, time_origin
from phonekit_app.formats.labels import open_text

_CURE = "Save it again from ELAN."

Spans = dict[str | None, tuple[float, float]]


class Elan(LabelFormat):
    """ELAN's tiers. Annotations without times of their own share their parent's evenly."""

    suffixes = written = (".eaf",)
    many_tiers = True
    sparse = True

    def recognises(self, file: LabelFile) -> bool:
        return "<ANNOTATION_DOCUMENT" in file.text[:1000]

    def read(self, file: LabelFile) -> list[Tier]:
        root = parse_document(file)
        spans, _ = _spans(root, time_origin(root, file.recording))
        tiers = []
        for tier in root.iter("TIER"):
            intervals = []
            for annotation in tier.iterfind("ANNOTATION/*"):
                if (name := annotation.get("ANNOTATION_ID")) not in spans:
                    raise file.error(f"The annotation {name!r} has no times. {_CURE}")
                intervals.append((*spans[name], annotation.findtext("ANNOTATION_VALUE") or ""))
            tiers.append(Tier.from_intervals(tier.get("TIER_ID", ""), intervals))
        return tiers

    def write_to(
        self, file: LabelFile, recordings: Mapping[str, Sequence[Tier]], source: Path | None
    ) -> str:
        own = source if source is not None and source.suffix.lower() == ".eaf" else None
        root = None if own is None else parse_document(open_text(own))
        document = EafDocument(root, (own or file.path).parent, file.path.parent, file.recording)
        document.add(*recordings.values())
        return document.text()


def at_stated_times(tiers: Sequence[Tier], root: Element, recording: Path | None) -> list[Tier]:
    """Return a document's tiers with annotations joined where it gives no time between them.

    Toolbox's and FLEx's words divide their sentence in this way, and their edges are made up.
    """
    spans, untimed = _spans(root, time_origin(root, recording))
    made_up = {
        tier.get("TIER_ID"): {
            spans[name][0]
            for each in tier.iterfind("ANNOTATION/*")
            if (name := each.get("ANNOTATION_ID")) in untimed
        }
        for tier in root.iter("TIER")
    }
    joined = []
    for tier in tiers:
        runs: list[list[Interval]] = []
        for interval in tier:
            if not runs or interval.start not in made_up.get(tier.name, ()):
                runs.append([])
            runs[-1].append(interval)
        intervals = ((run[0].start, run[-1].end, " ".join(x.label for x in run)) for run in runs)
        joined.append(Tier.from_intervals(tier.name, intervals))
    return joined


def parse_document(file: LabelFile) -> Element:
    """Return the root element of an .eaf file."""
    if "<!ENTITY" in file.text:
        raise file.error(f"It defines XML entities, which ELAN never does. {_CURE}")
    try:
        root = ElementTree.fromstring(file.text.lstrip())
    except (ElementTree.ParseError, ValueError) as error:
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
    return [link_name(link) for link in _links_in(eaf)]


def _links_in(eaf: Path) -> list[Element]:
    try:
        return links_of(parse_document(open_text(eaf)))
    except PhonekitError:  # it is reported when its tiers are read
        return []


def _spans(root: Element, origin: float) -> tuple[Spans, set[str | None]]:
    """Return annotations' start and end in seconds by id, and the ids with no stated start."""
    times = _slot_times(root, origin)
    stated = {slot.get("TIME_SLOT_ID") for slot in root.iterfind("TIME_ORDER/*[@TIME_VALUE]")}
    spans: Spans = {}
    untimed: set[str | None] = set()
    for each in root.iter("ALIGNABLE_ANNOTATION"):
        first, last = each.get("TIME_SLOT_REF1"), each.get("TIME_SLOT_REF2")
        if first in times and last in times:
            spans[each.get("ANNOTATION_ID")] = times[first], times[last]
            if first not in stated:
                untimed.add(each.get("ANNOTATION_ID"))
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
            untimed.update(names if parent in untimed else names[1:])
            pending += names
    return spans, untimed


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
