"""The hooks. Each only registers: it returns a mapping from names to what they stand for.

A class is given as itself or as `"module:Class"`, which is imported on first use.
"""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("phonekit")
"""Marks a function as the declaration of a new hook. See `phonekit_hooks`."""
hookimpl = pluggy.HookimplMarker("phonekit")
"""Marks a plugin's function, such as `phonekit_features`, as one that registers names."""

Classes = Mapping[str, str | type]
"""What a hook of components returns: for each name a class, or `"module:Class"`."""
Hook = Callable[[], Mapping[str, Any]]


@hookspec
def phonekit_features() -> Classes:
    """Subclasses of `SignalStep`, `FrontEnd` or `Transform`."""


@hookspec
def phonekit_classifiers() -> Classes:
    """Subclasses of `Classifier`, or any scikit-learn classifiers."""


@hookspec
def phonekit_segmenters() -> Classes:
    """Subclasses of `Segmenter`."""


@hookspec
def phonekit_metrics() -> Classes:
    """Subclasses of `ItemMetric` or `TierMetric`."""


@hookspec
def phonekit_items() -> Classes:
    """Subclasses of `Items`."""


@hookspec
def phonekit_corpus_steps() -> Classes:
    """Subclasses of `CorpusStep`."""


@hookspec
def phonekit_baselines() -> Classes:
    """Subclasses of `ItemBaseline` or `TierBaseline`."""


@hookspec
def phonekit_formats() -> Classes:
    """Subclasses of `LabelFormat`."""


@hookspec
def phonekit_figures() -> Classes:
    """Subclasses of `ReportFigure`."""


@hookspec
def phonekit_recipes() -> Mapping[str, Path]:
    """Recipe and model files that can be given by name."""


@hookspec
def phonekit_label_maps() -> Mapping[str, Path]:
    """YAML files that map labels to labels, or to `null` to drop them."""


@hookspec
def phonekit_subsets() -> Mapping[str, Path]:
    """YAML files that name a standard part of a corpus, for a recipe's `split`."""


@hookspec
def phonekit_defaults() -> Mapping[str, Any]:
    """What plays each role, such as "item metrics", when the user names nothing."""


@hookspec
def phonekit_hooks() -> Mapping[str, Hook]:
    """New hooks: for each new kind, a function like those above, marked with `hookspec`."""


HOOKS: Mapping[str, Hook] = {
    "feature": phonekit_features,
    "classifier": phonekit_classifiers,
    "segmenter": phonekit_segmenters,
    "metric": phonekit_metrics,
    "items": phonekit_items,
    "corpus-step": phonekit_corpus_steps,
    "baseline": phonekit_baselines,
    "format": phonekit_formats,
    "figure": phonekit_figures,
    "recipe": phonekit_recipes,
    "label-map": phonekit_label_maps,
    "subset": phonekit_subsets,
    "default": phonekit_defaults,
    "hook": phonekit_hooks,
}
"""Core's hooks, by the kind of thing that each registers."""
