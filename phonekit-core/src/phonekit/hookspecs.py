"""The hooks. Each only registers: it returns a mapping from names to what they stand for.

A class is given as itself or as `"module:Class"`, which is imported on first use.
"""

# mypy: disable-error-code="empty-body"

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("phonekit")
hookimpl = pluggy.HookimplMarker("phonekit")

Classes = Mapping[str, str | type]


class Hooks:
    @hookspec
    def phonekit_features(self) -> Classes:
        """Subclasses of `SignalStep`, `FrontEnd` or `Transform`."""

    @hookspec
    def phonekit_classifiers(self) -> Classes:
        """Subclasses of `Classifier`, or any scikit-learn classifiers."""

    @hookspec
    def phonekit_segmenters(self) -> Classes:
        """Subclasses of `Segmenter`."""

    @hookspec
    def phonekit_metrics(self) -> Classes:
        """Subclasses of `ItemMetric` or `TierMetric`."""

    @hookspec
    def phonekit_items(self) -> Classes:
        """Subclasses of `Items`."""

    @hookspec
    def phonekit_corpus_steps(self) -> Classes:
        """Subclasses of `CorpusStep`."""

    @hookspec
    def phonekit_baselines(self) -> Classes:
        """Subclasses of `ItemBaseline` or `TierBaseline`."""

    @hookspec
    def phonekit_formats(self) -> Classes:
        """Subclasses of `LabelFormat`."""

    @hookspec
    def phonekit_figures(self) -> Classes:
        """Subclasses of `ReportFigure`."""

    @hookspec
    def phonekit_recipes(self) -> Mapping[str, Path]:
        """Recipe and model files that can be given by name."""

    @hookspec
    def phonekit_label_maps(self) -> Mapping[str, Path]:
        """YAML files that map labels to labels, or to `null` to drop them."""

    @hookspec
    def phonekit_subsets(self) -> Mapping[str, Path]:
        """YAML files that name a standard part of a corpus, for a recipe's `split`."""

    @hookspec
    def phonekit_defaults(self) -> Mapping[str, Any]:
        """What a command or recipe uses when the user names nothing, by role."""
