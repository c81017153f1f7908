"""Each speaker's vowels in the plane of F1 and F2, with front at the left and close at the top."""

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

from phonekit import FloatArray
from phonekit.host import creating
from phonekit_app.report.style import figure_style, shortened

Token = tuple[str, str, float, float]
"""A vowel's speaker, its phone, and its F1 and F2 in Hz."""

MOST_SPEAKERS = 48
_COLUMNS = 4
_PANEL_INCHES = (4.2, 3.6)
_FEWEST_FOR_ELLIPSE = 4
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
    """Return a panel for each speaker, with each vowel's tokens, its mean and its spread."""
    speakers: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for speaker, phone, f1, f2 in tokens:
        speakers[speaker][phone].append((f2, f1))
    shown = list(speakers)[:MOST_SPEAKERS]
    columns = min(len(shown), _COLUMNS)
    rows = math.ceil(len(shown) / columns)
    scale = 1.5 if len(shown) == 1 else 1
    size = (scale * _PANEL_INCHES[0] * columns, scale * _PANEL_INCHES[1] * rows)
    figure = Figure(figsize=size, layout="constrained")
    palette = [*matplotlib.color_sequences["tab10"], *matplotlib.color_sequences["Dark2"]]
    phones = sorted({token[1] for token in tokens})
    colours = {phone: palette[index % len(palette)] for index, phone in enumerate(phones)}
    for number, speaker in enumerate(shown, 1):
        axes = figure.add_subplot(rows, columns, number)
        _draw(axes, {phone: np.array(x) for phone, x in speakers[speaker].items()}, colours)
        axes.set_title(shortened(speaker), loc="left", weight="bold")
    return figure


def _without_outliers(points: FloatArray) -> FloatArray:
    """Return the tokens within three robust deviations of the median: (tokens, 2) -> (fewer, 2)."""
    distances = np.abs(points - np.median(points, axis=0))
    near = (distances <= 3 * 1.4826 * np.median(distances, axis=0)).all(axis=1)
    return points[near] if near.any() else points


def _draw(axes: Axes, vowels: Mapping[str, FloatArray], colours: Mapping[str, Any]) -> None:
    everything = np.concatenate(list(vowels.values()))
    typical = {phone: _without_outliers(points) for phone, points in vowels.items()}
    halo = [withStroke(linewidth=3, foreground="white")]
    for phone, points in vowels.items():
        colour, mean = colours[phone], typical[phone].mean(axis=0)
        dots = points[:: math.ceil(len(everything) / _MOST_DOTS)]
        axes.scatter(dots[:, 0], dots[:, 1], s=9, color=colour, alpha=0.35, linewidths=0)
        if len(typical[phone]) >= _FEWEST_FOR_ELLIPSE:
            variances, directions = np.linalg.eigh(np.cov(typical[phone].T))
            width, height = 2 * np.sqrt(np.maximum(variances, 0))
            angle = math.degrees(math.atan2(directions[1, 0], directions[0, 0]))
            style = {"facecolor": (colour, 0.1), "edgecolor": (colour, 0.7), "linewidth": 0.8}
            axes.add_artist(Ellipse(tuple(mean), width, height, angle=angle, **style))
        axes.annotate(
            shortened(phone, 12),
            tuple(mean),
            color=colour,
            size="large",
            weight="bold",
            ha="center",
            va="center",
            path_effects=halo,
        )
    # A stray token must not shrink the rest, but no vowel with several is left out.
    means = [points.mean(axis=0) for points in typical.values() if len(points) > 1]
    span = np.vstack([np.percentile(everything, [1, 99], axis=0, method="nearest"), *means])
    margin = 0.1 * np.ptp(span, axis=0) + 30
    (left, bottom), (right, top) = span.max(axis=0) + margin, span.min(axis=0) - margin
    axes.set(xlim=(left, right), ylim=(bottom, top), xlabel="F2 (Hz)", ylabel="F1 (Hz)")
    axes.grid(alpha=0.5)
