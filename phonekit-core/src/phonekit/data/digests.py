"""Hashes of content, which key the cache and tell whether an input has changed."""

import hashlib
from pathlib import Path


def digest_of(*parts: object) -> str:
    """Return a SHA-256 hash of the parts' `repr`s, in hexadecimal.

    >>> digest_of("a", 1) == digest_of("a", 1) != digest_of("a", 2)
    True
    """
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """Return a SHA-256 hash of a file's bytes, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
