"""The divergence paper's recipes and the word lattice's, on the demo corpora."""

import pytest

import phonekit
from phonekit.recipe.variants import read_recipe

NETWORK = "classifier.pool.classifier.mlp"


def scores(recipe, **overrides):
    results = phonekit.run(recipe, overrides=overrides, jobs=1)
    return {row.variant: row.metrics for row in results.rows}, results.baselines[0].metrics


def test_the_controls_share_the_fusions_settings():
    fusion, alone, random = (
        each.system.as_recipe() for each in read_recipe("divergence-mlp/controls").variants
    )
    assert random["thin"]["like"] == fusion
    assert random["thin"]["candidates"] == fusion["fusion"]["candidates"] == alone
    assert read_recipe("divergence-mlp/table-4").variants[1].system.as_recipe() == alone


@pytest.mark.parametrize(("table", "method"), [(2, "zero-pad"), (3, "linear")])
def test_the_tables_have_the_papers_four_sets(table, method):
    pools = [
        each.system.as_recipe()["classifier"]["pool"]
        for each in read_recipe(f"divergence-mlp/table-{table}").variants
    ]
    networks = [pool["classifier"]["mlp"] for pool in pools]
    sets = [(each["learning_rate"], each["momentum"]) for each in networks]
    assert sets == [(0.25, 0.5), (0.5, 0.75), (1.0, 0.9), (0.1, 0.9)]
    assert {pool["method"] for pool in pools} == {method}


def test_the_fusion_prunes_with_the_papers_network(demo):
    model = phonekit.train(
        "divergence-mlp", corpus=demo / "digits", overrides={f"{NETWORK}.epochs": 600}
    )
    assert model.system.pipeline.classifier.classifier.summary()["topology"] == "820:100:10"
    audio = phonekit.read_audio(min(demo.glob("strings/*/*.flac")), rate=8000)
    kept, candidates = model.system(audio).boundaries, model.system.candidates(audio).boundaries
    assert set(kept) <= set(candidates)


def test_the_lattice_recognises_the_demo_digits():
    rows, baseline = scores("word-lattice", augment=[], **{"segmenter.lattice.joins": None})
    assert rows["lattice"]["f1"] > max(0.85, baseline["f1"])
    assert rows["lattice"]["error_rate"] < 0.15


def test_the_divergence_test_beats_an_even_grid_on_real_digits(data):
    alone = {"segmenter": {"divergence": {"floor_db": -70}}, "corpus.include": ["*_[0-5]"]}
    results = phonekit.run("divergence-mlp", corpus=data / "fsdd", overrides=alone, jobs=1)
    ours, grid = results.rows[0].metrics, results.baselines[0].metrics
    assert ours["match"] >= 0.99
    assert ours["match_20ms"] > grid["match_20ms"] + 0.1
