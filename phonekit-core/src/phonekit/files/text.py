"""Users' text files, whatever their encoding."""

from pathlib import Path

from phonekit.errors import PhonekitError


def decode(data: bytes, path: Path) -> str:
    """UTF-8, UTF-16 or Latin-1 as text with Unix line ends."""
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if best is None:
        raise PhonekitError(f"{path} is not text in UTF-8, UTF-16 or Latin-1. Save it as UTF-8.")
    return str(best).replace("\r\n", "\n").replace("\r", "\n")
