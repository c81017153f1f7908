"""Intervals in whole ticks, for the formats that write one on each line."""

from collections.abc import Iterator

from phonekit import PhonekitError, Tier, to_samples

PAUSE = "sil"
"""What stands for the empty label, which a line cannot hold."""


def in_ticks(tier: Tier, rate: int) -> Iterator[tuple[int, int, int, str]]:
    """Yield each interval's index, start, end and label, in whole ticks. None has no length."""
    if tier.points:
        raise PhonekitError(f"{tier.name!r} is a point tier. Write a TextGrid or a .csv file.")
    for index, (start, end, label) in enumerate(tier):
        if "\n" in label or "\r" in label:
            raise unwritable(label, start, "a line break")
        first, last = to_samples(start, rate), to_samples(end, rate)
        if last > first:
            yield index, first, last, label.strip() or PAUSE


def unwritable(label: str, time: float, what: str) -> PhonekitError:
    """Return the error for a label that has `what` in it."""
    return PhonekitError(
        f"The label {label[:40]!r} at {time:.7g} s has {what}, which this format cannot hold. "
        "Write a TextGrid or a .csv file."
    )
