"""Kaldi's data folders (kaldi-asr.org/doc/data_prep.html), which ESPnet uses too."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from phonekit import UNNAMED, Problem, Tier, Turn, normalised, to_number
from phonekit_app.corpus.corpus_layout import CorpusLayout
from phonekit_app.corpus.found import Found
from phonekit_app.corpus.layouts.folders import labels_by_audio
from phonekit_app.corpus.layouts.lists import keyed_lines, listed_audio, open_list
from phonekit_app.corpus.layouts.segments import Segment, segmented
from phonekit_app.corpus.notes import note
from phonekit_app.formats.ctm import Ctm
from phonekit_app.formats.repairs import subset

_CTM = re.compile(r"([^/]*[._-])?ctm", re.IGNORECASE)
_CHANNEL = re.compile(r"channel (\S+)(?: - (.*))?")
_SIDES = {"A": 1, "1": 1, "B": 2, "2": 2}
_ARCHIVE = re.compile(r".*:\d+")

Tiers = list[tuple[Path, Tier]]
Spans = dict[str, dict[str, tuple[float, float, int | None]]]
"""For each recording, its utterances' starts, ends and channels from 1."""


class Kaldi(CorpusLayout):
    """A Kaldi data folder: wav.scp, and any of segments, text, utt2spk and CTM files."""

    def recognises(self, folder: Path, files: Sequence[str]) -> bool:
        return "wav.scp" in files

    def recordings(self, folder: Path, files: Sequence[str]) -> Iterator[Found | Problem]:
        audio, texts, speakers, sides = (
            keyed_lines(folder / name)
            for name in ("wav.scp", "text", "utt2spk", "reco2file_and_channel")
        )
        spans: Spans = {name: {} for name in audio}
        if "segments" in files:
            yield from _read_segments(folder / "segments", spans)
        else:
            spans = {name: {name: (0.0, math.inf, None)} for name in audio}
        ctms = _ctms([folder / file for file in files if _CTM.fullmatch(file)], texts)
        uses, beside = Counter(audio.values()), labels_by_audio(folder, files)
        for name, written in audio.items():
            if why := _not_a_file(written):
                yield Problem(str(folder / "wav.scp"), f"{name!r} {why}")
                continue
            file, side = (*sides.get(name, "").split(), "", "")[:2]
            own = _of_side(ctms.get(name) or ctms.get(file, []), side)
            own_channel = _SIDES.get(side) if uses[written] > 1 else None
            segments = []
            for utterance, (start, end, channel) in spans[name].items():
                # Kaldi's way to say that a speaker is unknown is to name the utterance again.
                speaker = normalised(speakers.get(utterance, ""))
                speaker = "" if speaker == utterance else speaker
                text = texts.get(utterance, "")
                turn = Turn(text, start, end, speaker or None, channel or own_channel)
                if utterance != name and utterance in ctms:
                    tiers = [(path, _shifted(tier, start)) for path, tier in ctms[utterance]]
                else:
                    tiers = [(path, _between(tier, start, end)) for path, tier in own]
                segments.append(Segment(utterance, turn, [each for each in tiers if each[1]]))
            path = listed_audio(folder, written)
            yield segmented(name, path, segments, beside.get(path, ()))
        known = {*audio, *(name for each in spans.values() for name in each)}
        known.update(word for each in sides.values() for word in each.split()[:1])
        for why in note("Not in wav.scp or segments", sorted({*ctms, *texts} - known)):
            yield Problem(str(folder), why)


def _read_segments(path: Path, spans: Spans) -> Iterator[Problem]:
    """Add each utterance's times to its recording's.

    As in extract-segments, an end of -1 is the recording's, and a channel from 0 may follow.
    """
    for utterance, line in keyed_lines(path).items():
        recording, first, last, channel = (*line.split(), "", "", "", "")[:4]
        start, end = to_number(first), math.inf if to_number(last) == -1 else to_number(last)
        if start is None or end is None or not 0 <= start < end:
            yield Problem(str(path), f"{utterance!r} needs a recording, a start and a later end.")
        elif not re.fullmatch("[0-9]{0,3}", channel):
            yield Problem(str(path), f"{utterance!r} has {channel[:40]!r} for a channel from 0.")
        elif normalised(recording) not in spans:
            yield Problem(str(path), f"{utterance!r} is in {recording!r}, which wav.scp lacks.")
        else:
            spans[normalised(recording)][utterance] = (
                start,
                end,
                int(channel) + 1 if channel else None,
            )


def _not_a_file(written: str) -> str | None:
    if written.endswith("|"):
        return (
            "is a command, and phonekit never runs one. Put the audio file's path in its place "
            "(SPHERE, FLAC and MP3 need no conversion), or run it yourself and list its output."
        )
    if _ARCHIVE.fullmatch(written):
        return "is inside an archive. Write it to a file with wav-copy, and list that."
    return None if written else "has no file. Put its path after the name."


def _ctms(paths: Sequence[Path], texts: Mapping[str, str]) -> dict[str, Tiers]:
    """Return the tiers of each name in some CTM files, called `words` or `phones`."""
    vocabulary = {word for text in texts.values() for word in text.casefold().split()}
    found: dict[str, Tiers] = defaultdict(list)
    of_words = False
    for path in paths:
        if not (file := open_list(path)).text.strip():
            continue
        recordings = Ctm().read_many(file)
        labels = [x.casefold() for own in recordings.values() for tier in own for x in tier.labels]
        spelt = 2 * sum(label in vocabulary for label in labels) > len(labels)
        named = re.search("word|phone", path.name.lower())
        unit = f"{named[0]}s" if named else "words" if spelt else "phones" if texts else UNNAMED
        of_words |= unit == "words"
        for name, tiers in recordings.items():
            found[normalised(name)] += [(path, _called(tier, unit)) for tier in tiers]
    if of_words:  # so the words that phones' position marks give, which lack spelling, can go
        marked = {path for own in found.values() for path, t in own if t.name.endswith("phones")}
        for own in found.values():
            own[:] = [(p, t) for p, t in own if not (p in marked and t.name.endswith("words"))]
    return dict(found)


def _called(tier: Tier, unit: str) -> Tier:
    if tier.name.endswith(("words", "phones")):
        return tier
    return replace(tier, name=unit if tier.name == UNNAMED else f"{tier.name} - {unit}")


def _of_side(tiers: Tiers, side: str) -> Tiers:
    """Return the tiers of one side of a conversation, where a CTM has both."""
    named = [(path, tier, _CHANNEL.fullmatch(tier.name)) for path, tier in tiers]
    return [
        (path, replace(tier, name=match[2]) if match and side else tier)
        for path, tier, match in named
        if not (match and side) or _SIDES.get(match[1], match[1]) == _SIDES.get(side, side)
    ]


def _shifted(tier: Tier, seconds: float) -> Tier:
    starts, ends = (np.round(times + seconds, 9) for times in (tier.starts, tier.ends))
    return replace(tier, starts=starts, ends=ends, end=float(ends.max()))


def _between(tier: Tier, start: float, end: float) -> Tier:
    middles = (tier.starts + tier.ends) / 2
    return subset(tier, np.flatnonzero((middles >= start) & (middles < end)))
