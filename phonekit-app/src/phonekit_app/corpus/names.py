"""What the names of a corpus's folders and files say, and which recording a name refers to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from phonekit import PhonekitError, normalised

_FILE_TYPE = re.compile(
    r"(wave?|flac|sph|mp3|mp4|ogg|audio|video|media|sound|recording|clip|speech|data|tg|lab|label"
    r"|text[ _-]?grid|phn|wrd|eaf|txt|annotation|alignment|transcript|transcription)s?"
    r"([ _-]?files)?|(wav|audio)s?[ _-]?(8|16|22|24|44|48)(k|khz)?|.+_bndl",
    re.IGNORECASE,
)
_STAGE_OF_WORK = re.compile(
    r"audio|sound|record|grid|label|annot|align|transcri|segment|correct|check|predict|output"
    r"|(?<![a-z])(wav|raw|orig|original|source|manual|hand|gold|ref|reference|truth|final|done|auto"
    r"|out|result|found|hyp|export|seg|phone|phn|word|text|lab|praat|elan|mfa|maus|mfcc?|plp|feat"
    r"|subtitle|srt|vtt|whisper|json|csv|ctm)s?(?![a-z])",
    re.IGNORECASE,
)
SESSION = re.compile(
    r"(sess(ion)?|ses|day|week|month|visit|take|rec(ording)?|trial|block|part|round|run|rep|chapter"
    r"|task|list|story|mic|ch(annel)?|cond(ition)?|exp|read(ing)?|word[ _-]?list|word|sentence|free"
    r"|interview|conversation|dialogue|spontaneous|pre|post|before|after|clean|quiet|noisy|noise"
    r"|loud|fast|slow|normal|dr|dialect|region|group|site|(fe)?male|(wo)?men|control|patient)s?"
    r"([ _-]?\d+|[ _-][a-z])?|\d{4}[-_.]?\d\d[-_.]?\d\d.*",
    re.IGNORECASE,
)
"""A folder for a sitting, a task or a group of people, and so not for one speaker."""

Key = tuple[str, ...]


def key_of(name: str) -> Key:
    """Return a path's parts without the folders, such as `wav`, that only sort files by type."""
    folders, _, stem = unicodedata.normalize("NFC", name).replace("\\", "/").rpartition("/")
    return (*_meaningful(folders), stem)


@cache
def _meaningful(folders: str) -> Key:
    parts = folders.split("/")
    return tuple(f for f in parts if f not in ("", ".", "*") and not _FILE_TYPE.fullmatch(f))


def relative(name: str) -> str:
    """Return a name from inside a file as a path that stays below whatever folder it is put in."""
    parts = name.replace("\\", "/").replace(":", "").replace("\0", "").split("/")
    return "/".join(part for part in parts if part not in ("", ".", "..", "*")) or "unnamed"


def is_stage(folder: str) -> bool:
    """Return whether a folder is named for what its files are, as `raw` and `checked` are."""
    return bool(_FILE_TYPE.fullmatch(folder) or _STAGE_OF_WORK.search(folder))


def names_a_speaker(folders: Iterable[str]) -> bool:
    """Return whether any of the folders may be one speaker's."""
    return not all(is_stage(folder) or SESSION.fullmatch(folder) for folder in folders)


class NameIndex:
    """Ids, to be found by names that have more folders or fewer, or another case."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = set(ids)
        self._whole: dict[Key, list[str]] = defaultdict(list)
        self._endings: dict[Key, list[str]] = defaultdict(list)
        self._folders: set[str] = set()
        for each in sorted(self._ids):
            key = key_of(each.casefold())
            self._whole[key].append(each)
            self._folders.update(key[:-1])
            for start in range(len(key)):
                self._endings[key[start:]].append(each)

    def find(self, name: str) -> list[str]:
        """Return the ids that a name may mean: one, none, or several if it is ambiguous.

        `ben/a` never means `anna/a`, though `out/a` and `/home/corpus/anna/a` may.
        """
        if name in self._ids:
            return [name]
        key = key_of(name.casefold())
        for start in range(len(key)):
            if ids := self._whole.get(key[start:]):
                return ids
            same_speaker = not start or is_stage(key[start - 1]) or names_a_speaker(key[start:-1])
            if same_speaker and (ids := self._endings.get(key[start:])):
                return ids
            if key[start] in self._folders:
                break
        return []


def name_fields(utterance_id: str, pattern: str | None) -> dict[str, str]:
    """Return the `{fields}` of a pattern that fits the end of an id, or none if it does not."""
    if pattern is None:
        return {}
    tail = "/".join(normalised(utterance_id).split("/")[-1 - pattern.count("/") :])
    match = name_regex(pattern).fullmatch(tail)
    return match.groupdict() if match else {}


@cache
def name_regex(pattern: str) -> re.Pattern[str]:
    """Return `{label}_{speaker}_*` as a regular expression whose fields take as little as fits."""
    pieces = re.split(r"\{([A-Za-z_]\w*)\}", pattern)
    literals, fields = pieces[::2], pieces[1::2]
    if not {"label", "speaker"} & set(fields) or len(set(fields)) < len(fields):
        raise PhonekitError(
            f"The pattern {pattern!r} needs {{speaker}} or {{label}}, and each field once, "
            'as in "{label}_{speaker}_{take}".'
        )
    pieces[::2] = [re.escape(literal).replace(r"\*", "[^/]*") for literal in literals]
    pieces[1::2] = [f"(?P<{field}>[^/]+?)" for field in fields]
    return re.compile("".join(pieces))
