"""Results with known contents, for the tests of the report."""

from dataclasses import replace

import numpy as np

from phonekit import Audio, Tier, Utterance
from phonekit.evaluate.results import Prediction, Results, Row, Scores

AWKWARD = ["t͡ʃʰ", "سلام", "<b>", "$x$", "=1+1", r"$\oops$", "</script>", '"><img src=x>']


def scores(**metrics):
    return metrics, {name: (value - 0.01, value + 0.02) for name, value in metrics.items()}


def row(variant, f1=0.8, *, others=(), **fields):
    return Row(*scores(f1=f1, **dict(others)), variant, **fields)


def prediction(name, f1):
    """A quarter of a second for each label, of which the second is predicted wrong."""
    seconds = len(AWKWARD) / 4
    times = np.arange(round(16000 * seconds)) / 16000
    audio = Audio(0.01 * np.sin(2 * np.pi * 300 * (1 + times // 0.25) * times), 16000)
    reference = Tier.from_boundaries(np.arange(1, len(AWKWARD)) / 4, seconds, labels=AWKWARD)
    predicted = replace(reference, labels=(AWKWARD[0], "ħ", *AWKWARD[2:]))
    marks = {"hits": [0.25, 0.5, 0.75], "misses": [1.0, 1.25], "insertions": [1.1]}
    marks = {kind: np.array(times) for kind, times in marks.items()}
    return Prediction(Utterance(name, None, audio, reference), predicted, {"f1": f1}, marks)


def results(rows=None, **fields):
    rows = rows or [row("own")]
    baselines = [row("even-grid", 0.45, baseline_of=each.variant) for each in rows]
    usual = {"name": "trial", "description": "", "headline": "f1", "lower_is_better": []}
    usual |= {"protocol": "Two folds by speaker.", "corpus": {"utterances": 9}}
    return Results(rows=rows, baselines=baselines, **usual | fields)


def everything(labels=AWKWARD, points=3):
    """Results that every one of core's figures applies to, with awkward text wherever it fits."""
    random = np.random.default_rng(0)
    details = {
        "confusion": {"labels": labels, "counts": random.poisson(1, [len(labels)] * 2).tolist()},
        "per_label": {"recall": {label: random.random() for label in labels}},
        "tolerance": {"ms": [10, 20, 30], "f1": [0.6, 0.8, 0.9]},
        "errors": {"ms": [-10, 0, 10], "counts": [2, 9, 3]},
    }
    own = row(
        "<b>$x$",
        details=details,
        published={"f1": 0.77},
        speakers={label: random.random() for label in labels},
        summaries=[{"net": {"curves": {"loss": [3.0, 2.0, 1.5]}}}],
        conditions={label: Scores(*scores(f1=0.7)) for label in AWKWARD[1:4]},
    )
    swept = [row(f"k={k}", random.random(), sweep={"knn.k": k}) for k in range(points)]
    predictions = [prediction(f"<i>{number}", number / 10) for number in range(9)]
    return results([own, *swept], name="</title><b>", predictions=predictions, notes=["<b>note"])
