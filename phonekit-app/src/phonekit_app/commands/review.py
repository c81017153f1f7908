"""`phonekit review`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from annotated_types import Ge, Le

from phonekit import PhonekitError, Problem, counted
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.formats.destination import check_writable, write_text
from phonekit_app.formats.output_folder import Output, read_outputs
from phonekit_app.report.places import open_flags, worst_first, worst_places

_PAGE, _SCRIPT = "review.html", "review.praat"
_OURS = b"Made by phonekit review."  # near the top of both


@command
def review(
    folder: Annotated[Path, Usage("DIR"), "An output folder of align, transcribe or segment."],
    *,
    top: Annotated[int, Ge(1), Le(2000), "How many places to show."] = 20,
    audio: Annotated[
        Path | None, Usage("DIR"), "The folder of the recordings, if they have been moved."
    ] = None,
) -> Outcome[Path]:
    """Write a page that shows and plays what to check, and a Praat script for correcting it.

    Returns the page, `review.html` in that folder. The script is `review.praat` beside it.

    >>> done = phonekit_app.segment("a.wav", out="to-review")
    >>> phonekit_app.review("to-review").value.name
    'review.html'
    """
    from phonekit_app.report.praat_script import praat_script
    from phonekit_app.report.review_page import MOST_PLACES, review_page

    page, script = folder / _PAGE, folder / _SCRIPT
    outputs = _outputs(folder, audio)
    check_writable(folder)
    for file in (page, script):
        if file.exists() and _OURS not in file.read_bytes()[:1000]:
            raise PhonekitError(f"{file} is not from phonekit, and is not replaced. Rename it.")
    ranked = worst_first(outputs)
    flags, damaged = [], []
    for output in ranked:
        try:
            flags.append(open_flags(output))
        except PhonekitError as error:
            flags.append([])
            damaged.append(Problem(str(output.file), str(error)))
    places = worst_places(ranked, flags, top)
    in_praat = [place for place in places if place.output.name.lower().endswith(".textgrid")]
    text, problems = review_page(
        folder.resolve().name, ranked, flags, places, script=_SCRIPT if in_praat else None
    )
    write_text(page, text)
    flagged = sum(1 for place in places if place.suspect.kind)
    lines = [
        f"Wrote {page}: {counted(len(ranked), 'recording')}, and "
        f"{counted(len(places), 'place')} to check ({flagged:,} flagged)."
    ]
    notes = []
    if in_praat:
        write_text(script, praat_script(in_praat, folder))
        lines.append(f"To correct them, open {script} in Praat and run it.")
    else:
        script.unlink(missing_ok=True)
    if len(in_praat) < len(places):
        notes.append("Only TextGrids can be corrected with the Praat script.")
    if len(places) > MOST_PLACES:
        notes.append(f"The page shows the first {MOST_PLACES} places.")
    if any(not place.output.audio.exists() for place in places):
        notes.append("If the recordings have been moved, give their folder with --audio.")
    return Outcome(page, output=lines, notes=notes, failed=damaged + problems)


def _outputs(folder: Path, audio: Path | None) -> list[Output]:
    """Return the folder's outputs, each with its recording in `audio` if that is given."""
    for each in (folder, audio or folder):
        if not each.is_dir():
            raise PhonekitError(f"{each} is not a folder.")
    if not (outputs := read_outputs(folder)):
        raise PhonekitError(
            f"{folder} holds no outputs of phonekit. Give the folder that was the --out of "
            "align, transcribe or segment."
        )
    if audio is None:
        return outputs
    return [replace(o, audio=(audio / o.name).with_name(o.audio.name)) for o in outputs]
