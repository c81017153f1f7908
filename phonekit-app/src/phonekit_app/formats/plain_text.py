"""The speech in a text file without times: as it was typed, or in Toolbox's fields."""

import re
from collections import defaultdict

from phonekit import LabelFile

_TIMIT = re.compile(r"0\s++\d{4,9}\s++(\S.*)")
_TWO_TIMES = re.compile(r"\d[.:]\d{1,9}\W{1,6}\d{1,9}[.:]\d")
_DOCUMENTS = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")
_FIELD = re.compile(r"^\\([a-z_][\w-]*+)(?!\S)", re.MULTILINE | re.IGNORECASE)
_SPEECH_FIELDS = ("tx", "t", "text", "txt", "trs", "utt", "ut")


def plain_text(file: LabelFile) -> str:
    r"""Return what a text file says was said.

    >>> from pathlib import Path
    >>> plain_text(LabelFile(Path("a.txt"), b"\\tx ni-soma\n\\ge 1SG-read\n\\ft I read."))
    'ni-soma'
    """
    if file.data.startswith(_DOCUMENTS):
        raise file.error("This is a word processor's document. Save it as plain text, in UTF-8.")
    text = file.text.strip()
    fields = _fields(text) if _FIELD.match(text) else {}
    if len(fields) > 1 or fields.keys() & _SPEECH_FIELDS:
        if spoken := next((fields[name] for name in _SPEECH_FIELDS if name in fields), None):
            return "\n".join(spoken).strip()
        raise file.error("None of its fields is the speech. Mark those lines with \\tx.")
    timed = [bool(_TWO_TIMES.search(line)) for _, line in file.lines()]
    if 2 * sum(timed) > len(timed) > 1:  # they would be read out as numbers
        cure = "Remove them, or make it a table with the columns start, end and text."
        raise file.error(f"Its lines have times, in no layout that phonekit knows. {cure}")
    timit = _TIMIT.fullmatch(text)
    return timit[1] if timit else text


def _fields(text: str) -> dict[str, list[str]]:
    """Return the contents of each of Toolbox's markers, which run up to the next marker."""
    parts, fields = _FIELD.split(text), defaultdict(list)
    for marker, content in zip(parts[1::2], parts[2::2], strict=True):
        fields[marker.lower()].append(" ".join(content.split()))
    return fields
