"""Subtitles in SubRip and WebVTT, whose cues are turns with rough times."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import ClassVar

from phonekit import Interval, LabelFile, LabelFormat, Tier, Turn
from phonekit_app.formats.repairs import roughly
from phonekit_app.formats.tier_names import holds, speaker_of
from phonekit_segmenters.phonetics import is_pause

_TIME = r"(?:(\d{1,4}):)?(\d{1,4}):(\d\d?(?:[.,]\d{1,9})?)"
_TIMES = re.compile(rf"{_TIME}\s*-+>\s*{_TIME}(?:\s.*)?")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
# Only the formats' own tags go, so that an event such as <laugh> stays.
_MARKUP = re.compile(
    r"<rt>[^<]*|</?(?:[bcisuv]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_NAMED = re.compile(r"(?:\[([^\[\]]{1,60})\]|([^\W\d][^:,?!]{0,40})): (.*)")
_CUE_PAUSE, _CUE_SECONDS, _CUE_LETTERS = 0.4, 7.0, 84  # two lines of 42 are usual
_SNIFFED_CHARACTERS = 1_000


class Rough(LabelFormat):
    """A format whose times only say about when something was said."""

    sparse = True

    def turns(self, file: LabelFile) -> list[Turn]:
        """Return the turns as they stand in the file."""
        raise NotImplementedError

    def read(self, file: LabelFile) -> list[Tier]:
        spoken = defaultdict(list)
        for turn in self.turns(file):
            name = f"{turn.speaker} - turns" if turn.speaker else "turns"
            spoken[name].append((turn.start, turn.end, turn.text))
        if not spoken:
            raise file.untimed("it has no text with times.")
        return [roughly(Tier.from_intervals(*each), file.duration) for each in spoken.items()]


class SubRip(Rough):
    """SubRip subtitles. Words are written in cues that end at pauses."""

    suffixes: ClassVar[tuple[str, ...]] = (".srt", ".txt")
    written = (".srt",)
    many_tiers = True

    def recognises(self, file: LabelFile) -> bool:
        return any(map(_TIMES.fullmatch, file.text[:_SNIFFED_CHARACTERS].split("\n")))

    def turns(self, file: LabelFile) -> list[Turn]:
        turns, last, rolling = [], "", "><c>" in file.text  # YouTube shows each line twice
        for start, end, lines in _cues(file):
            if rolling:
                lines = [line for line in lines if _plain(line) != last]
                last = _plain(lines[-1]) if lines else last
            parts = ["", *_VOICE.split(" ".join(lines))]
            for voice, text in zip(parts[::2], map(_plain, parts[1::2]), strict=True):
                if text:
                    turns.append(Turn(text, start, end, _plain(voice) or None, exact=False))
        return _with_named_speakers(turns)

    def chosen(self, tiers: Sequence[Tier], made: Sequence[Tier]) -> Sequence[Tier]:
        return [tier if tier.parent is None else tier.parent for tier in made]

    def write(self, tiers: Sequence[Tier], rate: int | None) -> str:
        cues = []
        for number, (speaker, words) in enumerate(_in_cues(tiers), 1):
            text = " ".join([f"[{speaker}]:" if speaker else "", *(w.label for w in words)])
            # SubRip has no escapes. An invisible joiner keeps a player from seeing a tag.
            text = re.sub(r"<|\{(?=\\)|&(?=[\w#])|-(?=>)", "\\g<0>\u2060", " ".join(text.split()))
            cues.append(f"{number}\n{_span(words).replace('.', ',')}\n{text}\n\n")
        return "".join(cues)


class WebVtt(SubRip):
    """WebVTT subtitles, with a voice for each speaker and a time for each word."""

    suffixes = written = (".vtt",)

    def write(self, tiers: Sequence[Tier], rate: int | None) -> str:
        def escaped(text: str) -> str:
            return html.escape(" ".join(text.split()), quote=False).replace("{\\", "&#123;\\")

        cues = ["WEBVTT\n\n"]
        for speaker, words in _in_cues(tiers):
            text = (f"<v {escaped(speaker)}>" if speaker else "") + escaped(words[0].label)
            text += "".join(f" <{_clock(w.start)}>{escaped(w.label)}" for w in words[1:])
            cues.append(f"{_span(words)}\n{text}\n\n")
        return "".join(cues)


def _cues(file: LabelFile) -> Iterator[tuple[float, float, list[str]]]:
    """Yield each cue's start, end and lines of text."""
    lines = [line.strip() for line in file.text.split("\n")]
    timed = [n for n, line in enumerate(lines) if "->" in line and re.match(r"\d+:", line)]
    if not timed and any(line and not line.startswith("WEBVTT") for line in lines):
        raise file.error("It has no cue, with times like 00:00:01,000 --> 00:00:02,500.")
    for at, following in pairwise([*timed, len(lines)]):
        if not (times := _TIMES.fullmatch(lines[at])):
            raise file.error("Expected times like 00:00:01,000 --> 00:00:02,500.", at + 1)
        parts = [file.time(part or "0", at + 1) for part in times.groups()]
        start, end = (round(3600 * h + 60 * m + s, 9) for h, m, s in (parts[:3], parts[3:]))
        if end < start:
            raise file.error("This cue ends before it starts. Correct its times.", at + 1)
        body = lines[at + 1 : following]
        if following < len(lines) and body and (body[-1].isdigit() or body[-2:-1] == [""]):
            body.pop()  # the next cue's number or name
        text = re.split(r"\n\n(?:NOTE|STYLE|REGION)\b", "\n".join(["", *body]))[0]
        yield start, end, [line for line in text.split("\n") if line]


def _plain(text: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub("", text)).replace("\u2060", "").split())


def _with_named_speakers(turns: list[Turn]) -> list[Turn]:
    """Take speakers from WhisperX's `[NAME]: `, or from Zoom's `Name: ` if all turns have one."""
    named = [None if turn.speaker else _NAMED.fullmatch(turn.text) for turn in turns]
    everywhere = len(turns) > 1 and all(named)
    return [
        replace(turn, speaker=name[1] or name[2], text=name[3])
        if name and (name[1] or everywhere)
        else turn
        for turn, name in zip(turns, named, strict=True)
    ]


def _in_cues(tiers: Sequence[Tier]) -> list[tuple[str | None, list[Interval]]]:
    """Return cues in order: of each speaker's words, or of the other tiers if there are none."""
    words = {speaker_of(tier): tier for tier in tiers if holds(tier, "words")}
    others = [tier for tier in tiers if not tier.points and not holds(tier, "phones")]
    cues: list[tuple[str | None, list[Interval]]] = []
    for tier in words.values() or others or tiers:
        cue: list[Interval] = []
        for word in (word for word in tier if not is_pause(word.label.strip())):
            if (
                not cue
                or not (words or holds(tier, "phones"))
                or word.start - cue[-1].end >= _CUE_PAUSE
                or word.end - cue[0].start > _CUE_SECONDS
                or sum(len(each.label) + 1 for each in cue) + len(word.label) > _CUE_LETTERS
            ):
                cues.append((speaker_of(tier), cue := []))
            cue.append(word)
    return sorted(cues, key=lambda cue: cue[1][0].start)


def _span(words: Sequence[Interval]) -> str:
    return f"{_clock(words[0].start)} --> {_clock(words[-1].end)}"


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(max(round(seconds * 1000), 0), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
