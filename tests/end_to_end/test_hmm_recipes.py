import pytest

import phonekit
from phonekit.recipe.variants import read_recipe


@pytest.mark.parametrize(
    ("table", "rows", "best"),
    [
        ("1", 3, 0.4437),
        ("2", 12, 0.6830),
        ("3", 6, 0.5359),
        ("4", 6, 0.7323),
        ("5", 9, 0.6111),
        ("5-ntimit", 9, 0.6111),
        ("6", 5, 0.3434),
        ("6-ntimit", 5, 0.3434),
    ],
)
def test_each_table_has_the_papers_rows_and_only_simulates_where_it_says_so(table, rows, best):
    recipe = read_recipe(f"hmm-front-ends/table-{table}")
    assert len({repr(variant.filled()) for variant in recipe.variants}) == rows
    published = [each.published["accuracy"] for each in recipe.variants if each.published]
    assert (len(published), max(published)) == (rows - (table == "2"), best)
    simulated = {"telephone" in repr(variant.filled()) for variant in recipe.variants}
    assert simulated == {table in ("5", "6")} == {"Simulated" in recipe.heading.description}


def test_a_saved_recogniser_labels_a_new_voice_as_the_trained_one_did(demo, tmp_path):
    unheard = sorted((demo / "sentences").glob("*/s*.flac"))[0]
    overrides = {"augment": [], "corpus.exclude": [unheard.parent.name]}
    model = phonekit.train("hmm-recogniser", overrides=overrides, jobs=1)
    model.save(tmp_path / "loop.model")
    audio = phonekit.read_audio(unheard, rate=model.rate)
    tier = phonekit.load_model(tmp_path / "loop.model").system(audio)
    assert list(tier) == list(model.system(audio))
    assert tier.labels[0] == "sil" and len(set(tier.labels)) > 8


def test_the_papers_best_system_on_real_speech(data):
    results = phonekit.run("hmm-front-ends", corpus=data / "timit-sample", jobs=1)
    (row,) = results.rows
    assert row.metrics["accuracy"] >= 0.60
    assert sum(map(sum, row.details["confusion"]["counts"])) == 3656


def test_hmmlearn_trains_in_a_bundled_recipe(demo, monkeypatch):
    peer = pytest.importorskip("hmmlearn.hmm").GMMHMM
    fits, fit = [], peer.fit
    monkeypatch.setattr(peer, "fit", lambda *arguments: fits.append(1) or fit(*arguments))
    small = {
        "split": {"fraction": 0.25, "max_train": 4, "max_test": 4},
        "classifier.hmm.iterations": 1,
    }
    results = phonekit.run(
        "hmm-front-ends/baum-welch", corpus=demo / "sentences", overrides=small, jobs=1
    )
    viterbi, baum_welch = (row.metrics["accuracy"] for row in results.rows)
    assert fits
    assert baum_welch == pytest.approx(viterbi, abs=0.1)
    assert baum_welch > results.baselines[0].metrics["accuracy"]
