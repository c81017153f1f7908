"""The pictures of the eye model: each phone's character, an utterance's, and the mask search."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from phonekit import Array, Chain, FloatArray, Utterance
from phonekit_classifiers.eye.envelopes import MEASURES
from phonekit_classifiers.eye.eye_model import Eye
from phonekit_classifiers.items.frames import holding_intervals

_WIDTH = 10.9  # inches: a whole row of a report
_MOST_BANDS, _MOST_CLASSES, _MOST_MASKS, _LONGEST_LABEL = 32, 120, 64, 12
_SHEET_COLUMNS, _ROW_COLUMNS, _ROW_FRAMES = 10, 30, 150
_SAMPLE_UTTERANCES, _SAMPLE_SECONDS, _SAMPLES_PER_CLASS = 40, 30.0, 15
_BLUE, _ORANGE, _GREY = "#0072b2", "#d55e00", "#7d8794"


class Cells:
    """A grid of small plots, one for each character. One pair of axes holds all, for speed."""

    def __init__(self, eye: Eye, count: int, *, columns: int, height: float) -> None:
        self.columns, lines = columns, -(-count // columns)
        self.lower = eye.means_ - eye.width * eye.deviations_
        self.upper = eye.means_ + eye.width * eye.deviations_
        self.figure = Figure(figsize=(_WIDTH, lines * height))
        self.axes = self.figure.add_axes((0.01, 0, 0.98, 1), xlim=(0, columns), ylim=(-lines, 0.05))
        self.axes.set_axis_off()

    def points(self, cells: Array, characters: FloatArray) -> FloatArray:
        """Return the characters' coordinates in their cells: (characters, bands, 2)."""
        least, most = self.lower.min(), self.upper.max()
        heights = np.clip((characters - least) / (most - least), 0, 1)
        x = (cells % self.columns)[:, None] + np.linspace(0.1, 0.9, characters.shape[1])
        y = 0.06 + 0.74 * heights - 1 - (cells // self.columns)[:, None]
        return np.stack([x, y], axis=-1)

    def lines(self, cells: Array, characters: FloatArray, colour: str, width: float) -> None:
        points = list(self.points(cells, characters))
        self.axes.add_collection(LineCollection(points, colors=colour, linewidths=width))

    def envelopes(self, cells: Array, classes: Array) -> None:
        lower, upper = (self.points(cells, edge[classes]) for edge in (self.lower, self.upper))
        outlines = list(np.hstack([lower, upper[:, ::-1]]))
        self.axes.add_collection(PolyCollection(outlines, facecolors=_BLUE, alpha=0.2))

    def name(self, cell: int, label: str) -> None:
        line, column = divmod(cell, self.columns)
        text = "".join(filter(str.isprintable, label))[:_LONGEST_LABEL] or "(empty)"
        self.axes.text(column + 0.1, -line - 0.2, text, weight="bold", parse_math=False)


def sheet(eye: Eye, samples: FloatArray, labels: Array) -> Figure:
    """Draw each class's mean character and envelope, over some of its samples."""
    classes = np.arange(min(len(eye.classes_), _MOST_CLASSES))
    cells = Cells(eye, len(classes), columns=_SHEET_COLUMNS, height=1.15)
    for index in classes.tolist():
        own = samples[labels == eye.classes_[index]]
        shown = own[:: -(-len(own) // _SAMPLES_PER_CLASS) or 1]
        cells.lines(np.full(len(shown), index), shown, _GREY, 0.25)
        cells.name(index, eye.classes_[index])
    cells.envelopes(classes, classes)
    cells.lines(classes, eye.means_[classes], _BLUE, 1.6)
    dots = cells.points(classes, eye.means_[classes])[:, eye.mask_].reshape(-1, 2)
    cells.axes.plot(*dots.T, "o", color=_BLUE, markersize=3.5)
    return cells.figure


def row_of_characters(eye: Eye, characters: FloatArray, labels: Array, starts: Array) -> Figure:
    """Draw frames in order, each on its phone's envelope. `starts` marks new phones."""
    order, own = np.arange(len(labels)), labels[:, None] == eye.classes_
    known, inside = own.any(axis=1), (eye.accepts(characters) & own).any(axis=1)
    cells = Cells(eye, len(labels), columns=_ROW_COLUMNS, height=0.8)
    cells.envelopes(order[known], own[known].argmax(axis=1))
    for kept, colour in (inside, _BLUE), (known & ~inside, _ORANGE), (~known, _GREY):
        cells.lines(order[kept], characters[kept], colour, 1.1)
    for cell in order[starts].tolist():
        cells.name(cell, labels[cell])
    line, column = np.divmod(order[starts], _ROW_COLUMNS)
    cells.axes.vlines(column, -line - 0.96, -line - 0.06, colors=_GREY, linewidths=0.5)
    return cells.figure


def mask_search(eye: Eye) -> Figure:
    """Draw what each mask achieved in training, above a square for each band that it leaves on."""
    bands = eye.masks_.shape[1]
    numbers = eye.masks_ @ 2 ** np.arange(bands)  # band 1 is the lowest bit
    order = np.argsort(numbers)
    chosen = (eye.masks_[order] == eye.mask_).all(axis=1).argmax()
    figure = Figure(figsize=(_WIDTH, 4), layout="constrained")
    axes, below = figure.subplots(2, sharex=True, height_ratios=(4, 1))
    axes.axvspan(chosen - 0.5, chosen + 0.5, color=_GREY, alpha=0.2, linewidth=0)
    axes.plot(eye.mask_scores_[order], "o", label=MEASURES)
    axes.set(ylim=(0, None), ylabel="mean over phones")
    axes.grid(axis="y")
    figure.legend(loc="outside upper center", ncols=len(MEASURES))
    cells = np.arange(len(order)), np.arange(1, bands + 1), eye.masks_[order].T
    below.pcolormesh(*cells, cmap="Greys", vmin=0, vmax=1.6, edgecolors="white")
    below.set(xticks=cells[0], xticklabels=numbers[order], yticks=[1, bands], ylabel="bands")
    return figure


def pictures(
    eye: Eye, features: Chain, utterances: Sequence[Utterance]
) -> Iterator[tuple[str, Figure]]:
    """Yield the title and the figure of each picture that suits this fitted eye model."""
    if len(eye.mask_) > _MOST_BANDS or not utterances:
        return
    read = [_labelled_frames(features, each) for each in utterances[:_SAMPLE_UTTERANCES]]
    samples, labels, _ = map(np.concatenate, zip(*read, strict=True))
    yield (
        "Each phone's character (from band 1 on the left: mean, envelope and samples; "
        "dots mark the mask's bands)",
        sheet(eye, samples, labels),
    )
    if len(read[0][0]):
        yield (
            f"An utterance as characters ({utterances[0].id}; blue lies inside its phone's "
            "envelope in the mask's bands, and orange does not)",
            row_of_characters(eye, *(part[:_ROW_FRAMES] for part in read[0])),
        )
    if 1 < len(eye.masks_) <= _MOST_MASKS:
        yield "The mask search (on the training frames; the chosen is shaded)", mask_search(eye)


def _labelled_frames(features: Chain, utterance: Utterance) -> Sequence[Array]:
    """Return an utterance's first frames, their labels, and which begin an interval."""
    frames = features(utterance.audio.excerpt(0.0, _SAMPLE_SECONDS))
    index = holding_intervals(utterance.tier, frames.grid)
    held = index[index >= 0]
    labels = np.array(utterance.tier.labels, dtype=str)[held]
    return frames.values[index >= 0], labels, np.diff(held, prepend=-1) > 0
