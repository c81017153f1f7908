import shutil

import numpy as np
import pytest

import phonekit
from phonekit import Tier
from phonekit_app.cli.output import SOME_FAILED


@pytest.fixture
def folder(demo, tmp_path):
    """Three sentences, each with its phones in a .lab."""
    folder = tmp_path / "in"
    folder.mkdir()
    for path in sorted((demo / "sentences" / "slt").glob("*.flac"))[:3]:
        (tier,) = phonekit.read_labels(path.with_suffix(".phn"), rate=16_000)
        shutil.copy(path, folder)
        (folder / f"{path.stem}.lab").write_text(" ".join(tier.labels))
    return folder


def test_a_flat_start_aligns_saves_and_resumes(cli, demo, folder, tmp_path):
    out, model = tmp_path / "out", tmp_path / "a.model"
    assert cli("align", folder, "--out", out, "--save-model", model, "--jobs", 1).code == 0
    first = min(out.glob("*.TextGrid"))
    (aligned,) = phonekit.read_labels(first)
    (truth,) = phonekit.read_labels(demo / "sentences" / "slt" / f"{first.stem}.phn", rate=16_000)
    assert (aligned.name, aligned.labels) == ("phones", truth.labels)
    assert np.median(np.abs(aligned.boundaries - truth.boundaries)) < 0.015
    assert "kept 3" in cli("align", folder, "--out", out, "--jobs", 1).out
    cli("align", folder, "--out", tmp_path / "again", "--model", model, "--jobs", 1)
    assert (tmp_path / "again" / first.name).read_bytes() == first.read_bytes()


def test_bad_transcripts_are_listed_and_the_rest_is_done(cli, folder, tmp_path):
    spelled, missing, good = sorted(folder.glob("*.lab"))
    spelled.write_text("Please bring the yellow boxes")
    missing.unlink()
    (folder / "broken.wav").write_text("no audio")
    result = cli("align", folder, "--out", tmp_path / "out", "--jobs", 1)
    assert result.code == SOME_FAILED
    assert [path.stem for path in (tmp_path / "out").glob("*.TextGrid")] == [good.stem]
    for words in ("3 files failed", "ordinary spelling", "no transcript", "broken.wav"):
        assert words in result.err
    missing.write_text("h# m aa h#")
    again = cli("align", folder, "--out", tmp_path / "out", "--jobs", 1)
    assert "Wrote 1 " in again.out and "kept 1" in again.out
    assert "may not fit" in (tmp_path / "out" / "problems.csv").read_text()


def test_within_words_keeps_the_tier_and_its_edges(cli, folder, tmp_path):
    audio = min(folder.glob("*.flac"))
    intervals = [(0.25, 0.6, "d͡ʒaː"), (0.6, 0.9, "sɪn")]
    words = Tier.from_intervals("words", intervals, end=phonekit.read_audio(audio).duration)
    phonekit.write_labels(audio.with_suffix(".TextGrid"), [words])
    assert cli("align", audio, "--within", "words", "--out", tmp_path / "out").code == 0
    kept, phones = phonekit.read_labels(tmp_path / "out" / f"{audio.stem}.TextGrid")
    assert [word for word in kept if word.label] == intervals
    assert phones.labels == ("", "d͡ʒ", "aː", "s", "ɪ", "n", "")
    assert phones.starts[[1, 3, 6]].tolist() == [0.25, 0.6, 0.9]


def test_words_without_any_letter_of_ipa_are_flagged(cli, folder, tmp_path):
    audio = min(folder.glob("*.flac"))
    labels = ["", "el", "perro", "come", "pan", ""]
    times, duration = [0.2, 0.5, 0.8, 1.1, 1.4], phonekit.read_audio(audio).duration
    words = Tier.from_boundaries(times, duration, labels=labels, name="words")
    phonekit.write_labels(audio.with_suffix(".TextGrid"), [words])
    result = cli("align", audio, "--within", "words", "--out", tmp_path / "out")
    assert (result.code, "not ordinary spelling" in result.err) == (0, True)


def test_a_segmenter_is_no_aligner(cli, folder, tmp_path):
    result = cli("align", folder, "--model", "spectral-change", "--out", tmp_path / "out")
    assert result.code and "no aligner" in result.err


@pytest.mark.parametrize("recipe", ["hmm-aligner", "flat-start", "hmm-aligner/within-words"])
def test_recipes_run_on_the_demo_corpus(recipe):
    results = phonekit.run(recipe, overrides={"corpus.include": ["s0[1-2]", "s[2-5]0"]}, jobs=1)
    assert results.rows[0].metrics["within_20ms"] > 0.6


@pytest.mark.parametrize(
    ("recipe", "corpus", "include", "floor"),
    [
        ("flat-start", "timit-sample", "dr4-*", 0.85),
        ("hmm-aligner/within-words", "voxangeles", "haw", 0.75),
    ],
)
def test_real_speech(data, recipe, corpus, include, floor):
    only = {"corpus.include": [include]}
    results = phonekit.run(recipe, corpus=data / corpus, overrides=only, jobs=1)
    assert results.rows[0].metrics["within_20ms"] > floor
    assert results.baselines[0].metrics["within_20ms"] < 0.4
