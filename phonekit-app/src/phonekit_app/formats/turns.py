"""A transcript file of any kind, as turns of text."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from phonekit import UNNAMED, LabelFile, PhonekitError, Recording, Tier, Turn, UntimedError
from phonekit_app.formats.csv_file import column_name
from phonekit_app.formats.elan import Elan, at_stated_times, parse_document
from phonekit_app.formats.emu import Emu, emu_text
from phonekit_app.formats.labels import label_file, read_labels
from phonekit_app.formats.partitur import partitur_text
from phonekit_app.formats.plain_text import plain_text
from phonekit_app.formats.registered import reader_of
from phonekit_app.formats.subtitles import Rough
from phonekit_app.formats.table import WHISPER_HEADER
from phonekit_app.formats.tier_names import choice_error, holds, select_tier
from phonekit_segmenters.phonetics import is_pause

TRANSCRIPT_SUFFIXES = (
    *(".textgrid", ".eaf", ".lab", ".txt"),
    *(".srt", ".vtt", ".json", ".tsv", ".csv", ".par", ".wrd", ".words"),
)
"""The suffixes of transcripts, those that say the most first."""
MAX_SPEAKERS = 200
MAX_CHARACTERS = 3_000_000
"""Of one recording's text: about 500,000 words, or 50 hours of speech."""

# What people, Toolbox, FLEx and BAS call tiers of speech, and tiers that are about the speech.
_SPEECH = re.compile(
    r"(utterance|transcript|transcription|text|sentence|turn|phrase|subtitle|label)s?"
    r"|utt|txt?|trs|trn|ortho?|orthography|orthographic|speech|default"
)
_ABOUT = re.compile(
    r"(note|comment|remark|translation|marker|tone|event|noise|syllable|morph|morpheme|gesture)s?"
    r"|gloss(es)?|gls|ge|gn|ft|ftn|fte|free|mb|ps|pos|nt|ref|id|segnum|title|language|stress"
    r"|kan|kas|mas|accent|english"
)
_PHONE_SECONDS = 0.15  # the median of a tier of phones is below this, and that of words above
_OPTION = "--within"


class NoTranscriptError(PhonekitError):
    """A sound file that is no transcript, such as a tier of phones alone."""


class _Candidate(NamedTuple):
    tier: Tier
    owner: str | None
    """Whose it is, if the file says so: ELAN's participant, or the `anna` of `anna - text`."""
    role: str
    """What its name says it holds: `speech`, `words`, `other`, or "" if it does not say."""
    parent: str | None


def read_turns(
    path: Path, *, audio: Recording | None = None, within: Sequence[str] = ()
) -> tuple[Turn, ...]:
    """Return what a transcript says was said, in order of start.

    Args:
        path: Plain text, subtitles, a recogniser's output, or any file of tiers.
        audio: Its recording, at the file's own rate.
        within: The tiers of turns by name or number, one for each speaker. By default, those
            that plainly are.

    Raises:
        NoTranscriptError: If the file holds no text of speech.

    >>> read_turns(Path("a.TextGrid"), within=["words"])[0].exact
    True
    """
    file = label_file(path, audio=audio)
    try:
        reader = reader_of(file)
        if isinstance(reader, Rough) and not within:
            turns = reader.turns(file)
        else:
            tiers, attributes = read_labels(path, audio=audio), {}
            if isinstance(reader, Elan):
                tiers = at_stated_times(tiers, root := parse_document(file), file.recording)
                attributes = {tag.get("TIER_ID"): tag.attrib for tag in root.iter("TIER")}
            candidates = [_candidate(tier, attributes.get(tier.name, {})) for tier in tiers]
            exact = not (isinstance(reader, Rough) or WHISPER_HEADER.match(file.text))
            turns = _spoken(_chosen(candidates, within, path), exact=exact)
    except UntimedError:
        turns = [] if within else _untimed(file)
    return checked(turns, path)


def turns_of_tiers(tiers: Sequence[Tier], within: Sequence[str], *, file: Path) -> tuple[Turn, ...]:
    """Return the turns in tiers that were read from `file`, as `read_turns` does."""
    chosen = _chosen([_candidate(tier, {}) for tier in tiers], within, file)
    return checked(_spoken(chosen, exact=True), file)


def checked(turns: Sequence[Turn], path: Path) -> tuple[Turn, ...]:
    """Return a file's turns in order of start, unless there are none or they pass a limit."""
    if not turns:
        raise NoTranscriptError(f"{path} holds no text to align.")
    if (speakers := len({turn.speaker for turn in turns})) > MAX_SPEAKERS:
        raise PhonekitError(
            f"{path} has {speakers:,} speakers, and the limit is {MAX_SPEAKERS}. Split it."
        )
    if (length := sum(len(turn.text) for turn in turns)) > MAX_CHARACTERS:
        raise PhonekitError(
            f"{path} has {length:,} characters of text, and the limit is {MAX_CHARACTERS:,}. "
            "Split it with its recording."
        )
    return tuple(sorted(turns, key=lambda turn: turn.start))


def _untimed(file: LabelFile) -> list[Turn]:
    suffix, text = file.path.suffix.lower(), ""
    if suffix == ".par":
        text = partitur_text(file)
    elif suffix == ".json" and Emu().recognises(file):
        text = emu_text(file)
    elif suffix in (".lab", ".txt"):
        text = plain_text(file)
    return [Turn(text)] if text else []


def _candidate(tier: Tier, attributes: dict[str, str]) -> _Candidate:
    """Return what a tier's name and ELAN's attributes say of it."""
    name, owner = tier.name, ""
    if " - " in name:
        owner, _, name = name.rpartition(" - ")
    elif "@" in name:
        name, _, owner = name.partition("@")
    words = column_name(name).split()
    roles = {
        "other": holds(tier, "phones")
        or holds(tier, "segments")
        or any(map(_ABOUT.fullmatch, words)),
        "words": holds(tier, "words") or bool({"word", "words"} & set(words)),
        "speech": any(map(_SPEECH.fullmatch, words)),
    }
    role = next((role for role, said in roles.items() if said), "")
    if tier.name == UNNAMED and not _has_phrases(tier):
        lengths = [end - start for start, end, label in tier if not is_pause(label.strip())]
        role = "words" if lengths and median(lengths) > _PHONE_SECONDS else "other"
    if role and not owner:  # the rest of "Anna (utterances)" or "A_text" is a speaker
        kept = [w for w in re.split(r"[\W_]+", name) if not _SPEECH.fullmatch(w.casefold())]
        owner = " ".join(kept) if role == "speech" else ""
    owner = attributes.get("PARTICIPANT", "").strip() or owner.strip()
    return _Candidate(tier, owner or None, role, attributes.get("PARENT_REF"))


def _chosen(candidates: list[_Candidate], within: Sequence[str], path: Path) -> list[_Candidate]:
    """Return the tiers of turns, one for each speaker."""
    tiers = [each.tier for each in candidates]
    if within and tiers:
        wanted = [select_tier(tiers, name, file=path, option=_OPTION) for name in within]
        return [each for each in candidates if each.tier in wanted]
    texts = [c for c in candidates if c.role != "other" and _spoken([c], exact=True)]
    named, words, bare = ([c for c in texts if c.role == role] for role in ("speech", "words", ""))
    if words and not any(_has_phrases(each.tier) for each in bare):
        bare = []
    # A participant's tier counts beside another's, whatever it is called.
    known = {each.owner for each in named}
    others = [c for c in bare if c.owner and not known & {c.owner, None}]
    chosen = [*named, *others] if named else bare or words
    names = {each.tier.name for each in chosen}
    chosen = [each for each in chosen if each.parent not in names]
    owners = Counter(each.owner for each in chosen)
    if len(chosen) < 2 or (None not in owners and len(owners) == len(chosen)):
        return chosen
    # As in MFA, each is a speaker, unless they share their intervals, as a translation does.
    spans = [{(t.start, t.end) for t in _spoken([each], exact=True)} for each in chosen]
    seen = Counter(span for each in spans for span in each)
    parallel = any(2 * sum(seen[span] > 1 for span in each) > len(each) for each in spans)
    twice = any(count > 1 for owner, count in owners.items() if owner)
    if parallel or twice or any(each.role and not each.owner for each in chosen):
        raise choice_error("several tiers could hold the turns", tiers, path, _OPTION)
    return chosen


def _spoken(chosen: Sequence[_Candidate], *, exact: bool) -> list[Turn]:
    """Return the turns of some tiers. Those of different tiers have different speakers."""
    turns = []
    owners = Counter(each.owner for each in chosen)
    for tier, owner, role, _ in chosen:
        speaker = owner if owner and owners[owner] == 1 else tier.name
        anonymous = len(chosen) == 1 and role and not owner
        turns += [
            Turn(label.strip(), start, end, None if anonymous else speaker, exact=exact)
            for start, end, label in tier
            if end > start and not is_pause(label.strip())
        ]
    return turns


def _has_phrases(tier: Tier) -> bool:
    return any(len(label.split()) > 1 for label in tier.labels)
