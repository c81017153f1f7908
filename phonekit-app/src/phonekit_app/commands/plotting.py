"""From a recording's files to its picture."""

import logging
from collections.abc import Sequence
from pathlib import Path

from phonekit import PhonekitError, Tier, TierMetric, build
from phonekit.host import registry
from phonekit_app.corpus.discovery import find_recordings
from phonekit_app.corpus.tiers import read_tiers
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.labels import read_labels, select_tier
from phonekit_app.report.picture import write_picture
from phonekit_app.report.view import view_of, wrong_labels

log = logging.getLogger("phonekit")

_SUFFIXES = (".png", ".svg", ".pdf")
_DEFAULT_SECONDS = 10.0


def plot_file(
    path: Path,
    labels: Sequence[Path],
    out: Path,
    *,
    wanted: Sequence[str],
    compare: bool,
    start: float,
    end: float | None,
    dpi: int,
    channel: int | None,
) -> None:
    """The arguments are those of `phonekit plot`."""
    if out.suffix.lower() not in _SUFFIXES:
        raise PhonekitError(f"{out}: give --out a name that ends in {', '.join(_SUFFIXES)}.")
    audio = AudioFile(path, channel)
    if out.exists() and any(out.samefile(each) for each in (path, *labels)):
        raise PhonekitError(f"{out} is an input, and is never replaced. Give another --out.")
    stop = min(start + _DEFAULT_SECONDS if end is None else end, audio.duration)
    if not start < stop:
        raise PhonekitError(
            f"{path} lasts {audio.duration:g} s. Give a --start before that and before --end."
        )
    files = [(file, read_labels(file, audio=audio)) for file in labels]
    files = files or [(path, read_tiers(find_recordings([path])[0], audio))]
    tiers = [tier for name in wanted for tier in _in_each_file(files, name)]
    tiers = tiers or [tier for _, own in files for tier in own]
    marks, wrong = None, None
    if compare:
        if len(tiers) < 2:
            raise PhonekitError("--compare needs two tiers: the reference, then the predicted.")
        metric = build(TierMetric, registry().default("tier metrics")[0])
        marks, wrong = metric.marks(tiers[0], tiers[-1]), wrong_labels(tiers[0], tiers[-1])
    view = view_of(audio, tiers, start, stop, marks=marks, wrong=wrong)
    write_picture(view, out, title=path.name, dpi=dpi)
    if end is None and stop < audio.duration:
        log.warning(
            "Drew %g to %g s of %.1f s. See --start and --end.", start, stop, audio.duration
        )


def _in_each_file(files: Sequence[tuple[Path, list[Tier]]], name: str) -> list[Tier]:
    """The tier of that name from every file that has one."""
    found, refusals = [], []
    for file, tiers in files:
        try:
            found.append(select_tier(tiers, name, file=file))
        except PhonekitError as error:
            refusals.append(str(error))
    if not found:
        raise PhonekitError("\n".join(refusals))
    return found
