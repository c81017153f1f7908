"""ELAN's annotation files."""

from collections import defaultdict
from itertools import pairwise
from typing import TYPE_CHECKING

from phonekit import LabelFile, LabelFormat, Tier, to_number

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_CURE = "Save it again from ELAN."


class Elan(LabelFormat):
    """ELAN's tiers. Annotations without times of their own share their parent's evenly."""

    suffixes = (".eaf",)
    sparse = True

    def recognises(self, file: LabelFile) -> bool:
        return "<ANNOTATION_DOCUMENT" in file.text[:1000]

    def read(self, file: LabelFile) -> list[Tier]:
        from xml.etree import ElementTree

        if "<!ENTITY" in file.text:
            raise file.error(f"It defines XML entities, which ELAN never does. {_CURE}")
        try:
            root = ElementTree.fromstring(file.text.lstrip())
        except ElementTree.ParseError as error:
            raise file.error(f"This is not whole XML ({error}). {_CURE}") from None
        if root.tag != "ANNOTATION_DOCUMENT":
            raise file.error(f"This is XML, but not ELAN's. {_CURE}")
        spans = _spans(root)
        tiers = []
        for tier in root.iter("TIER"):
            intervals = []
            for annotation in tier.iterfind("ANNOTATION/*"):
                if (name := annotation.get("ANNOTATION_ID")) not in spans:
                    raise file.error(f"The annotation {name!r} has no times. {_CURE}")
                intervals.append((*spans[name], annotation.findtext("ANNOTATION_VALUE") or ""))
            tiers.append(Tier.from_intervals(tier.get("TIER_ID", ""), intervals))
        return tiers


def _spans(root: "Element") -> dict[str | None, tuple[float, float]]:
    """Each annotation's start and end in the media, by its id."""
    times = _slot_times(root)
    spans: dict[str | None, tuple[float, float]] = {}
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


def _in_sequence(family: "list[Element]") -> list[str | None]:
    """The ids of one parent's annotations, each of which names the one before it."""
    after = {each.get("PREVIOUS_ANNOTATION"): each.get("ANNOTATION_ID") for each in family}
    names: list[str | None] = [None]
    while names[-1] in after:
        names.append(after.pop(names[-1]))
    return names[1:]


def _slot_times(root: "Element") -> dict[str | None, float]:
    """Seconds for each time slot. Those without a value are spread between their neighbours."""
    media = root.find("HEADER/MEDIA_DESCRIPTOR")
    origin = 0.0 if media is None else to_number(media.get("TIME_ORIGIN", "")) or 0.0
    times = {
        slot.get("TIME_SLOT_ID"): (value + origin) / 1000
        for slot in root.iter("TIME_SLOT")
        if (value := to_number(slot.get("TIME_VALUE", ""))) is not None
    }
    # A subdivision has more annotations than its parent, whose slots it needs first.
    for tier in sorted(root.iter("TIER"), key=len):
        _spread(tier, times)
    return times


def _spread(tier: "Element", times: dict[str | None, float]) -> None:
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
