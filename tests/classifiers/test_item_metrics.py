from collections import defaultdict

import numpy as np
import pytest

import phonekit
from phonekit.errors import PhonekitError
from phonekit.kinds.baseline import ItemBaseline
from phonekit.kinds.items import Spans
from phonekit.kinds.metric import Decisions, Metric
from phonekit_classifiers.items.segments import NOT_A_WORD


def decisions(true, said, classes, *, tags=None, **extras):
    true, said, classes = (np.array(list(each), dtype=str) for each in (true, said, classes))
    spans = Spans(np.zeros(len(true)), np.ones(len(true)), true, tags)
    return Decisions(spans, classes, (said[:, None] == classes).astype(float), extras)


def scored(recipe, decided):
    metric = phonekit.build(Metric, recipe)
    counts = defaultdict(float, metric.count(decided))
    return metric.values(counts), metric.details(counts)


def detections(hits, misses, alarms, rejections, tags=None):
    sizes = [hits, misses, alarms, rejections]
    true = np.repeat(["boundary", "boundary", "phone", "phone"], sizes)
    said = np.repeat(["boundary", "phone", "boundary", "phone"], sizes)
    tags = np.array(tags or [""] * sum(sizes), dtype=str)
    return decisions(true, said, ["boundary", "phone"], tags=tags)


def test_a_label_never_trained_is_an_error():
    values, details = scored("accuracy", decisions("aabbz", "abbba", "ab"))
    assert values == {"accuracy": 3 / 5}
    assert details == {"per_label": {"accuracy": {"a": 0.5, "b": 1, "z": 0}}}


def test_the_papers_first_row_follows_from_its_hit_rate_and_specificity():
    recipe = {"frame-detection": {"paper_r_value": True}}
    assert scored(recipe, detections(8160, 1840, 4792, 5208))[0] == pytest.approx(
        {
            "frame_accuracy": 0.6684,
            "frame_hit_rate": 0.8160,
            "frame_specificity": 0.5208,
            "frame_precision": 0.6301,
            "frame_f1": 0.7111,
            "paper_r_value": 0.7277,
            "frame_r_value": 0.6567,  # over-segmentation is 12,952 / 10,000 - 1
        },
        abs=1e-4,
    )


def test_hit_rates_by_type():
    decided = detections(2, 2, 1, 0, tags=["vv", "uv", "uv", "uu", ""])
    values = scored({"frame-detection": {"by_type": True}}, decided)[0]
    assert [values[f"frame_hit_rate_{kind}"] for kind in ("vv", "uv", "uu")] == [1, 0.5, 0]


def test_frame_detection_refuses_other_items():
    with pytest.raises(PhonekitError, match="boundary-frames"):
        scored("frame-detection", decisions("ab", "ab", "ab"))


def test_acceptance_by_hand():
    #                   a  b  c
    accepts = np.array([[1, 1, 0], [1, 0, 0], [0, 1, 1], [0, 1, 0], [1, 0, 0]], dtype=bool)
    values, details = scored("acceptance", decisions("aaabz", "aaaaa", "abc", accepts=accepts))
    assert values == pytest.approx(
        {"acceptance": 3 / 5, "mean_acceptance": (2 / 3 + 1 + 0) / 3, "false_acceptance": 4 / 11}
    )
    assert details["per_label"] == {
        "acceptance": {"a": 2 / 3, "b": 1, "z": 0},
        "false_acceptance": {"a": 1 / 2, "b": 2 / 4, "c": 1 / 5},
    }


@pytest.mark.parametrize("name", ["accuracy", "acceptance", "frame-detection"])
def test_no_items_give_finite_scores(name):
    empty = decisions("", "", ["boundary", "phone"], tags=np.array([]), accepts=np.empty((0, 2)))
    assert np.isfinite(list(scored(name, empty)[0].values())).all()


def test_the_majority_is_the_training_sides_and_a_real_label():
    decided = decisions("aaa", "aaa", [NOT_A_WORD, "a", "b"])
    trivial = phonekit.build(ItemBaseline, "majority")(decided, {NOT_A_WORD: 9, "a": 2, "b": 3})
    assert trivial.predicted.tolist() == ["b"] * 3
