"""Every part with every other, on the demo corpus. Each pairing has to beat its baseline."""

import pytest

import phonekit
from phonekit.plugins.registry import registry

FRONT_ENDS = ["mfcc", "log-mel", "lpcc", "plp", "wp-erb", "wavelet-rms"]
CLASSIFIERS = ["src", "knn", "svm", "logistic", "hmm", "mlp", "eye"]
BROAD = {"h#": "", "pau": ""} | dict.fromkeys(["s", "z", "sh", "f", "th", "ch", "t", "k"], "hiss")
BROAD |= dict.fromkeys(["m", "n", "ng", "b", "d", "g", "v", "dh", "w"], "hum")
BROAD |= dict.fromkeys(["aa", "ae", "ah", "ao", "aw", "ax", "ay", "eh", "er", "ey", "ih"], "vowel")
BROAD |= dict.fromkeys(["iy", "ow", "oy", "uh", "uw", "l", "r", "y"], "vowel")
BROAD |= dict.fromkeys(["p", "hh", "jh", "zh"])
SPANS = {"segments": {"non_words": True}}
SMALL = {"split": {"by": "utterance", "fraction": 0.3, "max_train": 8, "max_test": 4}}


def test_the_matrix_holds_every_classifier():
    """But for the adapter, and the one that takes only a network's posteriors."""
    assert {*CLASSIFIERS, "pool", "tied-posteriors"} == set(registry().names("classifier"))


@pytest.mark.parametrize("items", ["segments", "frames"])
@pytest.mark.parametrize("front_end", FRONT_ENDS)
def test_every_front_end_with_every_classifier(demo, front_end, items):
    recipe = SMALL | {
        "corpus": {"fold": BROAD, "include": "rms"},
        "features": ["unit-power", front_end, "standardise"],
        "items": {items: {"per_class": 60}},
        "classifier": "knn",
        "sweep": {"classifier": CLASSIFIERS},
    }
    results = phonekit.run(recipe, corpus=demo / "sentences", jobs=1)
    for row, baseline in zip(results.rows, results.baselines, strict=True):
        assert row.metrics["accuracy"] > baseline.metrics["accuracy"], row.variant


def pipeline(items, classifier, features=("unit-power", "mfcc", "deltas", "standardise")):
    return {"pipeline": {"features": list(features), "items": items, "classifier": classifier}}


def on_boundaries(classifier):
    return pipeline({"boundary-frames": {"train_per_class": 300}}, classifier)


def gains_over_the_even_grid(demo, segmenters, **corpus):
    first, *others = segmenters
    recipe = SMALL | {
        "corpus": {"include": "rms", **corpus},
        "segmenter": first,
        "variants": {str(other): {"system": None, "segmenter": other} for other in others},
    }
    results = phonekit.run(recipe, corpus=demo / "sentences", jobs=1)
    pairs = zip(results.rows, results.baselines, strict=True)
    return {row.variant: row.metrics["f1"] - even.metrics["f1"] for row, even in pairs}


@pytest.mark.parametrize("holder", ["boundary-classifier", "phone-loop", "lattice", "fusion"])
def test_a_segmenter_takes_any_classifier(demo, holder):
    items = {"frames": {"per_class": 60}} if holder == "phone-loop" else SPANS
    settings = [
        on_boundaries(each) if holder == "boundary-classifier" else pipeline(items, each)
        for each in CLASSIFIERS
    ]
    gains = gains_over_the_even_grid(demo, [{holder: s} for s in settings], fold=BROAD)
    assert min(gains.values()) > 0, gains


CANDIDATES = [
    "divergence",
    "glr",
    "spectral-change",
    "model",
    {"boundary-classifier": on_boundaries("logistic")},
    {"phone-loop": pipeline("segments", "hmm")},
    {"thin": {"candidates": "spectral-change"}},
]


@pytest.mark.parametrize("holder", ["prune", "thin", "lattice", "fusion"])
def test_a_segmenter_takes_any_segmenters_candidates(demo, holder):
    rest = pipeline(SPANS, "logistic") if holder in ("lattice", "fusion") else {}
    segmenters = [{holder: {"candidates": each, **rest}} for each in CANDIDATES]
    gains = gains_over_the_even_grid(demo, segmenters)
    assert min(gains.values()) > 0, gains


@pytest.mark.parametrize(
    ("segmenter", "reason"),
    [
        ({"boundary-classifier": pipeline("segments", "svm")}, "items: boundary-frames"),
        ({"lattice": pipeline("frames", "svm")}, "whole words, not frames"),
        ({"phone-loop": pipeline("segments", "svm")}, "frame by frame"),
        ({"prune": {"evidence": "divergence"}}, "peaks of a curve"),
        ({"thin": {"candidates": "hmm-aligner"}}, "needs a transcript"),
    ],
)
def test_a_pairing_that_makes_no_sense_is_refused_before_any_audio_is_read(segmenter, reason):
    with pytest.raises(phonekit.PhonekitError, match=reason):
        phonekit.run({"segmenter": segmenter}, corpus="never read")
