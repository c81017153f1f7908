r"""Praat's backslash spellings, such as `\sw` for ə. The table is what Praat 6.1 makes of them."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from phonekit import Tier

_TRIGRAPH = re.compile(r"\\.{0,2}")


def as_praat_shows(tier: Tier) -> Tier:
    r"""Return a tier with its trigraphs as Unicode.

    A tier with any other backslash is left alone: it is X-SAMPA, where `r\ae` is three phones.

    >>> as_praat_shows(Tier.from_intervals("phones", [(0, 1, r"\sw\:f")])).labels
    ('əː',)
    """
    used = set(_TRIGRAPH.findall("\n".join(set(tier.labels))))
    if not used or not used <= _table().keys():
        return tier
    shown = (_TRIGRAPH.sub(lambda found: _table()[found[0]], label) for label in tier.labels)
    return replace(tier, labels=tuple(shown))


@cache
def _table() -> dict[str, str]:
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    return {line[:3]: line[4:] for line in lines}
