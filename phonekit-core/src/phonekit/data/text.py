"""Users' text files, whatever their encoding."""

import math
import re
import unicodedata
from pathlib import Path

from phonekit.errors import PhonekitError

_ENCODINGS = ["utf_16", "utf_8", "cp1252"]
# As Russian or Greek looks when it is read as Latin-1, and a drawn-out "äääää" does not.
_OTHER_CODE_PAGE = re.compile(r"(?:([\xc0-\xff])(?!\1)){5}")


def decode(data: bytes, path: Path) -> str:
    """Return UTF-8, UTF-16 or Latin-1 bytes as text with Unix line ends."""
    from charset_normalizer import from_bytes

    # What is valid Unicode is Unicode. The library's own ranking is made for prose, and takes
    # some IPA and Arabic in UTF-8 for Latin-1.
    matches = from_bytes(data, steps=1, chunk_size=16, threshold=math.inf, cp_isolation=_ENCODINGS)
    best = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if best is None or (best.encoding == "cp1252" and _OTHER_CODE_PAGE.search(str(best))):
        raise PhonekitError(f"{path} is not text in UTF-8, UTF-16 or Latin-1. Save it as UTF-8.")
    text = str(best)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def normalised(label: str) -> str:
    """Return a label as it is compared: in NFC, without space around it, and in its own case.

    >>> normalised(" a\\u0303 ") == "ã"
    True
    """
    return unicodedata.normalize("NFC", label.strip())


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, in the plural where that is due.

    >>> counted(1, "file"), counted(1200, "file")
    ('1 file', '1,200 files')
    """
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
