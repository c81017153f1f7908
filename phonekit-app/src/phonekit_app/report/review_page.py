"""review.html: the recordings of an output folder by fit, and its worst places to see and hear."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from phonekit import Audio, Flag, PhonekitError, Problem, Tier, counted
from phonekit_app.formats.audio import AudioFile
from phonekit_app.formats.output_folder import Output, Suspect
from phonekit_app.report.jinja import render
from phonekit_app.report.places import Place, fit_or_confidence, is_corrected
from phonekit_app.report.view import View, view_of
from phonekit_segmenters.alignment import FLAGS

MOST_PLACES = 100
"""The most places in a page. Each adds up to 0.6 MB."""
_BINS = 20
_LENGTH_TOLERANCE = 0.1  # seconds


def review_page(
    name: str,
    ranked: Sequence[Output],
    flags: Sequence[list[Suspect]],
    places: Sequence[Place],
    *,
    script: str | None,
) -> tuple[str, list[Problem]]:
    """Return the page, and a problem for each recording that is shown without its sound.

    Args:
        name: The folder's.
        ranked: Its outputs, the worst first.
        flags: The open flags of each.
        places: Those to show.
        script: The name of the Praat script beside the page, if there is one.
    """
    flags_of = {output.name: own for output, own in zip(ranked, flags, strict=True)}
    shown, problems = [], {}
    outputs = {place.output.name: place.output for place in places[:MOST_PLACES]}
    tiers_of = {file: output.tiers() for file, output in outputs.items()}
    for place in places[:MOST_PLACES]:
        view, fault = _view(place, tiers_of[place.output.name], flags_of[place.output.name])
        shown.append({"place": place, "view": view, "fault": fault})
        if fault:
            problems[place.output.name] = Problem(str(place.output.audio), fault)
    numbered = reversed(list(enumerate(places[:MOST_PLACES], start=1)))
    first_place = {place.output.name: number for number, place in numbered}
    values = [value for value in map(fit_or_confidence, ranked) if value is not None]
    page = render(
        "review.html",
        name=name,
        script=script,
        measure="fit" if any(output.fit is not None for output in ranked) else "confidence",
        seconds=sum(output.duration for output in ranked),
        values=values,
        histogram=np.histogram(values, _BINS, (0, 1))[0].tolist(),
        flags_of=flags_of,
        kinds=Counter(flag.kind for own in flags for flag in own),
        recordings=[_row(each, flags_of[each.name], first_place.get(each.name)) for each in ranked],
        shown=shown,
        fit_or_confidence=fit_or_confidence,
        described=described,
        counted=counted,
    )
    return page, list(problems.values())


def described(suspect: Suspect) -> str:
    """Return what is suspect, as a phrase."""
    if suspect.kind:
        return FLAGS.get(suspect.kind, suspect.kind)
    return "not flagged, but among the least sure" + ("" if suspect.text else " boundaries")


def _row(output: Output, flags: list[Suspect], place: int | None) -> list[Any]:
    """Return a line of the table of recordings, in the order in which review.js reads it."""
    corrected = is_corrected(output)
    worst = flags[0] if flags else None if corrected else output.weakest
    return [
        output.name,
        fit_or_confidence(output),
        round(output.duration, 1),
        len(flags),
        list(dict.fromkeys(flag.kind for flag in flags)),
        worst and round(worst.start, 2),
        worst and worst.text,
        corrected,
        place,
    ]


def _view(place: Place, tiers: list[Tier], flags: list[Suspect]) -> tuple[View, str]:
    """Return the view of a place, and why it has no sound if it has none."""
    output, suspect, start, end = place
    # Another speaker's tiers are shown only where that speaker talks.
    own = f"{suspect.speaker} - " if suspect.speaker else ""
    tiers = [
        tier
        for tier in sorted(tiers, key=lambda tier: not tier.name.startswith(own))
        if tier.name.startswith(own) or any(tier.excerpt(start, end).labels)
    ]
    others = [flag for flag in flags if flag != suspect and flag.speaker == suspect.speaker]
    marked = [Flag(s.start, s.end, s.kind or "least sure", s.text) for s in (suspect, *others)]
    try:
        audio = AudioFile(output.audio, output.channel_of(suspect.speaker))
        if abs(audio.duration - output.duration) > _LENGTH_TOLERANCE:
            raise PhonekitError(
                f"It lasts {audio.duration:.1f} s, and lasted {output.duration:.1f} s when it was "
                "labelled. Label it again."
            )
        return view_of(audio, tiers, start, end, flags=marked), ""
    except PhonekitError as error:
        return view_of(Audio(np.zeros(1), 8000), tiers, start, end, flags=marked), str(error)
