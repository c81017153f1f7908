"""The unit of times that a file writes as bare numbers."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from phonekit import LabelFile, Tier
from phonekit_app.formats.repairs import MAX_OVERRUN, MIN_COVERAGE
from phonekit_segmenters.phonetics import is_pause

TIMIT_RATE = 16_000
HTK_TICKS = 10_000_000
_RATES = (TIMIT_RATE, 8_000, 10_000, 11_025, 20_000, 22_050, 24_000, 32_000, 44_100, 48_000, 96_000)
_SAME_END = 0.005  # seconds, for a resampler's padding
_PAUSE_END = 0.2  # seconds by which a closing pause may fall short, as some of TIMIT's do
_MOST_OF_IT = 0.75
_LONG_SECONDS = 20  # a usual interval that is longer than this is not speech in seconds
_SHORT_SECONDS = 0.01  # nor is one that is shorter than this, unless it is whole frames

Intervals = Sequence[tuple[float, float, str]]


class Unit(NamedTuple):
    """How many of a unit make a second, and what the user should be told of that choice."""

    per_second: float
    notes: tuple[str, ...] = ()

    def in_seconds(self, tier: Tier) -> Tier:
        """Return a tier whose times are in this unit, in seconds."""
        starts, ends = tier.starts / self.per_second, tier.ends / self.per_second
        start, end = tier.start / self.per_second, tier.end / self.per_second
        return replace(tier, starts=starts, ends=ends, start=start, end=end, notes=self.notes)


def sample_unit(file: LabelFile, intervals: Intervals) -> Unit:
    """Return the rate of times in samples: the given one, or the one at which they fit the audio.

    Audio is often resampled after it was labelled. The labels then end with it at another rate.
    """
    if file.rate is None:
        note = f"Times in samples are taken to be at {TIMIT_RATE:,} Hz, as no audio was found."
        return Unit(TIMIT_RATE, (note,))
    if file.rate_is_given or not file.duration or not intervals:
        return Unit(file.rate)
    _, last, label = max(intervals, key=lambda interval: interval[1])
    if abs(file.duration - last / file.rate) <= _SAME_END:
        return Unit(file.rate)
    short = {rate: file.duration - last / rate for rate in (file.rate, *_RATES)}
    # A closing pause runs to the end. Speech need not, so only an exact fit says anything.
    least, most = (-MAX_OVERRUN, _PAUSE_END) if is_pause(label) else (-_SAME_END, _SAME_END)
    fitting = [rate for rate in short if least <= short[rate] <= most]
    if short[file.rate] >= -MAX_OVERRUN:  # among so many rates, one may fit by chance
        closed = [rate for rate in fitting if is_pause(label) and abs(short[rate]) <= _SAME_END]
        fitting = [rate for rate in fitting if rate in (file.rate, TIMIT_RATE, *closed)]
    if fitting and file.rate not in fitting:
        rate = min(fitting, key=lambda rate: (rate != TIMIT_RATE, abs(short[rate])))
        note = f"Times in samples are taken to be at {rate:,} Hz, at which they end with the audio."
        return Unit(rate, (note,))
    covering = [r for r in short if -MAX_OVERRUN <= short[r] <= (1 - _MOST_OF_IT) * file.duration]
    if TIMIT_RATE in covering and file.rate not in covering + fitting:
        raise file.error(
            f"At the audio's {file.rate:,} Hz the labels end at {last / file.rate:.3f} s of its "
            f"{file.duration:.3f} s, and at {TIMIT_RATE:,} Hz they would fit it better. "
            "Say which with --rate."
        )
    return Unit(file.rate)


def bare_unit(file: LabelFile, intervals: Intervals, cure: str) -> Unit:
    """Return the unit of times that may be seconds, milliseconds, samples or HTK's 100 ns.

    The audio's length settles it. Without audio, the length of a usual interval tells seconds
    and 100 ns, and the others are an error that ends with `cure`.
    """
    lengths = [end - start for start, end, _ in intervals if end > start]
    if not lengths:
        return Unit(1)
    last, usual = max(end for _, end, _ in intervals), median(lengths)
    whole = all(start.is_integer() and end.is_integer() for start, end, _ in intervals)
    in_frames = usual >= 10_000 and not any(length % 10_000 for length in lengths)
    in_ticks = in_frames or usual >= _SHORT_SECONDS * HTK_TICKS
    in_seconds = usual < _LONG_SECONDS or (not whole and len(lengths) < 3)
    in_samples = whole and not in_ticks and usual >= _SHORT_SECONDS * (file.rate or TIMIT_RATE)
    if in_samples and file.rate_is_given and file.rate:
        return Unit(file.rate)
    if file.duration:
        for unit in (1, 1000, HTK_TICKS):
            fits = MIN_COVERAGE * file.duration <= last / unit <= file.duration + MAX_OVERRUN
            if fits and (usual >= _SHORT_SECONDS * unit or unit != 1000):
                return Unit(unit)
        if whole and min(_RATES) * MIN_COVERAGE <= last / file.duration <= 2 * max(_RATES):
            return sample_unit(file, intervals)
        return Unit(HTK_TICKS if in_ticks else 1)  # for the check against the audio to judge
    if in_ticks:
        return Unit(HTK_TICKS)
    if in_seconds:
        return Unit(1, ("Times in whole numbers are taken to be seconds.",) if whole else ())
    raise file.error(
        f"The times end at {last:,.0f}, and may be milliseconds, samples or seconds. "
        f"Put the audio beside it, give --rate if they are samples, or {cure}."
    )
