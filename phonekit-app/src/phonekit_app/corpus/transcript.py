"""What was said in a recording: its turns of text, and the transcript that is made of them."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from phonekit import PhonekitError, Stretch, Transcript, Turn
from phonekit_app.corpus.found import Found
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats import turns as turn_files
from phonekit_app.formats.audio import AudioFile

MAX_HOURS = 100
"""Of a recording that is to be aligned."""

_TEXTS = (".lab", ".txt")
_DOCUMENTS = (".docx", ".doc", ".rtf", ".odt", ".pages", ".pdf", ".md")
_ROUGH_OVERRUN = 30.0  # seconds: Whisper may make words up in the padding of its last window
_LOUDER = 4.0
"""A channel is a speaker's own if it has this many times the power of any other in their turns."""
_PROBED_TURNS, _PROBED_SECONDS = 10, 5.0


def read_turns(found: Found, audio: AudioFile, *, within: Sequence[str] = ()) -> tuple[Turn, ...]:
    """Return a recording's turns in order of start. It is an error if it has none.

    Args:
        found: The recording. Its layout's turns come before those of its files.
        audio: Its audio file, opened with any channel.
        within: The tiers that hold the turns, one for each speaker. By default the plain candidate.
    """
    if audio.duration > MAX_HOURS * 3600:
        raise PhonekitError(
            f"It lasts {audio.duration / 3600:,.0f} hours, and the limit is {MAX_HOURS}. Split it."
        )
    turns = () if within else found.turns or turns_in_files(found.labels, audio)
    eafs = [path for path in found.labels if path.suffix.lower() == ".eaf"]
    if within and len(eafs) == 1 and (found.files == eafs or not any(map(str.isdecimal, within))):
        # Read by itself, it also tells participants and which times are real.
        with suppress(PhonekitError):  # the tiers may be in another file
            turns = turn_files.read_turns(eafs[0], audio=audio, within=within)
    if not turns and (within or found.listings):
        with suppress(turn_files.NoTranscriptError):
            tiers = read_tiers(found, audio)
            turns = turn_files.turns_of_tiers(tiers, within, file=Path(found.label_file))
    if not turns:
        if document := next(filter(Path.exists, map(found.audio.with_suffix, _DOCUMENTS)), None):
            raise PhonekitError(f"It has no transcript: save {document.name} as plain text, .txt.")
        raise PhonekitError(
            "It has no transcript. Write what is said in a .txt file of the same name, or name a "
            "tier of turns with --within."
        )
    turns = turn_files.checked(turns, found.audio)
    slack = 0.0 if turns[-1].exact else _ROUGH_OVERRUN
    if turns[0].start >= audio.duration or turns[-1].start >= audio.duration + slack:
        raise PhonekitError(
            f"It lasts {audio.duration:.3f} s, but its transcript has a turn at "
            f"{turns[-1].start:.3f} s. Check the times' offset and unit, and that it is whole."
        )
    return _on_own_channels(turns, audio)


def turns_in_files(files: Iterable[Path], audio: AudioFile) -> tuple[Turn, ...]:
    """Return the turns of the file that says most about a recording, or none if none is text.

    A plain text comes first, since people correct that. Another file with the same words takes its
    place if it adds times, but not if those are the words' own, which are yet to be found.
    """
    order = dict.fromkeys((*_TEXTS, *turn_files.TRANSCRIPT_SUFFIXES))
    rank = {suffix: place for place, suffix in enumerate(order)}
    best: tuple[Turn, ...] = ()
    for path in sorted(files, key=lambda path: rank.get(path.suffix.lower(), len(rank))):
        turns: tuple[Turn, ...] = ()
        with suppress(PhonekitError if best else turn_files.NoTranscriptError):
            turns = turn_files.read_turns(path, audio=audio)
        if not best or (turns and _by_word(best) and not _by_word(turns)):
            best = turns
        elif turns and not _by_word(turns) and _is_untimed(best) and _words(turns) == _words(best):
            best = best if _is_untimed(turns) else turns
        if best and not (_is_untimed(best) or _by_word(best)):
            break
    return best


def transcript_of(
    turns: Sequence[Turn], spoken: Sequence[Transcript], duration: float
) -> Transcript:
    """Return one speaker's turns as the transcript that an aligner takes.

    Args:
        turns: In order of start.
        spoken: What `pronounce` made of each one's text.
        duration: The recording's, in seconds. Turns are cut to it.
    """
    if _is_untimed(turns):
        return spoken[0]
    stretches = [
        Stretch(max(turn.start, 0.0), min(turn.end, duration), said.labels, said.words, turn.exact)
        for turn, said in zip(turns, spoken, strict=True)
        if (said.labels or said.words) and min(turn.end, duration) > max(turn.start, 0.0)
    ]
    return Transcript.from_stretches(stretches, spoken[0].silence)


def _is_untimed(turns: Sequence[Turn]) -> bool:
    return len(turns) == 1 and turns[0].start == 0 and math.isinf(turns[0].end)


def _by_word(turns: Sequence[Turn]) -> bool:
    return not _is_untimed(turns) and all(len(turn.text.split()) == 1 for turn in turns)


def _words(turns: Sequence[Turn]) -> str:
    return re.sub(r"\W", "", "".join(turn.text for turn in turns)).casefold()


def _on_own_channels(turns: tuple[Turn, ...], audio: AudioFile) -> tuple[Turn, ...]:
    """Return the turns with each speaker's channel, where one is clearly theirs."""
    speakers = {turn.speaker for turn in turns}
    if audio.channels < 2 or len(speakers) < 2 or any(turn.channel for turn in turns):
        return turns
    channels = [AudioFile(audio.path, number + 1) for number in range(audio.channels)]
    own = {}
    for speaker in speakers:
        theirs = [turn for turn in turns if turn.speaker == speaker]
        probed = theirs[:: math.ceil(len(theirs) / _PROBED_TURNS)]
        spans = [(turn.start, min(turn.end, turn.start + _PROBED_SECONDS)) for turn in probed]
        power = np.array([sum(_energy(each, *span) for span in spans) for each in channels])
        if power.max() > _LOUDER * np.sort(power)[-2]:
            own[speaker] = int(power.argmax()) + 1
    return tuple(replace(turn, channel=own.get(turn.speaker)) for turn in turns)


def _energy(audio: AudioFile, start: float, end: float) -> float:
    """Return the energy of the first difference, in which hum and rumble count for little."""
    return float(np.square(np.diff(audio.excerpt(start, end).loaded().samples)).sum())
