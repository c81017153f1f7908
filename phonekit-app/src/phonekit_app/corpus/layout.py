"""What the folders of a corpus mean, and which recording a name refers to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

AUDIO_SUFFIXES = (
    *(".wav", ".flac", ".sph", ".nist", ".aif", ".aiff", ".aifc", ".au", ".caf", ".w64", ".rf64"),
    *(".ogg", ".oga", ".opus", ".mp3"),
    *(".m4a", ".aac", ".wma", ".amr"),  # not decoded, but their owners must hear so
)
"""Of two files with one name, the one whose suffix comes first here gets the labels."""

_FILE_TYPE = re.compile(
    r"(wave?|flac|sph|mp3|ogg|audio|sound|recording|clip|speech|data|text[ _-]?grid|tg|lab|label"
    r"|phn|wrd|eaf|txt|annotation|alignment|transcript|transcription)s?([ _-]?files)?"
    r"|(wav|audio)s?[ _-]?(8|16|22|24|44|48)(k|khz)?",
    re.IGNORECASE,
)
_SPLIT = re.compile(
    r"(train(ing)?|test(ing)?|dev|development|val|valid|validation|eval)([ _-]?(set|data))?",
    re.IGNORECASE,
)

Key = tuple[str, ...]


def key_of(name: str) -> Key:
    """A path's parts without the folders, such as `wav`, that only sort files by type."""
    *folders, stem = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return (*(f for f in folders if f not in ("", ".", "*") and not _FILE_TYPE.fullmatch(f)), stem)


def folder_speaker(utterance_id: str) -> str | None:
    """The innermost folder that names neither a type of file nor a part of a split."""
    return next((f for f in reversed(key_of(utterance_id)[:-1]) if not _SPLIT.fullmatch(f)), None)


def without_audio_suffix(name: str) -> str:
    """Also without two, as in `SA1.WAV.wav`."""
    while name.lower().endswith(AUDIO_SUFFIXES):
        name = name.rpartition(".")[0]
    return name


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
        """The ids that a name may mean: one, none, or several if it is ambiguous."""
        if name in self._ids:
            return [name]
        key = key_of(name.casefold())
        for start in range(len(key)):
            if ids := self._whole.get(key[start:]) or self._endings.get(key[start:]):
                return ids
            if key[start] in self._folders:  # another speaker's file of the same name is not it
                break
        return []
