"""Speech rate, articulation rate and pauses, for each recording and each speaker."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from phonekit_app.formats.tier_names import holds
from phonekit_app.measures.intervals import Row
from phonekit_app.measures.speaker_tiers import SpeakerTier
from phonekit_segmenters.phonetics import is_pause, to_ipa

SHORTEST_PAUSE = 0.25
"""In seconds. A shorter silence is part of articulation (Goldman-Eisler, 1968)."""

_SYLLABIC = "\u0329"
_COUNTS = ("words", "syllables", "speaking_time", "pauses", "pause_time")


def rate_rows(speech: Sequence[SpeakerTier]) -> list[Row]:
    """Return a row for each speaker of each recording."""
    by_file = defaultdict(list)
    for each in speech:
        by_file[each.file].append(each)
    return [
        {"file": each.file, "speaker": each.speaker}
        | _with_rates(_counts(each, by_file[each.file]))
        for each in speech
    ]


def speaker_rows(recordings: Sequence[Row], formants: Mapping[str, Mapping[str, Any]]) -> list[Row]:
    """Return each speaker's totals over `rate_rows`, with their settings of `Formants`."""
    by_speaker = defaultdict(list)
    for row in recordings:
        by_speaker[row["speaker"]].append(row)

    def total(rows: list[Row], name: str) -> Any:
        counts = [row[name] for row in rows]
        return None if None in counts else sum(counts)

    return [
        {"speaker": speaker, "recordings": len(rows)}
        | _with_rates({name: total(rows, name) for name in _COUNTS})
        | {f"formant_{name}": formants[speaker][name] for name in ("ceiling_hz", "method")}
        for speaker, rows in by_speaker.items()
    ]


def _counts(speech: SpeakerTier, everyone: Sequence[SpeakerTier]) -> Row:
    """Count from the first sound to the last, without the gaps in which someone else speaks."""
    tier = speech.tier
    starts, ends = tier.starts[speech.spoken], tier.ends[speech.spoken]
    gaps = np.maximum(starts[1:] - ends[:-1], 0)
    others = [(x.tier.starts + x.tier.ends)[x.spoken] / 2 for x in everyone if x is not speech]
    middles = np.sort(np.concatenate([[], *others]))
    long = gaps >= SHORTEST_PAUSE
    yielded = long & (middles.searchsorted(starts[1:]) > middles.searchsorted(ends[:-1]))
    pauses = gaps[long & ~yielded]
    words = tier if holds(tier, "words") else tier.parent
    syllabic = sum(_SYLLABIC in to_ipa(symbol, speech.alphabet) for symbol in speech.symbols)
    return {
        "words": None if words is None else sum(not is_pause(x.strip()) for x in words.labels),
        "syllables": int(speech.vowels.sum()) + syllabic if speech.vowels.any() else None,
        "speaking_time": float((ends - starts).sum() + gaps[~yielded].sum()),
        "pauses": len(pauses),
        "pause_time": float(pauses.sum()),
    }


def _with_rates(counts: Row) -> Row:
    """Return the counts with the mean pause and the rates that follow from them."""

    def ratio(count: float | None, total: float) -> float | None:
        return round(count / total, 3) if count is not None and total > 0 else None

    seconds, paused = round(counts["speaking_time"], 3), round(counts["pause_time"], 3)
    return counts | {
        "speaking_time": seconds,
        "pause_time": paused,
        "mean_pause": ratio(paused, counts["pauses"]),
        "speech_rate": ratio(counts["syllables"], seconds),
        "articulation_rate": ratio(counts["syllables"], seconds - paused),
    }
