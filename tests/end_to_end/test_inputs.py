"""Files as users bring them, through the real commands."""

import csv
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import parselmouth
import pytest
import soundfile
from scipy.signal import resample_poly

import phonekit
from phonekit import Tier, parallel
from phonekit_app.commands.batch import Batch, Product, Task
from toys import RATE, write_corpus, write_tones

TONES = [(0.0, 0.2, "lo"), (0.2, 0.4, "mid"), (0.4, 0.6, "hi"), (0.6, 0.8, "lo")]
RECIPE = {"features": ["mfcc"], "classifier": "logistic"}
ENCODINGS = {
    "8k.wav": (8_000, {"subtype": "ULAW"}),
    "22k.flac": (22_050, {"subtype": "PCM_24"}),
    "44k.aiff": (44_100, {}),
    "48k.ogg": (48_000, {}),
    "96k ñ.wav": (96_000, {"subtype": "FLOAT", "format": "RF64"}),
    "SPHERE.WAV": (16_000, {"format": "NIST"}),
}


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    phonekit.train(RECIPE, corpus=write_corpus(folder / "tones")).save(folder / "tones.model")
    return folder / "tones.model"


@pytest.fixture
def ticks(cli, toys, tmp_path):
    """`segment`, with a boundary every 200 ms: just where `write_tones` has them."""
    (recipe := tmp_path / "ticks.yaml").write_text("segmenter: {ticks: {every_ms: 200}}")
    return lambda *arguments: cli("segment", *arguments, "--model", recipe)


def label(audio, **tiers):
    audio.with_suffix(".phn").unlink(missing_ok=True)
    made = [Tier.from_intervals(name, intervals) for name, intervals in tiers.items()]
    phonekit.write_labels(audio.with_suffix(".TextGrid"), made)
    return audio


def table(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


def f1(done):
    return next(float(line.split()[1]) for line in done.out.splitlines() if line.startswith("f1 "))


def new_tier(path):
    return phonekit.read_labels(path)[-1]


def test_every_encoding_and_rate_gives_the_originals_seconds(cli, demo, tmp_path):
    samples, rate = soundfile.read(min((demo / "sentences").rglob("*.flac")))
    (folder := tmp_path / "mixed").mkdir()
    for name, (new, options) in {**ENCODINGS, "plain.wav": (16_000, {})}.items():
        soundfile.write(folder / name, resample_poly(samples, new, rate), new, **options)
    (folder / "._plain.wav").write_text("a resource fork")
    assert cli("segment", folder, "--out", "grids").code == 0
    assert cli("features", "mfcc", folder, "--out", "features").code == 0
    expected = new_tier("grids/plain.TextGrid")
    for stem in (name.rpartition(".")[0] for name in ENCODINGS):
        tier = new_tier(f"grids/{stem}.TextGrid")
        assert tier.end == pytest.approx(expected.end, abs=1e-3)
        assert np.median(abs(tier.boundaries - expected.boundaries[:, None]).min(axis=1)) < 0.003
        with np.load(f"features/{stem}.npz") as saved:
            assert saved["times"][-1] == pytest.approx(expected.end, abs=0.02)


def test_an_mp3_gives_the_seconds_of_the_sound_that_praat_reads(cli, demo, tmp_path):
    samples, rate = soundfile.read(min((demo / "sentences").rglob("*.flac")))
    (folder := tmp_path / "lossy").mkdir()
    soundfile.write(folder / "a.mp3", resample_poly(samples, 44_100, rate), 44_100)
    soundfile.write(folder / "b.wav", parselmouth.Sound(str(folder / "a.mp3")).values[0], 44_100)
    assert cli("segment", folder, "--out", "grids").code == 0
    assert cli("features", "mfcc", folder, "--out", "features").code == 0
    tier, expected = new_tier("grids/a.TextGrid"), new_tier("grids/b.TextGrid")
    assert tier.end == pytest.approx(expected.end, abs=1e-3)
    assert np.median(abs(tier.boundaries - expected.boundaries[:, None]).min(axis=1)) < 0.003
    with np.load("features/a.npz") as saved:
        assert saved["times"][-1] == pytest.approx(expected.end, abs=0.02)


def test_recordings_without_speech_get_finite_features_and_no_boundaries(cli, model, tmp_path):
    (folder := tmp_path / "odd").mkdir()
    sounds = {"silence": np.zeros(RATE), "offset": np.full(RATE, 0.3), "blip": [0.1, -0.1] * 20}
    for name, samples in sounds.items():
        soundfile.write(folder / f"{name}.wav", samples, RATE)
        label(folder / f"{name}.wav", phones=[(0, len(samples) / RATE, "lo")])
    for command in (["segment"], ["features", "plp"], ["classify", "--model", model]):
        assert cli(*command, folder, "--out", command[0]).code == 0
    for name in sounds:
        assert len(new_tier(f"segment/{name}.TextGrid")) == 1
        assert new_tier(f"classify/{name}.TextGrid").labels[0] in ("lo", "mid", "hi")
        with np.load(f"features/{name}.npz") as saved:
            assert saved["values"].size
            assert np.isfinite(saved["values"]).all()


@pytest.mark.parametrize("command", ["segment", "classify", "features", "check", "train"])
def test_each_bad_recording_gets_its_cause_and_the_rest_is_done(command, cli, model, tones):
    good = tones / "ann" / "u0.wav"
    samples, _ = soundfile.read(good)
    soundfile.write(tones / "cancel.wav", np.column_stack([samples, -samples]), RATE)
    (tones / "none.wav").write_bytes(b"")
    (tones / "cut.wav").write_bytes(good.read_bytes()[:9_000])
    (tones / "text.wav").write_text("no audio")
    arguments = {
        "segment": [tones, "--out", "out"],
        "classify": [tones, "--model", model, "--out", "out"],
        "features": ["mfcc", tones, "--out", "out"],
        "check": [tones],
        "train": ["mix/plp-src", "--corpus", tones, "--out", "out.model"],
    }
    done = cli(command, *arguments[command])
    assert done.code == 3
    for said in ("cancel.wav has channels", "none.wav is empty", "cut.wav is trunc", "text.wav is"):
        assert said in done.out + done.err


def test_words_never_stand_in_for_phones_that_are_yet_to_be_labelled(cli, ticks, tones):
    label(tones / "ann" / "u0.wav", words=[(0, 0.3, "one"), (0.3, 0.8, "two")])
    results = phonekit.run(RECIPE, corpus=tones)
    assert len(results.predictions) == 7
    assert any("words but no phones" in note for note in results.notes)
    assert "u0.wav: It has words but no phones" in cli("check", tones).out
    ticks(tones, "--out", "grids")
    done = cli("score", tones, "grids")
    assert (f1(done), "words but no phones" in done.out) == (1, True)
    assert "'words' was taken" in cli("convert", tones, "htk", "--to", "lab").err


def test_tiers_that_may_be_of_different_kinds_are_not_pooled_in_silence(tones):
    label(tones / "ann" / "u0.wav", syllables=TONES)
    notes = phonekit.run(RECIPE, corpus=tones).notes
    assert any("pooled" in note and "syllables" in note for note in notes)


def test_classify_leaves_an_unsegmented_stretch_empty_but_names_an_empty_phone(
    cli, model, tmp_path
):
    audio = write_tones(tmp_path / "a.wav", labels=("lo", "mid", "hi", "lo", "hi", "lo"))
    label(audio, words=[(0, 1.2, "word")], phones=[(0, 0.2, "x"), (0.2, 0.4, ""), (0.4, 1.2, "")])
    done = cli("classify", audio, "--model", model, "--out", "out")
    assert new_tier("out/a.TextGrid").labels == ("lo", "mid", "")
    assert "0.400 to 1.200 s" in done.err
    label(audio, words=[(0, 1.2, "word")])
    assert "no tier of phones" in cli("classify", audio, "--model", model, "--out", "words").err


def test_a_point_tier_has_no_intervals_to_fill(cli, ticks, model, tmp_path):
    audio = write_tones(tmp_path / "a.wav")
    times = np.array([0.3])
    peaks = Tier("peaks", times, times, ("H*",), 0.0, 0.8, points=True)
    phonekit.write_labels("a.TextGrid", [peaks])
    for done in (
        ticks(audio, "--within", "peaks", "--out", "out"),
        cli("classify", audio, "--model", model, "--tier", "peaks", "--out", "out"),
    ):
        assert (done.code, "holds points" in done.err) == (3, True)


def test_one_speakers_references_meet_that_speakers_predictions(cli, ticks, tmp_path):
    write_tones(tmp_path / "mine" / "ann" / "a.wav")
    write_tones(tmp_path / "mine" / "bob" / "a.wav")
    ticks("mine", "--out", "grids")
    phonekit.write_labels("grids/ann/a.TextGrid", [Tier.from_boundaries([0.1], 0.8)])
    assert f1(cli("score", "mine/bob", "grids")) == f1(cli("score", "mine/bob/a.phn", "grids")) == 1
    assert f1(cli("score", "mine/ann", "grids")) == 0
    shutil.move("mine/bob", "someone")
    done = cli("score", "someone", "grids")
    assert (done.code, "may be for a." in done.err) == (1, True)


def test_a_test_folder_meets_its_own_predictions_where_training_has_the_names(cli, ticks, tmp_path):
    write_tones(tmp_path / "mine" / "wav" / "a.wav", ms=300)
    write_tones(tmp_path / "mine" / "test set" / "wav" / "a.wav")
    ticks("mine", "--out", "grids")
    done = cli("score", "mine/test set", "grids")
    assert (done.code, f1(done)) == (0, 1)


def test_two_commands_at_once_keep_each_others_outputs(tones, tmp_path):
    batch = Batch([tones / "ann"], tmp_path / "out")
    other = Task(lambda found, audio: Product(b"made"), "the same")

    def overtaken(found, audio):
        replace(batch).run(other, batch.recordings)
        return Product(b"made")

    with parallel.running(jobs=1):
        done = batch.run(replace(other, make=overtaken), batch.recordings)
    assert ("kept 2 " in done.output[0], done.failed) == (True, [])


def test_boundaries_in_a_format_that_needs_labels_come_with_a_word(cli, ticks, tones):
    ticks(tones, "--out", "grids")
    assert "became 'sil'" in cli("convert", "grids", "all.ctm", "--tier", "segments").err


@pytest.mark.parametrize("out", ["textgrids", "first try"])
def test_output_inside_the_corpus_is_not_counted_twice(out, cli, ticks, tones):
    ticks(tones, "--out", tones / out)
    assert f1(cli("score", tones, tones / out)) == 1
    cli("convert", tones, "all.csv")
    assert sum(row["tier"] == "phones" for row in table("all.csv")) == 8 * 4
    ticks(tones, "--out", "again")
    names = [tier.name for tier in phonekit.read_labels("again/ann/u0.TextGrid")]
    assert names.count("phones") == 1


def test_a_reference_scored_against_itself_is_pointed_out(cli, ticks, tones):
    ticks(tones, "--out", "grids")
    assert "reference itself" in cli("score", "grids", tones).out
    assert "reference itself" not in cli("score", tones, "grids").out


def test_slips_on_the_command_line(ticks, tones, tmp_path):
    done = ticks(*(tones / "ann").iterdir(), "--out", "grids")
    assert (done.code, "Wrote 2 " in done.out) == (0, True)
    assert "Give its audio file" in ticks(tones / "ann" / "u0.phn", "--out", "grids").err
    assert "--out is a folder" in ticks(tones / "ann" / "u0.wav", "--out", "u0.TextGrid").err
    assert not (tmp_path / "u0.TextGrid").exists()


@pytest.mark.parametrize("line", ["classifier:\xa0knn", "\xa0\xa0- deltas", "-\xa0deltas"])
def test_a_recipe_pasted_with_no_break_spaces_gets_its_line(line, cli, tmp_path):
    (tmp_path / "r.yaml").write_text(f"description: 20\xa0ms\n{line}\n", "utf-8")
    assert "line 2: It has a no-break space" in cli("run", "r.yaml").err


def test_other_files_in_the_batch_change_nothing(cli, tones, tmp_path):
    cli("segment", tones / "ann", "--out", "both")
    cli("segment", tones / "ann" / "u1.wav", "--out", "alone")
    both, alone = (tmp_path / each / "u1.TextGrid" for each in ("both", "alone"))
    assert both.read_bytes() == alone.read_bytes()
