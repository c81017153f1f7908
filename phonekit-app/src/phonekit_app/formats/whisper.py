"""The JSON of Whisper, WhisperX, whisper.cpp and Hugging Face's pipeline."""

import re
from typing import Any

from phonekit import LabelFile, Turn
from phonekit_app.formats.json_file import as_number, as_text, json_of
from phonekit_app.formats.subtitles import Rough

_LISTS = ("segments", "transcription", "chunks")
_LIST = re.compile(rf'(?:"(?:{"|".join(_LISTS)})"\s*:|\A)\s*\[\s*\{{')
_WINDOW_SECONDS = 30  # the longest that a segment without an end can be


class Whisper(Rough):
    """A recogniser's segments of text, perhaps with speakers."""

    suffixes = (".json",)

    def recognises(self, file: LabelFile) -> bool:
        timed = any(f'"{key}"' in file.text for key in ("start", "offsets", "timestamp"))
        return timed and '"text"' in file.text and bool(_LIST.search(file.text))

    def turns(self, file: LabelFile) -> list[Turn]:
        with json_of(file, "Whisper's JSON") as content:
            if isinstance(content, dict):
                content = next((content[key] for key in _LISTS if key in content), [])
            return [turn for turn in map(_turn, content) if turn.text]


def _turn(segment: Any) -> Turn:
    if "offsets" in segment:
        start, end = (as_number(segment["offsets"][key]) / 1000 for key in ("from", "to"))
    else:
        first, last = segment.get("timestamp") or (segment["start"], segment["end"])
        start = as_number(first)
        end = start + _WINDOW_SECONDS if last is None else as_number(last)
    speaker = None if segment.get("speaker") is None else as_text(segment["speaker"])
    return Turn(as_text(segment["text"]).strip(), start, max(start, end), speaker, exact=False)
