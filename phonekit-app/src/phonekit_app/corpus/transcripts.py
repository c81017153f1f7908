"""A recording's transcript, from a text file beside it or from a tier of words."""

import re
from pathlib import Path

from phonekit import PhonekitError, Recording, Stretch, Tier, Transcript, UntimedError, normalised
from phonekit_app.corpus.found import Found
from phonekit_app.formats.labels import open_text, read_labels
from phonekit_segmenters.phonetics import split_ipa
from phonekit_segmenters.pronunciation.spelling import check_ipa, check_phones

_SUFFIXES = (".lab", ".txt")
_ENCLOSED = re.compile(r"/([^/]+)/|\[([^\[\]]+)\]")


def transcript_beside(found: Found, audio: Recording, silence: frozenset[str]) -> Transcript:
    """The symbols of its `.lab` or else its `.txt`, whichever holds no times."""
    files = [file for suffix in _SUFFIXES for file in found.labels if file.suffix.lower() == suffix]
    path = next((file for file in files if _is_untimed(file, audio)), None)
    if path is None:
        timed = f": {files[0].name} has times already" if files else ""
        raise PhonekitError(
            f"It has no transcript{timed}. Write its phones alone, separated by spaces, in a .lab "
            "or .txt file of the same name, or name a tier of IPA words with --within."
        )
    symbols = _symbols(normalised(open_text(path).text))
    if not symbols:
        raise PhonekitError(f"{path} is empty. Write the phones in it, separated by spaces.")
    check_phones(symbols, file=path)
    return Transcript(symbols, silence=silence)


def transcript_within(
    words: Tier, duration: float, silence: frozenset[str], *, file: object
) -> Transcript:
    """The phones of a tier's IPA words, each word's bound to its interval."""
    place = f"{file}: the tier '{words.name}'"
    spoken = [word for word in words if normalised(word.label) not in silence]
    check_ipa([part for word in spoken for part in word.label.split()], file=place)
    stretches = tuple(
        Stretch(max(start, 0.0), min(end, duration), phones)
        for start, end, label in spoken
        if min(end, duration) > max(start, 0.0) and (phones := tuple(split_ipa(label)))
    )
    if not stretches:
        raise PhonekitError(f"{place} has no interval with a word in IPA. Name one that has.")
    return Transcript(tuple(x for each in stretches for x in each.labels), stretches, silence)


def _symbols(text: str) -> tuple[str, ...]:
    """Without the commas between them, and the slashes or brackets around them all."""
    if enclosed := _ENCLOSED.fullmatch(text):
        text = enclosed[1] or enclosed[2]
    return tuple(text.replace(",", " ").split())


def _is_untimed(path: Path, audio: Recording) -> bool:
    try:
        read_labels(path, audio=audio)
    except UntimedError:
        return True
    return False
