"""The labels that stand for pauses."""

_LOWER_CASE = ("", "sil", "sp", "pau", "h#", "epi", "<sil>", "<p:>", "<p>", "_", "#", "...")

PAUSES = frozenset({*_LOWER_CASE, *map(str.upper, _LOWER_CASE)})
"""The labels of pauses in HTK, Kaldi, Festival, TIMIT, Sphinx and MAUS, in either case."""


def is_pause(label: str) -> bool:
    """Return whether a label is one of `PAUSES`.

    >>> is_pause("Sil"), is_pause("s")
    (True, False)
    """
    return label.lower() in PAUSES
