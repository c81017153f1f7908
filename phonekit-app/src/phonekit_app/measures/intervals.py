"""The table of intervals: each with its word, its neighbours and its acoustic measures."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from phonekit import Tier, normalised
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.tier_names import holds
from phonekit_app.measures.acoustics import Meter
from phonekit_app.measures.speaker_tiers import SpeakerTier
from phonekit_segmenters.phonetics import is_pause, stress_of, unit_of, without_prosody

Row = dict[str, Any]
"""A table's row, by column. A value that is not known is None."""

_TOUCHING_SECONDS = 0.001
# By whether a phone is the first of its word, and whether it is the last.
_POSITIONS = {(True, True): "only", (True, False): "initial", (False, True): "final"}


def interval_rows(speech: SpeakerTier, meter: Meter, *, vowels: bool) -> list[Row]:
    """Return a row for each labelled interval of a tier, or for each of its vowels."""
    tier = speech.tier
    kept = np.flatnonzero(speech.vowels if vowels else list(map(bool, speech.symbols)))
    if not len(kept):
        return []
    resonant = np.array([_is_resonant(speech, index) for index in kept.tolist()])
    audio = AudioFile(speech.audio, speech.channel)
    columns = meter.columns(audio, tier.starts[kept], tier.ends[kept], resonant)
    values = np.column_stack(list(columns.values())).tolist()
    words, flags = _words(speech), _flags(tier)
    return [
        _context(speech, index, words)
        | {"flag": flags[index]}
        | {name: None if math.isnan(x) else x for name, x in zip(columns, row, strict=True)}
        for index, row in zip(kept.tolist(), values, strict=True)
    ]


def with_lobanov(rows: list[Row]) -> list[Row]:
    """Return vowels' rows with their formants as z-scores within each speaker (Lobanov, 1971).

    All points of a vowel are scaled as its middle is. A speaker with one vowel quality, or only two
    tokens, has no vowel space to scale.
    """
    by_speaker = defaultdict(list)
    for row in rows:
        by_speaker[row["speaker"]].append(row)
    scales = {
        (speaker, formant): (float(np.mean(known)), float(np.std(known, ddof=1)))
        for speaker, own in by_speaker.items()
        for formant in ("f1", "f2", "f3")
        if len({row["phone"] for row in own}) > 1
        and len(set(known := [row[formant] for row in own if row[formant]])) > 2
    }
    names = [name for name in rows[0] if name.partition("_")[0] in ("f1", "f2", "f3")]

    def score(row: Row, name: str) -> float | None:
        scale = scales.get((row["speaker"], name[:2]))
        return round((row[name] - scale[0]) / scale[1], 4) if scale and row[name] else None

    return [row | {f"{name}_lobanov": score(row, name) for name in names} for row in rows]


def vowel_tokens(rows: list[Row]) -> list[tuple[str, str, float, float]]:
    """Return the speaker, vowel quality, F1 and F2 of each vowel that has both formants.

    ARPAbet's AH0 is a schwa, so it is not pooled with the stressed AH.
    """

    def quality(row: Row) -> Any:
        return (
            f"{row['phone']}0"
            if row["stress"] == 0 and row["phone"] in ("AH", "ah")
            else row["phone"]
        )

    measured = [row for row in rows if row["vowel"] and row["f1"] and row["f2"]]
    return [(row["speaker"], quality(row), row["f1"], row["f2"]) for row in measured]


def _context(speech: SpeakerTier, index: int, words: list[int | None]) -> Row:
    """Return the columns of an interval that come from the labels, given each one's word."""
    tier, symbol, word = speech.tier, speech.symbols[index], words[index]
    start, end = tier.starts.item(index), tier.ends.item(index)
    is_word = holds(tier, "words")
    stress = None if is_word else stress_of(symbol, speech.alphabet)
    edges = (index == 0 or words[index - 1] != word, words[index + 1 : index + 2] != [word])
    spelt = None if word is None or tier.parent is None else tier.parent.labels[word]
    return {
        "file": speech.file,
        "speaker": speech.speaker,
        "word": normalised(tier.labels[index] if is_word else spelt or "") or None,
        "label": normalised(tier.labels[index]),
        "phone": None if is_word else symbol if stress is None else _unstressed(symbol),
        "vowel": bool(speech.vowels[index]),
        "stress": stress,
        "previous": _neighbour(tier, index - 1, index),
        "next": _neighbour(tier, index + 1, index),
        "position": None if word is None else _POSITIONS.get(edges, "medial"),
        "start": round(start, 6),
        "end": round(end, 6),
        "duration": round(end - start, 6),
        "confidence": None if tier.scores is None else round(tier.scores.item(index), 3),
    }


def _words(speech: SpeakerTier) -> list[int | None]:
    """Return the index of the word over the middle of each interval. A pause has none."""
    tier, words = speech.tier, speech.tier.parent
    if words is None:
        return [None] * len(tier)
    middles = (tier.starts + tier.ends) / 2
    found = np.searchsorted(words.starts, middles, "right") - 1
    return [
        int(word)
        if spoken
        and word >= 0
        and middle < words.ends[word]
        and not is_pause(words.labels[word].strip())
        else None
        for word, middle, spoken in zip(found, middles, speech.spoken, strict=True)
    ]


def _flags(tier: Tier) -> list[str | None]:
    """Return the kind of the aligner's worst flag over the middle of each interval, or None."""
    kinds, middles = np.full(len(tier), None), (tier.starts + tier.ends) / 2
    for flag in reversed(tier.flags):
        kinds[slice(*middles.searchsorted([flag.start, flag.end]))] = flag.kind
    return list(kinds)


def _neighbour(tier: Tier, index: int, beside: int) -> str | None:
    """Return the label of an interval, if there is one and it touches the one beside it."""
    first, second = sorted((index, beside))
    if (
        first < 0
        or second >= len(tier)
        or tier.starts[second] - tier.ends[first] > _TOUCHING_SECONDS
    ):
        return None
    return normalised(tier.labels[index]) or None


def _unstressed(symbol: str) -> str:
    return (
        symbol[:-1]
        if symbol[0].isalpha() and symbol[-1].isdigit()
        else without_prosody(symbol).lstrip('"%')
    )


def _is_resonant(speech: SpeakerTier, index: int) -> bool:
    """Whether an interval is a vowel or another sonorant, which has formants even if unvoiced."""
    if speech.vowels[index]:
        return True
    traits = unit_of(speech.symbols[index], speech.alphabet).traits
    is_phone = speech.spoken[index] and not holds(speech.tier, "words")
    return bool(is_phone and traits & {"vocalic", "sonorant"})
