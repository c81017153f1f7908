"""The results of a run."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phonekit.data import FloatArray, Tier, Utterance
from phonekit.errors import Problem
from phonekit.plugins.registry import registry

if TYPE_CHECKING:
    from phonekit.kinds import Component


@dataclass
class Scores:
    """Named values with their 95% bootstrap intervals."""

    metrics: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    against_best: tuple[float, float, float] | None = field(default=None, kw_only=True)
    """The headline minus the best row's, with its paired interval: value, low, high."""
    samples: dict[str, FloatArray] = field(
        default_factory=dict, kw_only=True, compare=False, repr=False
    )
    """Each value on each bootstrap sample, for paired differences. It is not in results.json."""


@dataclass
class Row(Scores):
    """The scores of one system, named `variant`, or of its baseline."""

    variant: str
    conditions: dict[str, Scores] = field(default_factory=dict)
    """Its scores under each test condition, and on each of the recipe's groups."""
    development: dict[str, float] = field(default_factory=dict)
    """Its scores on the split's development part, if there is one."""
    published: dict[str, float] = field(default_factory=dict)
    sweep: dict[str, Any] = field(default_factory=dict)
    """Its point on the recipe's grid, by path."""
    details: dict[str, Any] = field(default_factory=dict)
    """The metrics' tables, such as a confusion matrix."""
    speakers: dict[str, float] = field(default_factory=dict)
    """The headline for each speaker."""
    summaries: list[dict[str, dict[str, Any]]] = field(default_factory=list)
    """For each fit, what its components say they fitted, by component name."""
    baseline_of: str | None = None
    """For a baseline, the variant that it stands beside."""
    speed: float | None = None
    """Seconds of audio for each second of one CPU, if the recipe is `timed`."""
    digests: dict[str, str] = field(default_factory=dict)
    """Hashes of the `speech` and `labels` that it was tested on, its `split` and its columns."""


@dataclass(frozen=True, eq=False)
class Prediction:
    """The output and the scores of the recipe's own system for one test utterance."""

    utterance: Utterance
    predicted: Tier | None
    """None where items are scattered frames, which make no tier."""
    metrics: dict[str, float]
    marks: dict[str, FloatArray] = field(default_factory=dict)
    """The times of `hits`, `misses` and `insertions`, if a metric gives them."""
    frames: Tier | None = None
    """Those scattered frames with their predicted labels."""

    @property
    def tier(self) -> Tier:
        """`predicted` or, where that is None, `frames`."""
        return next(tier for tier in (self.predicted, self.frames) if tier is not None)


@dataclass
class Results:
    """The scores of a run, with what they were measured on.

    >>> results = phonekit.run({"segmenter": "grid"}, corpus="mine")
    >>> 0 < results.rows[0].metrics[results.headline] < 1
    True
    """

    name: str
    description: str
    rows: list[Row]
    """The first is the recipe's own system."""
    baselines: list[Row]
    """One for each row, in the same order, if a plugin offers baselines."""
    headline: str
    """The metric by which rows are compared."""
    lower_is_better: list[str]
    protocol: str
    """The data, the split and the intervals, in a sentence or two."""
    corpus: dict[str, Any]
    """Its path, and its counts of `utterances`, `speakers` and `minutes`."""
    synthetic: bool = False
    """Whether the speech is the demo corpus's. Every output must then say so."""
    ranked: bool = False
    """Whether tables list the rows from best to worst."""
    winner: str | None = None
    """The sweep's row that was best on the development part."""
    notes: list[str] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    seed: int = 0
    versions: dict[str, str] = field(default_factory=dict)
    timings: dict[str, float] = field(default_factory=dict)

    # What follows is for figures and callers, and is not in results.json.
    predictions: list[Prediction] = field(default_factory=list, repr=False)
    system: "Component | None" = field(default=None, repr=False)
    """The recipe's own system as fitted in the first fold, which made `predictions[0]`."""
    recipe: dict[str, Any] = field(default_factory=dict, repr=False)
    """The recipe with every default filled in."""
    folder: Path | None = None

    def table(self, name: str) -> list[dict[str, Any]]:
        """Return a table as records, which `pandas.DataFrame` takes.

        | `name` | has a record for each |
        |---|---|
        | `rows` | system, baseline and condition, with scores and intervals |
        | `speakers` | system and speaker, with the headline score |
        | `utterances` | test utterance, with the first system's scores |
        | `items` | interval of the first system, with the reference's label at its middle |
        """
        return list(registry().provider("results table")(self, name))

    def _repr_html_(self) -> str:
        return str(registry().provider("results html")(self))
