"""review.praat: a script that opens each place in Praat's editor and saves the corrections."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from phonekit import PhonekitError
from phonekit.host import replacing
from phonekit_app.formats.audio import AudioFile, write_audio
from phonekit_app.formats.output_folder import Output
from phonekit_app.report.jinja import render
from phonekit_app.report.places import Place
from phonekit_app.report.review_page import described

# What Praat opens as a LongSound too.
_PRAAT_SUFFIXES = (".wav", ".flac", ".mp3", ".aif", ".aiff", ".aifc", ".au", ".nist")
_COPIES = ".review-audio"  # hidden, so that no command takes the copies for recordings
_COPY_RATE = 16000


def praat_script(places: Sequence[Place], folder: Path) -> str:
    """Return the script for places in TextGrids, which is to be saved in their output `folder`.

    Recordings that Praat cannot open, such as M4A, are copied into that folder as WAV.
    """
    outputs = {place.output.name: place.output for place in places}
    sounds = {name: _sound_for_praat(output, folder) for name, output in outputs.items()}
    return render("review.praat", places=places, sounds=sounds, described=described)


def _sound_for_praat(output: Output, folder: Path) -> str:
    """Return the path of the recording or of its copy, absolute or from the script's folder."""
    if output.audio.suffix.lower() in _PRAAT_SUFFIXES:
        return str(output.audio.absolute())
    name = f"{_COPIES}/{output.name}.wav"
    copy = folder / name
    # The page says what is wrong with a recording, and the script opens the TextGrid alone.
    with suppress(PhonekitError, FileNotFoundError):
        if not copy.exists() or copy.stat().st_mtime < output.audio.stat().st_mtime:
            with replacing(copy) as partial:
                write_audio(partial, AudioFile(output.audio, output.channel).at(_COPY_RATE))
    return name
