"""Sentences that tell the user about many recordings at once."""

from collections import Counter
from collections.abc import Iterable, Sequence

WORDS_ONLY = "Recordings left out for having words but no phones (see --tier)"


def note(what: str, names: Sequence[str]) -> list[str]:
    """Return a sentence with a count of the names and the first few, or none without names."""
    if not names:
        return []
    return [f"{what}: {len(names):,} ({', '.join(names[:3])}{', ...' if names[3:] else ''})."]


def repairs_note(repairs: Iterable[Counter[str]]) -> list[str]:
    """Return a sentence that counts each kind of repair, or none if there was none."""
    total = Counter(what for each in repairs for what in each.elements())
    counts = ", ".join(f"{what}: {count:,}" for what, count in sorted(total.items()))
    return [f"Labels repaired: {counts}."] if total else []
