"""`phonekit plot`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from annotated_types import Ge, Le

from phonekit import PhonekitError, Tier, TierMetric, build
from phonekit.host import registry
from phonekit_app.commands import options
from phonekit_app.commands.new_file import PICTURE_SUFFIXES, check_new_file
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.corpus.discovery import find_recordings
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.labels import read_labels, select_tier
from phonekit_app.formats.registered import label_suffixes
from phonekit_app.report.view import view_of, wrong_labels

_DEFAULT_SECONDS = 10.0


@command
def plot(
    path: Annotated[Path, Usage("AUDIO"), "A recording."],
    labels: Annotated[
        Sequence[Path], Usage("LABELS"), "Label files. By default those beside it."
    ] = (),
    *,
    out: Annotated[Path, Usage("FILE"), "A new .png, .svg or .pdf file."],
    tier: Annotated[
        Sequence[str], Usage("TIER"), "A tier to show, by name or number. By default all."
    ] = (),
    compare: Annotated[bool, "Mark the last tier's errors against the first."] = False,
    start: Annotated[float, Ge(0), "Where to begin, in seconds."] = 0.0,
    end: Annotated[float | None, Ge(0), "Where to stop. By default after 10 s."] = None,
    dpi: Annotated[int, Ge(30), Le(600), "Pixels per inch."] = 150,
    channel: options.Channel = None,
) -> Outcome[Path]:
    """Draw a recording's waveform, spectrogram and tiers.

    >>> phonekit_app.plot("a.wav", out="a.png", tier="phones").output
    ['Wrote a.png']
    """
    from phonekit_app.report.picture import write_picture

    check_new_file(out, "--out", PICTURE_SUFFIXES)
    if path.name.lower().endswith(tuple(label_suffixes())):
        raise PhonekitError(f"{path} holds labels. Name its recording first, and then this file.")
    audio = AudioFile(path, channel)
    stop = min(start + _DEFAULT_SECONDS if end is None else end, audio.duration)
    if not start < stop:
        raise PhonekitError(
            f"{path} lasts {audio.duration:g} s. Give a --start before that and before --end."
        )
    files = [(file, read_labels(file, audio=audio)) for file in labels]
    files = files or [(path, read_tiers(find_recordings([path])[0], audio))]
    tiers = [each for name in tier for each in _in_each_file(files, name)]
    tiers = tiers or [each for _, own in files for each in own]
    marks, wrong = None, None
    if compare:
        if len(tiers) < 2:
            raise PhonekitError("--compare needs two tiers: the reference, then the predicted.")
        metric = build(TierMetric, registry().default("tier metrics")[0])
        marks, wrong = metric.marks(tiers[0], tiers[-1]), wrong_labels(tiers[0], tiers[-1])
    view = view_of(audio, tiers, start, stop, marks=marks, wrong=wrong)
    write_picture(view, out, title=path.name, dpi=dpi)
    cut = f"Drew {start:g} to {stop:g} s of {audio.duration:.1f} s. See --start and --end."
    notes = [cut] if end is None and stop < audio.duration else []
    if not tiers:
        notes.append("No timed labels are beside the recording. Name a label file after it.")
    return Outcome(out, output=[f"Wrote {out}"], notes=notes)


def _in_each_file(files: Sequence[tuple[Path, list[Tier]]], name: str) -> list[Tier]:
    """Return the tier of that name from every file that has one."""
    found, refusals = [], []
    for file, tiers in files:
        try:
            found.append(select_tier(tiers, name, file=file))
        except PhonekitError as error:
            refusals.append(str(error))
    if not found:
        raise PhonekitError("\n".join(refusals))
    return found
