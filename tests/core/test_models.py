import io
import json
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.svm import SVC

import phonekit
import phonekit.host
from phonekit import PhonekitError
from phonekit.models import archive
from toys import write_corpus

TONES = {"features": ["crossings", "centre"], "classifier": {"forest": {"n_estimators": 5}}}
pytestmark = pytest.mark.usefixtures("toys")


@pytest.fixture
def saved(tones, tmp_path):
    phonekit.train(TONES, corpus=tones, jobs=1).save(file := tmp_path / "tones.model")
    return file


def rewritten(file, name, change):
    with zipfile.ZipFile(file) as old:
        members = {member: old.read(member) for member in old.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(file, "w") as new:
        for member, content in members.items():
            new.writestr(member, content)
    return file


def test_an_adapted_estimator_comes_back_the_same(tones, tmp_path):
    model = phonekit.train(TONES | {"seed": 5}, corpus=tones, jobs=1)
    model.save(tmp_path / "m")
    audio = phonekit.Audio(np.random.default_rng(0).normal(0, 0.1, 16_000), 16_000)
    starts = np.arange(0, 0.9, 0.1)
    before, after = (
        system.log_scores(system.features(audio), starts, starts + 0.1)
        for system in (model.system, phonekit.load_model(tmp_path / "m").system)
    )
    np.testing.assert_array_equal(before, after)


def test_a_model_does_not_tell_where_its_corpus_was(saved, tmp_path):
    with zipfile.ZipFile(saved) as file:
        assert tmp_path.name not in file.read("model.json").decode()


def test_what_could_not_be_saved_is_refused_before_the_fit():
    with pytest.raises(PhonekitError, match="given by name"):
        phonekit.train(TONES | {"classifier": SVC()}, corpus="never read")


def test_a_pickle_in_a_model_is_never_loaded(saved):
    np.save(buffer := io.BytesIO(), np.array([{}], dtype=object), allow_pickle=True)
    with pytest.raises(PhonekitError, match="damaged"):
        phonekit.load_model(rewritten(saved, "arrays/0.npy", lambda _: buffer.getvalue()))


def test_a_newer_format_asks_for_an_upgrade(saved):
    rewritten(saved, "model.json", lambda text: json.dumps(json.loads(text) | {"format": 2}))
    with pytest.raises(PhonekitError, match=r"format 2.*Upgrade"):
        phonekit.load_model(saved)


def test_damage_anywhere_is_our_own_error_or_harmless(saved):
    content, refused = saved.read_bytes(), 0
    for position in range(0, len(content), 23):
        flipped = content[:position] + bytes([content[position] ^ 0xFF]) + content[position + 1 :]
        for damaged in (flipped, content[:position]):
            saved.write_bytes(damaged)
            try:
                assert phonekit.load_model(saved).system.classes.tolist() == ["hi", "lo", "mid"]
            except PhonekitError:
                refused += 1
    assert refused > len(content) / 23


def test_a_model_that_unpacks_too_far_is_refused(saved, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(PhonekitError, match="would unpack to"):
        phonekit.load_model(saved)


def test_a_model_keeps_a_copy_of_the_model_that_it_holds(tones, tmp_path):
    phonekit.train({"segmenter": "spy"}, corpus=tones, jobs=1).save(inner := tmp_path / "inner")
    holder = tmp_path / "holder.yaml"
    holder.write_text("segmenter: {model: {file: inner, settings: {every_ms: 400}}}")
    phonekit.load_model(holder).save(tmp_path / "outer")
    inner.unlink()
    audio = phonekit.read_audio(tones / "ann" / "u0.wav")
    assert phonekit.load_model(tmp_path / "outer").system(audio).boundaries.tolist() == [0.4]


def test_train_and_classify(cli, tones, tmp_path):
    (recipe := tmp_path / "tones.yaml").write_text(json.dumps(TONES))
    train = ("train", recipe, "--corpus", tones, "--out", model := tmp_path / "m", "--jobs", 1)
    assert cli(*train).code == 0
    assert "nothing is replaced" in cli(*train).err
    (tones / "ann" / "u0.phn").write_text("0 6400 x\n6400 9600 y\n9600 12800 z\n")
    assert cli("classify", tones / "ann", "--model", model, "--out", tmp_path / "out").code == 0
    given, predicted = phonekit.read_labels(tmp_path / "out" / "u0.TextGrid")
    assert given.labels == ("x", "y", "z")
    assert predicted.labels[1:] == ("hi", "lo")
    assert "phonekit classify" in cli("segment", tones, "--model", model, "--out", tmp_path).err
    assert "phonekit train" in cli("classify", tones, "--model", recipe, "--out", tmp_path).err


@pytest.mark.parametrize(
    "change", [{"features.crossings": "mfcc"}, {"rate": 8000}, {"classifier": "svm"}]
)
def test_what_a_model_was_trained_with_cannot_be_changed(saved, change):
    with pytest.raises(PhonekitError, match="Train a new model"):
        phonekit.load_model(saved, [change])


def test_an_override_without_effect_is_refused(saved):
    with pytest.raises(PhonekitError, match="no effect"):
        phonekit.load_model(saved, [{"hop_ms": 5}])


def test_a_state_that_cannot_be_saved_is_found_before_the_real_fit(own_registry, tmp_path):
    sizes = []

    class Hoarder(phonekit.Segmenter):
        def fit(self, utterances):
            sizes.append(len(utterances))
            self.thing_ = object()

    hook = phonekit.hookimpl(lambda: {"hoarder": Hoarder})
    own_registry.register(SimpleNamespace(phonekit_segmenters=hook), "hoard")
    with pytest.raises(phonekit.PluginError, match=r"'hoarder'.*keeps object"):
        phonekit.train({"segmenter": "hoarder"}, corpus=write_corpus(tmp_path, each=6), jobs=1)
    assert sizes == [3]


def test_each_part_is_met_once(saved):
    paths = [path for path, _ in phonekit.load_model(saved).system.walk()]
    assert paths == [
        *("", "features/", "features/steps.0/", "features/steps.1/"),
        *("items/", "classifier/", "classifier/classifier/"),
    ]


@pytest.mark.parametrize("version", range(1, archive.FORMAT + 1))
def test_a_model_of_each_format_version_still_gives_what_it_gave(version, demo):
    stored = Path(__file__).parent / "stored" / f"format-{version}-recogniser"
    then = json.loads(stored.with_suffix(".json").read_text())
    audio = phonekit.read_audio(min((demo / "sentences" / "awb").glob("*.flac")))
    now = phonekit.load_model(stored.with_suffix(".model")).system(audio)
    assert " ".join(now.labels) == then["labels"]
    assert now.boundaries == pytest.approx(then["boundaries"], abs=1e-4)


def test_a_recipe_with_nothing_to_learn_makes_no_model(cli, tones, tmp_path):
    done = cli("train", "spectral-change", "--corpus", tones, "--out", tmp_path / "m")
    assert (done.code, "nothing to learn" in done.err) == (1, True)
    assert not (tmp_path / "m").exists()


def test_a_model_and_a_runs_recipe_name_the_plugin_that_they_lack(saved, tones):
    recipe = phonekit.run(TONES, corpus=tones, jobs=1).recipe
    phonekit.host.registry.cache_clear()
    with pytest.raises(PhonekitError, match=r"missing: toys\.py"):
        phonekit.load_model(saved)
    with pytest.raises(PhonekitError, match=r"missing: toys\.py"):
        phonekit.run(recipe)


def test_a_saved_aligner_runs_as_a_recipes_model(tones, tmp_path):
    aligner = {"segmenter": {"hmm-aligner": {"boundaries": None}}}
    phonekit.train(aligner, corpus=tones, jobs=1).save(tmp_path / "aligner.model")
    recipe = {"segmenter": {"model": {"file": tmp_path / "aligner.model"}}, "metrics": "alignment"}
    predicted = phonekit.run(recipe, corpus=tones, jobs=1).predictions[0].predicted
    assert predicted.labels == ("lo", "mid", "hi", "lo")
    np.testing.assert_allclose(predicted.boundaries, [0.2, 0.4, 0.6], atol=0.02)
