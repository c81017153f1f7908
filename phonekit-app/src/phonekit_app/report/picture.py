"""An utterance as a figure: waveform, spectrogram and tiers."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from phonekit import FloatArray
from phonekit.host import creating
from phonekit_app.report.style import INK, MARK_COLOURS, figure_style, shortened, text_inches
from phonekit_app.report.view import Lane, View

_WAVE, _SPECTROGRAM, _LANE = 0.7, 1.6, 0.32  # heights, in inches
_INCHES_PER_SECOND, _FONT_SIZE = 4.0, 9.0
_MARKERS = {"hits": "o", "misses": "v", "insertions": "X"}
_MOST_LABELS = 600  # more cannot be read, and take long to draw


def write_picture(view: View, path: Path, *, title: str = "", dpi: int = 150) -> None:
    """Write the picture as PNG, SVG or PDF, by the suffix of `path`."""
    with figure_style(), creating(path) as partial:
        picture(view, title=title).savefig(partial, format=path.suffix[1:].lower(), dpi=dpi)


def picture(view: View, *, title: str = "") -> Figure:
    """Return the figure: the waveform, the spectrogram, and a lane for each tier."""
    heights = [_WAVE, _SPECTROGRAM, *[_LANE] * len(view.lanes)]
    width = float(np.clip((view.end - view.start) * _INCHES_PER_SECOND, 6, 40))
    touching = ConstrainedLayoutEngine(h_pad=0, w_pad=0.1, hspace=0, rect=(0, 0.02, 1, 0.96))
    figure = Figure(figsize=(width + 1, sum(heights) + 0.8), layout=touching)
    wave, spectrum, *lanes = figure.subplots(len(heights), height_ratios=heights, sharex=True)
    _draw_signal(wave, spectrum, view)
    for axes, lane in zip(lanes, view.lanes, strict=True):
        _draw_lane(axes, lane, view, width / (view.end - view.start))
    for axes in figure.axes[:-1]:
        axes.tick_params(bottom=False)
    figure.axes[-1].set(xlabel="time (s)", xlim=(view.start, view.end))
    wave.set_title(shortened(title, 60), loc="left", size="medium", weight="bold")
    if view.marks:
        _draw_marks(wave, spectrum, view)
    for axes in (wave, spectrum):
        _rule(axes, view.boundaries, color="C0", linewidth=0.6)
    return figure


def _draw_signal(wave: Axes, spectrum: Axes, view: View) -> None:
    low, high = view.envelope
    times = np.linspace(view.start, view.end, len(low))
    wave.fill_between(times, low, high, color=INK, linewidth=0.3)
    wave.set(yticks=[], ylim=(-1.1, 1.1))
    wave.spines[:].set_visible(False)
    extent = (view.start, view.end, 0, view.audio.rate / 2000)
    spectrum.imshow(
        view.spectrogram, "Greys", vmin=0, vmax=1, origin="lower", aspect="auto", extent=extent
    )
    spectrum.set(ylabel="kHz", yticks=np.linspace(0, extent[-1], 5)[1:-1])


def _draw_lane(axes: Axes, lane: Lane, view: View, inches_per_second: float) -> None:
    axes.set(yticks=[], ylim=(0, 1), facecolor="none")
    axes.set_ylabel(shortened(lane.name, 20), rotation=0, ha="right", va="center")
    starts = np.maximum(lane.starts, view.start)
    widths = np.minimum(lane.ends, view.end) - starts
    wrong = list(zip(starts[lane.wrong], widths[lane.wrong], strict=True))
    axes.broken_barh(wrong, (0, 1), facecolor="#fbe0cc")
    _rule(axes, np.union1d(lane.starts, lane.ends), color="C0", linewidth=0.8)
    if len(lane.labels) > _MOST_LABELS:
        return
    style: dict[str, Any] = {"ha": "center", "va": "center", "clip_on": True, "in_layout": False}
    if lane.points:
        style["bbox"] = {"facecolor": "white", "linewidth": 0, "pad": 1}
    for start, width, label in zip(starts, widths, lane.labels, strict=True):
        if text := shortened(label, 80):
            fit = 1 if lane.points else width * inches_per_second / (text_inches([text]) + 0.02)
            size = _FONT_SIZE * float(np.clip(fit, 0.65, 1))
            turn = 90 if fit < 0.6 and 1 < len(text) <= 4 else 0
            axes.text(start + width / 2, 0.5, text, size=size, rotation=turn, **style)


def _draw_marks(wave: Axes, spectrum: Axes, view: View) -> None:
    for name, times in view.marks.items():
        colour = MARK_COLOURS[name]
        dashes = "-" if name == "hits" else "--"
        for axes in (wave, spectrum):
            _rule(axes, times, color=colour, linewidth=0.7, linestyle=dashes)
        tops = np.full(len(times), 1.1)
        label = f"{name} ({len(times)})"
        wave.plot(times, tops, _MARKERS[name], color=colour, clip_on=False, label=label)
    wave.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, handletextpad=0)


def _rule(axes: Axes, times: FloatArray, **style: Any) -> None:
    """Draw a line over the axes' whole height at each time."""
    axes.vlines(times, 0, 1, transform=axes.get_xaxis_transform(), **style)
