"""Choosing a tier by the many names that people give it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from phonekit import UNNAMED, PhonekitError, Tier, normalised

# A speaker's name may stand before (`anna - phones`) or, in ELAN, after (`phones@anna`).
_NAMES = {
    unit: re.compile(rf"(?:(.*?)\s*[-_:/]\s*)??(?:{names})(?:@(.*))?", re.IGNORECASE)
    for unit, names in {
        "words": "words?|wrd|ort|ort-mau",
        "phones": "phones?|phonemes?|phon|phn|(?<!ort-)(?<!kan-)mau",
        "segments": "segments?|segs?|phonetic|sap|pho",
    }.items()
}


def holds(tier: Tier, unit: str) -> bool:
    """Return whether a tier's name says that it holds `phones`, `words` or `segments`."""
    return not tier.points and _NAMES[unit].fullmatch(tier.name.strip()) is not None


def unit_named(name: str) -> str | None:
    """Return the unit that a name says a tier holds: `phones`, `words`, `segments` or None."""
    return next((unit for unit, names in _NAMES.items() if names.fullmatch(name.strip())), None)


def select_tier(
    tiers: Sequence[Tier], wanted: str | None, *, file: str | Path, option: str = "--tier"
) -> Tier:
    """Return the tier with a name or a number from 1. By default the phones, or the only tier."""
    for candidates in _candidates(tiers, wanted):
        if candidates and all(same_intervals(candidates[0], other) for other in candidates[1:]):
            return candidates[0]
        if candidates:
            what = "the one to use" if wanted is None else repr(wanted)
            raise choice_error(f"several tiers could be {what}", tiers, file, option)
    if not tiers:
        raise PhonekitError(f"{file} has no timed labels. Put a label file of its name beside it.")
    raise choice_error(f"there is no tier {wanted!r}", tiers, file, option)


def words_among_phones(defaults: Sequence[Tier | None]) -> list[bool]:
    """Return which of the tiers that a corpus's files gave are words, where others are not.

    Such a file's phones are yet to be labelled, and its words must not stand in for them.
    """
    finer = any(tier is not None and not holds(tier, "words") for tier in defaults)
    return [finer and tier is not None and holds(tier, "words") for tier in defaults]


def words_above(tier: Tier, tiers: Sequence[Tier]) -> Tier | None:
    """Return the word tier that goes with a tier of smaller units, if it is clear which."""
    if holds(tier, "words"):
        return None
    if tier.parent is not None:
        return tier.parent
    words = [other for other in tiers if holds(other, "words")]
    if len(words) > 1:
        words = [other for other in words if speaker_of(other) == speaker_of(tier)]
    return words[0] if len(words) == 1 else None


def same_intervals(one: Tier, other: Tier) -> bool:
    """Return whether one is a copy of the other, perhaps without its pauses."""
    ours, theirs = ([each for each in tier if each.label] or list(tier) for tier in (one, other))
    return [each.label for each in ours] == [each.label for each in theirs] and np.allclose(
        [each[:2] for each in ours], [each[:2] for each in theirs], rtol=0, atol=1e-4
    )


def _candidates(tiers: Sequence[Tier], wanted: str | None) -> Iterator[list[Tier]]:
    """Yield the tiers that may be meant, in groups from the strictest match to the loosest."""
    unnamed = [tier for tier in tiers if tier.name == UNNAMED and not tier.points]
    if wanted is None:
        yield from ([t for t in tiers if holds(t, unit)] for unit in ("phones", "segments"))
        yield unnamed
        yield [tier for tier in tiers if not tier.points]
        yield list(tiers)
        return
    yield [tier for tier in tiers if tier.name == wanted]
    if wanted.isdecimal():
        yield [tier for number, tier in enumerate(tiers, 1) if str(number) == wanted]
        return
    alike = [tier for tier in tiers if _folded(tier.name) == _folded(wanted)]
    yield [tier for tier in alike if not tier.points]
    for unit, names in _NAMES.items():
        if (match := names.fullmatch(wanted)) and not any(match.groups()):
            yield [tier for tier in tiers if holds(tier, unit)]
    yield alike
    yield unnamed


def speaker_of(tier: Tier) -> str | None:
    """Return the speaker in a name such as `anna - phones`, `phones@anna` or `anna - words-2`."""
    name = re.sub(r"-\d+$", "", tier.name.strip())
    matches = (names.fullmatch(name) for names in _NAMES.values())
    plain = name.rpartition(" - ")[0] or None
    return next((match[1] or match[2] for match in matches if match), plain)


def distinct_names(tiers: Sequence[Tier]) -> list[str]:
    """Return the tiers' names, with `-2` and so on after one that came before in any case."""
    names: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for tier in tiers:
        name = title = tier.name if tier.name.strip() else UNNAMED
        while _folded(name) in names:
            counts[title] += 1
            name = f"{title}-{counts[title] + 1}"
        names[_folded(name)] = name
    return list(names.values())


def _folded(name: str) -> str:
    return normalised(name).casefold()


def choice_error(why: str, tiers: Sequence[Tier], file: str | Path, option: str) -> PhonekitError:
    """Return an error that lists the tiers, and names the option that chooses among them."""
    listed = ", ".join(
        f"{number} {tier.name!r}{' (points)' if tier.points else ''}"
        for number, tier in enumerate(tiers, 1)
    )
    return PhonekitError(
        f"{file}: {why}. The tiers are {listed}. Choose one by name or number with {option}."
    )
