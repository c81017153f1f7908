import numpy as np
import pytest
from scipy import stats

from phonekit import ItemMetric
from phonekit.evaluate.rows import pair_with_best, score_row
from phonekit.evaluate.tally import Tally
from phonekit.evaluate.trial_result import TEST


class Share(ItemMetric):
    def values(self, counts):
        return {"share": counts["right"] / counts["all"]}


def scored(rights, speakers=None):
    tally = Tally()
    for index, right in enumerate(rights):
        tally.add(f"u{index}", speakers and speakers[index], [{"right": right, "all": 10}])
    return score_row("row", {TEST: tally}, [Share()], {})


RIGHTS = np.random.default_rng(1).integers(0, 10, 200)


def test_the_interval_agrees_with_scipys_bootstrap():
    oracle = stats.bootstrap([RIGHTS / 10], np.mean, method="percentile", random_state=0)
    row = scored(RIGHTS).row
    assert row.metrics["share"] == pytest.approx(RIGHTS.mean() / 10)
    assert row.intervals["share"] == pytest.approx(oracle.confidence_interval, abs=0.006)


def test_speakers_are_resampled_whole():
    # Twenty copies of each speaker's score must not narrow the interval.
    speakers = [f"s{index // 20}" for index in range(240)]
    low, high = scored(np.repeat(RIGHTS[:12], 20), speakers).row.intervals["share"]
    assert high - low == pytest.approx(2 * 1.96 * (RIGHTS[:12] / 10).std() / 12**0.5, rel=0.15)


def test_a_paired_interval_sees_a_steady_gap_that_the_separate_ones_blur():
    worse, better = scored(RIGHTS), scored(RIGHTS + 0.1)
    pair_with_best([worse, better], "share", lower_is_better=False)
    assert worse.row.intervals["share"][1] > better.row.intervals["share"][0]
    assert worse.row.against_best == pytest.approx((-0.01, -0.01, -0.01))
    assert better.row.against_best == (0, 0, 0)


def test_rows_on_other_utterances_are_not_paired():
    fewer, best = scored(RIGHTS[:50] / 2), scored(RIGHTS)
    pair_with_best([fewer, best], "share", lower_is_better=False)
    assert fewer.row.against_best is None


def test_a_mean_over_rare_labels_lies_inside_its_interval():
    class MeanRecall(ItemMetric):
        def values(self, counts):
            seen = [label for label, kind in counts if kind == "all" and counts[label, "all"]]
            return {"mean": np.mean([counts[x, "right"] / counts[x, "all"] for x in seen])}

    tally = Tally()
    for index in range(20):  # each has the common label right, and a label of its own wrong
        counts = {("a", "right"): 5, ("a", "all"): 5, (index, "all"): 1}
        tally.add(f"u{index}", None, [counts])
    row = score_row("row", {TEST: tally}, [MeanRecall()], {}).row
    low, high = row.intervals["mean"]
    assert row.metrics["mean"] == pytest.approx(1 / 21)
    assert 0 < low < 1 / 21 < high
