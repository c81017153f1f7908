"""An utterance as a figure: waveform, spectrogram and tiers."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phonekit import FloatArray
from phonekit.host import replacing
from phonekit_app.report import canvas
from phonekit_app.report.view import Lane, View

_WAVE, _SPECTROGRAM, _LANE = 0.7, 1.6, 0.32  # heights, in inches
_INCHES_PER_SECOND = 4.0
_MARKERS = {"hits": "o", "misses": "v", "insertions": "X"}
_MOST_LABELS = 600  # more cannot be read, and take long to draw


def write_picture(view: View, path: Path, *, title: str = "", dpi: int = 150) -> None:
    """PNG, SVG or PDF, by the suffix."""
    with canvas.styled(), replacing(path) as partial:
        picture(view, title=title).savefig(partial, format=path.suffix[1:].lower(), dpi=dpi)


def picture(view: View, *, title: str = "") -> Figure:
    names = [canvas.shortened(lane.name, 20) for lane in view.lanes]
    heights = [_WAVE, _SPECTROGRAM, *[_LANE] * len(names)]
    left, bottom = max(canvas.inches(names) + 0.2, 0.55), 0.45
    top = 0.35 if title or view.marks else 0.1
    inner = float(np.clip((view.end - view.start) * _INCHES_PER_SECOND, 6, 40))
    width, height = left + inner + 0.2, sum(heights) + top + bottom
    figure = Figure(figsize=(width, height))
    margins = {"left": left / width, "right": (left + inner) / width, "hspace": 0}
    margins |= {"bottom": bottom / height, "top": 1 - top / height}
    wave, spectrum, *lanes = figure.subplots(
        len(heights), height_ratios=heights, gridspec_kw=margins
    )
    _draw_signal(wave, spectrum, view)
    for axes, lane, name in zip(lanes, view.lanes, names, strict=True):
        axes.set(yticks=[], ylim=(0, 1))
        axes.set_ylabel(name, rotation=0, ha="right", va="center")
        _draw_lane(axes, lane, inner / (view.end - view.start))
    for axes in figure.axes:
        axes.set_xlim(view.start, view.end)
    for axes in figure.axes[:-1]:
        axes.set_xticks([])
    figure.axes[-1].set_xlabel("time (s)", labelpad=2)
    figure.text(
        left / width, 1 - 0.1 / height, canvas.shortened(title, 60), va="top", weight="bold"
    )
    if view.marks:
        _draw_marks(figure, wave, spectrum, view)
    elif view.lanes:
        edges = np.union1d(view.lanes[-1].starts, view.lanes[-1].ends)
        for axes in (wave, spectrum):
            _rule(axes, edges, color=canvas.COLOURS[0], linewidth=0.6)
    return figure


def _draw_signal(wave: Axes, spectrum: Axes, view: View) -> None:
    low, high = view.envelope
    times = np.linspace(view.start, view.end, len(low))
    wave.fill_between(times, low, high, color=canvas.INK, linewidth=0.3)
    wave.set(yticks=[], ylim=(-1.1, 1.1))
    wave.spines[:].set_visible(False)
    extent = (view.start, view.end, 0, view.audio.rate / 2000)
    spectrum.imshow(
        view.spectrogram, "Greys", vmin=0, vmax=1, origin="lower", aspect="auto", extent=extent
    )
    spectrum.set(ylabel="kHz", yticks=np.linspace(0, extent[-1], 5)[1:])


def _draw_lane(axes: Axes, lane: Lane, inches_per_second: float) -> None:
    widths = lane.ends - lane.starts
    wrong = list(zip(lane.starts[lane.wrong], widths[lane.wrong], strict=True))
    axes.broken_barh(wrong, (0, 1), facecolor="#fbe0cc")
    _rule(axes, np.union1d(lane.starts, lane.ends), color=canvas.COLOURS[0], linewidth=0.8)
    if len(lane.labels) > _MOST_LABELS:
        return
    backing = {"facecolor": "white", "linewidth": 0, "pad": 1} if lane.points else None
    for start, width, label in zip(lane.starts, widths, lane.labels, strict=True):
        if text := canvas.shortened(label, 80).strip():
            fit = 1 if lane.points else width * inches_per_second / (canvas.inches([text]) + 0.02)
            size = canvas.FONT_SIZE * float(np.clip(fit, 0.65, 1))
            turned = fit < 0.6 and 1 < len(text) <= 4
            axes.text(
                start + width / 2,
                0.5,
                text,
                size=size,
                ha="center",
                va="center" if turned else "center_baseline",
                rotation=90 if turned else 0,
                bbox=backing,
                clip_on=True,
            )


def _draw_marks(figure: Figure, wave: Axes, spectrum: Axes, view: View) -> None:
    handles = []
    for name, times in view.marks.items():
        colour = canvas.MARK_COLOURS[name]
        dashes = "-" if name == "hits" else "--"
        for axes in (wave, spectrum):
            _rule(axes, times, color=colour, linewidth=0.7, linestyle=dashes)
        tops = np.full(len(times), 1.1)
        handles += wave.plot(times, tops, _MARKERS[name], color=colour, clip_on=False)
    names = [f"{name} ({len(times)})" for name, times in view.marks.items()]
    figure.legend(handles, names, loc="upper right", ncols=3, borderaxespad=0.1, handletextpad=0)


def _rule(axes: Axes, times: FloatArray, **style: Any) -> None:
    """Lines over the whole height."""
    axes.vlines(times, 0, 1, transform=axes.get_xaxis_transform(), **style)
