import csv
import json

import parselmouth
import pytest
from parselmouth.praat import call
from sklearn.svm import SVC

import phonekit
from phonekit import PhonekitError, Tier
from toys import write_tones

TONES = {"features": ["crossings", "centre"], "classifier": {"forest": {"n_estimators": 5}}}
pytestmark = pytest.mark.usefixtures("toys")


def test_a_pipeline_is_scored_beside_the_majority_class(tones):
    results = phonekit.run(TONES, corpus=tones, jobs=1)
    assert results.rows[0].metrics["accuracy"] == 1
    assert results.baselines[0].metrics["accuracy"] == 0.5  # lo, in lo mid hi lo
    assert results.corpus | {"path": ""} == {
        "path": "",
        "utterances": 8,
        "speakers": 4,
        "minutes": 0.11,
    }
    assert not results.synthetic


def test_a_segmenter_is_scored_as_on_paper(tones):
    # reference      |       |       |
    # predicted  |   |   |   |   |   |   |
    row = phonekit.run({"segmenter": "ticks"}, corpus=tones, jobs=1).rows[0]
    assert row.metrics["recall"] == 1
    assert row.metrics["precision"] == pytest.approx(3 / 7)
    assert row.speakers == pytest.approx(dict.fromkeys(["ann", "bob", "cy", "di"], 0.6))


def test_no_fit_sees_its_test_speaker_and_each_repeat_has_its_seed(tones):
    recipe = {"segmenter": "spy", "repeats": 2, "seed": 7, "augment": ["speed"]}
    results = phonekit.run(recipe, corpus=tones, jobs=1)
    fits = [summary["spy"] for summary in results.rows[0].summaries]
    assert [fit["seed"] for fit in fits] == [7] * 4 + [8] * 4
    assert [len(fit["ids"]) for fit in fits] == [18] * 8
    assert len(results.predictions) == 8
    for fit, prediction in zip(fits[:4], results.predictions[::2], strict=True):
        assert prediction.utterance.speaker not in {name.split("/")[0] for name in fit["ids"]}


def test_conditions_and_groups_come_from_the_same_fits(tones):
    extra = {"conditions": {"loud": [{"noise": {"snr_db": -20}}]}, "groups": {"one": ["ann"]}}
    row = phonekit.run(TONES | extra, corpus=tones, jobs=1).rows[0]
    assert len(row.summaries) == 4
    assert row.metrics["accuracy"] == row.conditions["one"].metrics["accuracy"] == 1
    assert row.conditions["loud"].metrics["accuracy"] <= 0.5


def test_a_sweeps_winner_is_chosen_on_the_development_part(tones):
    write_tones(tones / "dev" / "u.wav", ms=300)
    recipe = {
        "segmenter": "ticks",
        "split": {"dev": "dev"},
        "sweep": {"segmenter.ticks.every_ms": [200, 300]},
    }
    results = phonekit.run(recipe, corpus=tones, jobs=1)
    assert results.rows[1].metrics["f1"] == 1  # 200 ms is best on the test part
    assert results.winner == "every_ms=300"


def test_a_test_corpus_replaces_the_split_and_shared_recordings_are_told(tones):
    results = phonekit.run({"segmenter": "spy"}, corpus=tones, test_corpus=tones / "ann", jobs=1)
    assert [len(summary["spy"]["ids"]) for summary in results.rows[0].summaries] == [8]
    assert len(results.predictions) == 2
    assert any("also among the training" in note for note in results.notes)


def test_unlabelled_speech_is_neither_learned_from_nor_scored(tmp_path):
    for speaker in ("ann", "bob"):
        audio = write_tones(tmp_path / speaker / "u.wav")
        audio.with_suffix(".phn").unlink()
        words = Tier.from_boundaries([0.4], 0.8, labels=["one", "two"], name="words")
        phones = Tier.from_boundaries([0.2, 0.4], 0.8, labels=["lo", "mid", ""], name="phones")
        phonekit.write_labels(audio.with_suffix(".TextGrid"), [words, phones])
    results = phonekit.run({"segmenter": "spy"}, corpus=tmp_path, jobs=1)
    assert results.rows[0].summaries[0]["spy"]["labels"] == ["lo", "mid"]
    assert results.rows[0].metrics["precision"] == pytest.approx(1 / 3)
    assert {each.utterance.id for each in results.predictions} == {"ann/u", "bob/u"}


def test_features_are_computed_once_over_folds_variants_and_runs(tones, tmp_path, monkeypatch):
    monkeypatch.setenv("PHONEKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TOY_LOG", str(log := tmp_path / "log"))
    phonekit.run(TONES | {"variants": {"knn": {"classifier": "knn"}}}, corpus=tones, jobs=1)
    phonekit.run(TONES | {"classifier": "svm"}, corpus=tones, jobs=1)
    assert len(log.read_text().split()) == 8


def test_a_run_that_was_stopped_goes_on_where_it_was(tones, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_LOG", str(log := tmp_path / "log"))
    recipe = {"segmenter": "spy"}
    failing = {"segmenter": None, "features": ["broken"], "classifier": "knn"}
    with pytest.raises(phonekit.PluginError):
        phonekit.run(recipe | {"variants": {"failing": failing}}, corpus=tones, jobs=1)
    assert len(phonekit.run(recipe, corpus=tones, jobs=1).predictions) == 8
    assert log.read_text().count("fit") == 4


@pytest.fixture
def recipe(tmp_path):
    (file := tmp_path / "tones.yaml").write_text(json.dumps(TONES | {"corpus": {"path": "tones"}}))
    return file


def test_a_runs_folder(cli, tones, recipe, tmp_path):
    done = cli("run", recipe, "--out", out := tmp_path / "out", "--jobs", 1, "--set", "seed=3")
    assert done.code == 0
    assert "accuracy" in done.out
    assert "Running" in done.err
    saved = json.loads((out / "results.json").read_text())
    assert (saved["format"], saved["seed"]) == (1, 3)
    assert saved["rows"][0]["intervals"]["accuracy"] == [1, 1]
    assert saved["baselines"][0]["variant"] == "majority"
    table = list(csv.DictReader((out / "results.csv").read_text().splitlines()))
    assert [(row["variant"], float(row["accuracy"])) for row in table] == [
        ("forest", 1),
        ("majority", 0.5),
    ]
    grid = parselmouth.read(str(out / "predictions" / "bob" / "u1.TextGrid"))
    labels = [call(grid, "Get label of interval", 2, number) for number in range(1, 5)]
    assert labels == ["lo", "mid", "hi", "lo"]
    assert phonekit.run(out / "recipe.yaml", jobs=1).rows[0].metrics == saved["rows"][0]["metrics"]


def test_a_second_run_never_replaces_the_first(cli, tones, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.yaml").write_text("segmenter: ticks")
    for _ in range(2):
        assert cli("run", "t.yaml", "--corpus", tones).code == 0
    assert sorted(folder.name for folder in (tmp_path / "runs").iterdir()) == ["t", "t-2"]
    before = (tmp_path / "runs/t/results.json").read_bytes()
    refused = cli("run", "t.yaml", "--corpus", tones, "--out", "runs/t")
    assert (refused.code, "nothing is replaced" in refused.err) == (1, True)
    assert (tmp_path / "runs/t/results.json").read_bytes() == before


def test_a_bad_file_is_listed_and_the_rest_is_run(cli, tones, recipe, tmp_path):
    (tones / "ann" / "u0.wav").write_text("no audio")
    done = cli("run", recipe, "--out", tmp_path / "out", "--jobs", 1)
    saved = json.loads((tmp_path / "out" / "results.json").read_text())
    assert (done.code, saved["corpus"]["utterances"]) == (3, 7)
    assert saved["skipped"][0]["file"].endswith("u0.wav")


def test_only_a_bundled_recipe_falls_back_on_the_demo_corpus():
    with pytest.raises(PhonekitError, match="--corpus"):
        phonekit.run({"segmenter": "ticks"})


def test_a_slip_in_a_test_list_is_an_error_not_a_training_speaker(tones):
    with pytest.raises(PhonekitError, match="'bobb' matches no utterance"):
        phonekit.run({"segmenter": "spy", "split": {"test": ["ann", "bobb"]}}, corpus=tones)


def test_one_recording_has_a_score_and_no_interval(tmp_path):
    write_tones(tmp_path / "one" / "u.wav")
    results = phonekit.run({"segmenter": "ticks"}, corpus=tmp_path / "one", out=tmp_path / "out")
    assert (results.rows[0].metrics["recall"], results.rows[0].intervals) == (1, {})


def test_an_estimator_may_be_given_as_an_object(tones, tmp_path):
    results = phonekit.run(TONES | {"classifier": SVC()}, corpus=tones, out=tmp_path / "out")
    assert results.rows[0].metrics["accuracy"] == 1
    assert (tmp_path / "out" / "results.json").exists()


def test_the_recipe_of_a_demo_run_runs_again_to_the_same_numbers(tmp_path):
    first = phonekit.run("spectral-change", overrides={"corpus.include": "rms"}, out=tmp_path)
    again = phonekit.run(tmp_path / "recipe.yaml")
    assert (again.synthetic, again.rows[0].metrics) == (True, first.rows[0].metrics)


@pytest.mark.parametrize(("prepare", "files"), [([], 0), ([{"speed": [1.25]}], 8)])
def test_audio_that_a_corpus_step_made_is_saved_beside_its_labels(tones, tmp_path, prepare, files):
    recipe = {"segmenter": "ticks", "rate": 8000, "prepare": prepare}
    phonekit.run(recipe, corpus=tones, out=tmp_path / "out", jobs=1)
    saved = [phonekit.read_audio(file).duration for file in (tmp_path / "out").rglob("*.wav")]
    assert saved == [pytest.approx(0.64)] * files


@pytest.mark.parametrize(("other", "kept"), [("ʕ", ("q", "ʕ")), ("ix", ("ih",))])
def test_timits_folding_drops_q_only_among_timits_labels(tmp_path, other, kept):
    write_tones(tmp_path / "u.wav").with_suffix(".phn").write_text(
        f"0 6400 q\n6400 12800 {other}\n", "utf-8"
    )
    results = phonekit.run({"segmenter": "ticks", "corpus": {"fold": "timit-39"}}, corpus=tmp_path)
    assert results.predictions[0].utterance.tier.labels == kept


def test_a_test_corpus_keeps_the_splits_training_list_and_sizes(tones):
    split = {"train": ["bob", "cy"], "test": ["ann"], "max_train": 3, "max_test": 1}
    recipe = {"segmenter": "spy", "split": split}
    results = phonekit.run(recipe, corpus=tones, test_corpus=tones / "ann", jobs=1)
    trained = results.rows[0].summaries[0]["spy"]["ids"]
    assert (len(trained), len(results.predictions)) == (3, 1)
    assert {name.partition("/")[0] for name in trained} == {"bob", "cy"}


@pytest.mark.parametrize("segmenter", ["spy", "ticks"])
@pytest.mark.parametrize(
    "split",
    [
        {"train": ["bbo"], "test": ["ann"]},
        {"train": ["bbo"], "test": ["nan"]},
        {"train": ["bob"], "test": ["nan"]},
        {"dev": ["bbo"]},
    ],
)
def test_a_list_of_the_split_that_matches_nothing_is_refused(tones, segmenter, split):
    with pytest.raises(PhonekitError, match=r"split\.(train|dev)"):
        phonekit.run({"segmenter": segmenter, "split": split}, corpus=tones, jobs=1)


def test_an_at_sign_in_a_folders_name_makes_no_copies_of_its_recordings(tones, tmp_path):
    (tones / "ann").rename(tones / "ann@home")
    results = phonekit.run({"segmenter": "ticks"}, corpus=tones, jobs=1)
    utterances = [each.utterance for each in results.predictions]
    assert len({each.original_id for each in utterances}) == 8
    assert utterances[0].excerpt(0.1, 0.3).original_id == utterances[0].id


def test_utterances_in_memory_give_the_folders_numbers(tones):
    from_folder = phonekit.run(TONES, corpus=tones, jobs=1)
    utterances = sorted((each.utterance for each in from_folder.predictions), key=lambda u: u.id)
    assert phonekit.run(TONES, corpus=utterances, jobs=1).rows[0] == from_folder.rows[0]
    assert phonekit.train(TONES, corpus=utterances, jobs=1).training["corpus"]["utterances"] == 8
    with pytest.raises(PhonekitError, match="2 utterances have the id"):
        phonekit.run(TONES, corpus=[*utterances, utterances[0]])


def test_a_demo_runs_recipe_holds_no_path_of_the_install(tmp_path, demo):
    recipe = phonekit.run("spectral-change", overrides={"corpus.include": "s0*"}, jobs=1).recipe
    assert str(demo) not in json.dumps(recipe)


def test_a_sweeps_rows_are_named_as_a_recipe_reads(tones):
    sweep = {"classifier": [{"knn": {"k": 1}}], "features": [["crossings", "deltas"]]}
    results = phonekit.run(TONES | {"sweep": sweep}, corpus=tones, jobs=1)
    assert results.rows[1].variant == "classifier=knn(k=1), features=crossings + deltas"
