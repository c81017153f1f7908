"""`phonekit measure`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from phonekit import FrontEnd, PhonekitError, Problem, build, counted, parallel, suggest
from phonekit.host import creating
from phonekit_app.commands import options
from phonekit_app.commands.new_file import PICTURE_SUFFIXES, check_new_file
from phonekit_app.commands.outcome import Outcome
from phonekit_app.commands.signature import Usage, command
from phonekit_app.corpus.overrides import applied
from phonekit_app.formats.csv_file import csv_text
from phonekit_app.measures.acoustics import Meter, suited_formants
from phonekit_app.measures.intervals import Row, interval_rows, vowel_tokens, with_lobanov
from phonekit_app.measures.rates import rate_rows, speaker_rows
from phonekit_app.measures.speaker_tiers import SpeakerTier, find_speaker_tiers
from phonekit_features import Formants, Intensity, Pitch

_MOST_POINTS = 101


@command
def measure(
    paths: Annotated[
        Sequence[Path], Usage("PATH"), "A folder of outputs, or any label files or their folders."
    ],
    *,
    out: Annotated[Path, Usage("FILE.csv"), "The new table."],
    audio: Annotated[
        Path | None, Usage("DIR"), "The recordings, if they are not beside their labels."
    ] = None,
    tier: Annotated[
        str | None, Usage("TIER"), "A tier's name or number. By default each speaker's phones."
    ] = None,
    vowels: Annotated[bool, "Keep only the vowels, and add Lobanov's normalised formants."] = False,
    plot: Annotated[
        Path | None, Usage("FILE"), "Draw each speaker's vowel space in a new .png, .svg or .pdf."
    ] = None,
    at: Annotated[
        str | None, Usage("PERCENTS"), "More points of each interval to measure, as 20,50,80."
    ] = None,
    feature: Annotated[
        Sequence[str], Usage("NAME"), "A front end whose mean and deviation to add."
    ] = (),
    speaker: Annotated[
        str | None, Usage("NAME"), "Who speaks where no folder, table or tier says."
    ] = None,
    overrides: options.Overrides = (),
    channel: options.Channel = None,
    jobs: options.Jobs = None,
    progress: options.Progress = False,
) -> Outcome[list[Row]]:
    """Write a table of each interval's duration, pitch, intensity and formants.

    Two more tables beside it have the speech rate and pauses of each recording and speaker.

    >>> row = phonekit_app.measure("mine", out="vowels.csv", vowels=True).value[0]
    >>> 200 < row["f1"] < row["f2"] < row["f3"]
    True
    """
    files = [out, *(out.with_name(f"{out.stem}-{x}.csv") for x in ("recordings", "speakers"))]
    for file in files:
        check_new_file(file, "--out", [".csv"])
    if plot is not None:
        check_new_file(plot, "--plot", PICTURE_SUFFIXES)
    settings = applied(overrides, {})
    meter = _meter(settings, feature, _percents(at))
    failed: list[Problem] = []
    with parallel.running(jobs=jobs, progress=progress):
        speech, notes = find_speaker_tiers(
            paths, failed, audio=audio, tier=tier, speaker=speaker, channel=channel
        )
        formants = _formants(speech, meter.formants, settings.get("formants", {}))
        speech, rows = _measured(speech, meter, formants, failed, vowels=vowels)
    if not rows:
        what = "vowels in IPA, ARPAbet or X-SAMPA" if vowels else "labelled intervals"
        reasons = [str(problem) for problem in failed[:3]]
        raise PhonekitError("\n".join(reasons) or f"The tiers have no {what}. See --tier.")

    if flagged := sum(row["flag"] is not None for row in rows):
        notes.append(
            f"The text may not fit the audio in {counted(flagged, 'row')}, which the column 'flag' "
            "marks. They are in the plot and the normalisation too. See 'phonekit review'."
        )
    recordings = rate_rows(speech)
    tables = [with_lobanov(rows) if vowels else rows, recordings]
    tables.append(speaker_rows(recordings, {name: vars(each) for name, each in formants.items()}))
    for file, table in zip(files, tables, strict=True):
        with creating(file) as draft:
            content = csv_text(list(table[0]), (row.values() for row in table))
            draft.write_bytes(content.encode(errors="backslashreplace"))
    if plot is not None:
        from phonekit_app.report.vowel_space import write_vowel_spaces

        notes += write_vowel_spaces(vowel_tokens(rows), plot)
    wrote = f"Wrote {counted(len(rows), 'row')} of {counted(len(tables[2]), 'speaker')} to {out}"
    output = [f"{wrote}, and rates and pauses to {files[1].name} and {files[2].name}"]
    output += [f"Wrote {plot}"] if plot and plot.exists() else []
    return Outcome(tables[0], output=output, notes=notes, failed=failed)


def _percents(at: str | None) -> tuple[float, ...]:
    """Return the percentages in the text of `--at`, in ascending order."""
    try:
        percents = sorted({float(x) for x in (at or "").replace("%", "").replace(",", " ").split()})
    except ValueError:
        percents = [np.nan]
    fractions = any(0 < x < 1 for x in percents) and max(percents) <= 1
    if fractions or len(percents) > _MOST_POINTS or not all(0 <= x <= 100 for x in percents):
        raise PhonekitError(
            f"--at takes up to {_MOST_POINTS} percentages from 0 to 100, as in --at 20,50,80."
        )
    return tuple(percents)


def _meter(
    settings: Mapping[str, Any], others: Sequence[str], percents: tuple[float, ...]
) -> Meter:
    """Return what to measure, from the values of `--set`, `--feature` and `--at`."""
    names = ["pitch", "formants", "intensity", *others]
    if strays := sorted(settings.keys() - set(names)):
        raise PhonekitError(
            f"--set takes a feature's setting, as in pitch.floor_hz=50, and '{strays[0]}' is not "
            f"among the measured features. {suggest(strays[0], names)}"
        )
    recipes = {name: {name: settings.get(name)} for name in names}
    return Meter(
        build(Pitch, recipes["pitch"]),
        build(Formants, recipes["formants"]),
        build(Intensity, recipes["intensity"]),
        {name: build(FrontEnd, recipes[name]) for name in others},
        percents,
    )


def _formants(
    speech: Sequence[SpeakerTier], formants: Formants, fixed: Mapping[str, Any]
) -> dict[str, Formants]:
    """Return the formant settings for each speaker. Those that the user gave are kept."""
    by_speaker = defaultdict(list)
    for each in speech:
        by_speaker[each.speaker].append(each)
    suited = parallel.map(
        partial(suited_formants, formants, fixed),
        list(by_speaker.values()),
        seconds=[10.0] * len(by_speaker),
        title="Choosing formant ceilings",
    )
    return dict(zip(by_speaker, suited, strict=True))


def _measured(
    speech: Sequence[SpeakerTier],
    meter: Meter,
    formants: Mapping[str, Formants],
    failed: list[Problem],
    *,
    vowels: bool,
) -> tuple[list[SpeakerTier], list[Row]]:
    """Return the speech that could be measured, and its rows. Failures join `failed`."""
    jobs = [(each, meter.with_formants(formants[each.speaker]), vowels) for each in speech]
    seconds = [each.tier.end for each in speech]
    results = dict(parallel.attempt(_rows, jobs, seconds=seconds, title="Measuring"))
    done, rows = [], []
    for index, each in enumerate(speech):
        if isinstance(result := results[index], PhonekitError):
            failed.append(Problem(str(each.audio), str(result)))
        else:
            done.append(each)
            rows += result
    return done, rows


def _rows(job: tuple[SpeakerTier, Meter, bool]) -> list[Row]:
    speech, meter, vowels = job
    return interval_rows(speech, meter, vowels=vowels)
