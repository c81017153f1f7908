"""Each speaker's vowels in the plane of F1 and F2, with front at the left and close at the top."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from phonekit import FloatArray
from phonekit.host import creating
from phonekit_app.report.style import figure_style, shortened, text_inches

Token = tuple[str, str, float, float]
"""A vowel's speaker, its quality, and its F1 and F2 in Hz."""

MOST_SPEAKERS = 48
_COLUMNS = 4
_PANEL_INCHES = (4.2, 3.6)
_FRAME_INCHES = 0.7  # of a panel's width and height, for its title and its axes' text
_STEPS = range(-24, 25, 4)  # how far a label may be moved, in points
_SHIFTS = sorted(itertools.product(_STEPS, _STEPS), key=lambda xy: math.hypot(*xy))
_FEWEST_FOR_ELLIPSE, _FEWEST_FOR_OUTLIERS = 4, 5  # tokens of a vowel
_FEW_DOTS = 60
_MOST_DOTS = 3000  # in a panel: more only hide the labels, and swell a vector file


def write_vowel_spaces(tokens: Sequence[Token], path: Path) -> list[str]:
    """Write the figure as PNG, SVG or PDF, by the suffix of `path`. Return notes for the user."""
    if not tokens:
        return [f"{path} is not drawn, since no vowel has formants."]
    with figure_style(), creating(path) as draft:
        vowel_spaces(tokens).savefig(draft, format=path.suffix[1:].lower(), dpi=150)
    speakers = len({token[0] for token in tokens})
    cut = f"{path} shows the first {MOST_SPEAKERS} of {speakers:,} speakers."
    return [cut] if speakers > MOST_SPEAKERS else []


def vowel_spaces(tokens: Sequence[Token]) -> Figure:
    """Return a panel for each speaker, with each vowel's tokens, its mean and its spread.

    All panels have the same axes, so that speakers can be compared.
    """
    grouped: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for speaker, phone, f1, f2 in tokens:
        grouped[speaker][phone].append((f2, f1))
    speakers = {
        speaker: {phone: np.array(points) for phone, points in grouped[speaker].items()}
        for speaker in list(grouped)[:MOST_SPEAKERS]
    }
    columns = 2 if len(speakers) == 4 else min(len(speakers), _COLUMNS)
    rows = math.ceil(len(speakers) / columns)
    panel = np.array(_PANEL_INCHES) * (1.5 if len(speakers) == 1 else 1)
    figure = Figure(figsize=tuple(panel * (columns, rows)), layout="constrained")
    palette = [*matplotlib.color_sequences["tab10"], *matplotlib.color_sequences["Dark2"]]
    phones = sorted({token[1] for token in tokens})
    colours = {phone: palette[index % len(palette)] for index, phone in enumerate(phones)}
    low, high = _limits([points for vowels in speakers.values() for points in vowels.values()])
    for number, (speaker, vowels) in enumerate(speakers.items(), 1):
        axes = figure.add_subplot(rows, columns, number, xlabel="F2 (Hz)", ylabel="F1 (Hz)")
        axes.set(xlim=(high[0], low[0]), ylim=(high[1], low[1]))
        axes.set_title(shortened(speaker), loc="left", weight="bold")
        axes.locator_params(nbins=6)
        axes.grid(alpha=0.5)
        _draw_tokens(axes, vowels, colours)
        _draw_labels(axes, vowels, colours, -72 * (panel - _FRAME_INCHES) / (high - low))
    return figure


def _without_outliers(points: FloatArray) -> FloatArray:
    """Return the tokens within three robust deviations of the median: (tokens, 2) -> (fewer, 2)."""
    distances = np.abs(points - np.median(points, axis=0))
    near = (distances <= 3 * 1.4826 * np.median(distances, axis=0)).all(axis=1)
    return points[near] if near.any() and len(points) >= _FEWEST_FOR_OUTLIERS else points


def _limits(vowels: Sequence[FloatArray]) -> tuple[FloatArray, FloatArray]:
    """Return the lowest and the highest (F2, F1) to show.

    A stray token must not shrink the rest, but no vowel with several tokens is left out.
    """
    means = [_without_outliers(points).mean(axis=0) for points in vowels if len(points) > 1]
    most = np.percentile(np.concatenate(vowels), [1, 99], axis=0, method="nearest")
    span = np.vstack([most, *means])
    margin = 0.08 * np.ptp(span, axis=0) + 30
    return span.min(axis=0) - margin, span.max(axis=0) + margin


def _draw_tokens(axes: Axes, vowels: Mapping[str, FloatArray], colours: Mapping[str, Any]) -> None:
    """Draw a dot for each token, and an ellipse of one standard deviation for each vowel."""
    count = sum(map(len, vowels.values()))
    size, opacity = (20, 0.6) if count <= _FEW_DOTS else (9, 0.35)
    for phone, points in vowels.items():
        colour, typical = colours[phone], _without_outliers(points)
        dots = points[:: math.ceil(count / _MOST_DOTS)]
        axes.scatter(dots[:, 0], dots[:, 1], s=size, color=colour, alpha=opacity, linewidths=0)
        if len(typical) >= _FEWEST_FOR_ELLIPSE:
            variances, directions = np.linalg.eigh(np.cov(typical.T))
            width, height = 2 * np.sqrt(np.maximum(variances, 0))
            angle = math.degrees(math.atan2(directions[1, 0], directions[0, 0]))
            style = {"facecolor": (colour, 0.1), "edgecolor": (colour, 0.7), "linewidth": 0.8}
            centre = tuple(typical.mean(axis=0))
            axes.add_artist(Ellipse(centre, width, height, angle=angle, **style))


def _draw_labels(
    axes: Axes, vowels: Mapping[str, FloatArray], colours: Mapping[str, Any], scale: FloatArray
) -> None:
    """Write each vowel at its mean or, if that would hide a commoner one, nearby with a line to it.

    `scale` is about how many points there are to a Hz of F2 and of F1.
    """
    boxes: list[Bbox] = []
    for phone in sorted(vowels, key=lambda phone: -len(vowels[phone])):
        text, mean = shortened(phone, 12), _without_outliers(vowels[phone]).mean(axis=0)
        half = np.array([48 * text_inches([text]) + 1, 6])  # of the large bold text, in points
        box = Bbox([mean * scale - half, mean * scale + half])
        free = (shift for shift in _SHIFTS if not box.translated(*shift).count_overlaps(boxes))
        shift = next(free, (0, 0))
        boxes.append(box.translated(*shift))
        line = {"arrowstyle": "-", "color": colours[phone], "shrinkA": 0, "shrinkB": 0}
        axes.annotate(
            text,
            tuple(mean),
            shift,
            textcoords="offset points",
            arrowprops=line if any(shift) else None,
            color=colours[phone],
            size="large",
            weight="bold",
            ha="center",
            va="center",
            path_effects=[withStroke(linewidth=3, foreground="white")],
        )
