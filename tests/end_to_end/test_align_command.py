"""`phonekit align` as users run it. The demo speech is synthetic, so its true times are known."""

import csv
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

import phonekit
import phonekit_app
from phonekit import Tier
from phonekit_app.cli.output import SOME_FAILED
from phonekit_app.formats.output_folder import read_outputs

TOOLS = Path(__file__).parents[2] / "tools"
FIGURES = runpy.run_path(str(TOOLS / "measure_align_command.py"))
TEXTS = (TOOLS / "demo_sentences.txt").read_text().splitlines()
SENTENCES = {f"s{number:02}": TEXTS[number - 1] for number in (1, 5, 9)}


@pytest.fixture
def voice(demo):
    return demo / "sentences" / "slt"


@pytest.fixture
def folder(voice, tmp_path):
    """Three sentences, each with its spelling in a .txt."""
    (folder := tmp_path / "in").mkdir()
    for name, text in SENTENCES.items():
        shutil.copy(voice / f"{name}.flac", folder)
        (folder / f"{name}.txt").write_text(text)
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def align(cli, folder, out):
    def run(*options, paths=folder, out=out):
        return cli("align", paths, "--out", out, "--jobs", 1, *options)

    return run


def truth(voice, name):
    return phonekit.read_labels(voice / f"{name}.phn", rate=16_000)[0]


def speech_of(tier):
    """Where its first phone or word starts, and its last ends."""
    spoken = [each for each in tier if each.label not in ("", "h#", "pau")]
    return np.array([spoken[0].start, spoken[-1].end])


def spoken(tier):
    return [label for label in tier.labels if label]


def tiers_of(file):
    return {tier.name: tier for tier in phonekit.read_labels(file)}


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def dialogue(voice, path, *, stereo=False):
    """Two sentences in a row, perhaps a channel each. Returns where the second starts and ends."""
    first, second = (soundfile.read(voice / f"{name}.flac")[0] for name in ("s01", "s05"))
    channels = np.column_stack([np.r_[first, 0 * second], np.r_[0 * first, second]])
    soundfile.write(path, channels if stereo else channels.sum(axis=1), 16_000)
    return len(first) / 16_000, len(channels) / 16_000


def test_spelling_gives_words_and_phones_as_mfa_lays_them_out(align, folder, voice, out):
    (folder / "anna").mkdir()
    shutil.move(folder / "s01.flac", folder / "anna")
    shutil.move(folder / "s01.txt", folder / "anna" / "s01.lab")
    done = align()
    assert (done.code, done.err.count("as English")) == (0, 1)
    words, phones = phonekit.read_labels(out / "anna" / "s01.TextGrid")
    assert (words.name, phones.name) == ("words", "phones")
    assert spoken(words) == SENTENCES["s01"].rstrip(".").replace(",", "").split()
    assert set(words.boundaries) <= set(phones.boundaries)
    assert np.abs(speech_of(words) - speech_of(truth(voice, "s01"))).max() < 0.08
    assert (out / "unknown-words.txt").read_text() == ""


def test_a_stopped_command_goes_on_to_the_same_result(align, out):
    align()
    before = {file.name: file.read_bytes() for file in out.glob("[!.]*")}
    (out / "s05.TextGrid").unlink()
    (out / "recordings.csv").unlink()
    assert "Wrote 1 .TextGrid file" in align().out
    assert {file.name: file.read_bytes() for file in out.glob("[!.]*")} == before


@pytest.mark.parametrize("to", ["TextGrid", "csv"])
def test_outputs_among_the_recordings_are_no_input(align, folder, to):
    align("--to", to, out=folder / "first")
    assert "kept 3" in align("--to", to, out=folder / "first").out
    assert align(out=folder / "second").code == 0
    assert list(tiers_of(folder / "second" / "s01.TextGrid")) == ["words", "phones"]


def test_the_wrong_transcript_is_ranked_first(align, folder, out, cli):
    (folder / "s05.txt").write_text("Seven enormous zebras jumped")
    done = align()
    rows = table(out / "recordings.csv")
    assert [float(row["fit"]) for row in rows] == sorted(float(row["fit"]) for row in rows)
    assert (rows[0]["file"], rows[0]["problem"].partition(":")[0]) == ("s05.TextGrid", "transcript")
    assert [row["problem"] for row in rows[1:]] == ["", ""]
    assert (done.code, "s05.flac: The transcript may not fit " in done.err) == (0, True)
    assert "3 recordings" in cli("convert", out, out.with_suffix(".csv")).out  # and no table


def test_unknown_words_go_back_in_as_a_dictionary(align, folder, out, tmp_path):
    last = SENTENCES["s01"].split()[-1]
    (folder / "s01.txt").write_text(SENTENCES["s01"].replace(last, "blorfen"))
    assert "unknown-words.txt lists 1 word" in align().err
    listed = out / "unknown-words.txt"
    assert listed.read_text().split()[0] == "blorfen"
    listed.write_text("blorfen\tV OY2 AH0 JH\n")
    again = align("--dictionary", listed)
    assert ("kept 2" in again.out, listed.read_text()) == (True, "blorfen\tV OY2 AH0 JH\n")
    align("--dictionary", listed, out=tmp_path / "mended")
    phones = tiers_of(tmp_path / "mended" / "s01.TextGrid")["phones"]
    assert spoken(phones)[-4:] == ["V", "OY2", "AH0", "JH"]


def test_the_users_rules_and_language_count(align, folder, out, tmp_path):
    (folder / "s01.txt").write_text("Çok xaxa")
    (rules := tmp_path / "rules.txt").write_text("x\tʁ\n")
    align(
        "--language", "tr", "--rules", rules, "--set", "omissions=false", paths=folder / "s01.flac"
    )
    assert spoken(tiers_of(out / "s01.TextGrid")["phones"]).count("ʁ") == 2
    assert "not a language's code" in align("--language", "Turkisch").err


@pytest.mark.parametrize("stereo", [False, True])
def test_each_speaker_gets_words_and_phones(align, voice, out, tmp_path, stereo):
    middle, end = dialogue(voice, audio := tmp_path / "talk.wav", stereo=stereo)
    turns = {"anna": (0, middle + 0.1, SENTENCES["s01"]), "ben": (middle, end, SENTENCES["s05"])}
    tiers = [Tier.from_intervals(name, [turn], end=end) for name, turn in turns.items()]
    phonekit.write_labels(audio.with_suffix(".TextGrid"), tiers)
    done = align(paths=audio)
    assert (done.code, "mixed down" in done.err) == (0, False)
    tiers = tiers_of(out / "talk.TextGrid")
    added = [f"{who} - {unit}" for who in turns for unit in ("words", "phones")]
    assert list(tiers) == [*turns, *added]
    errors = speech_of(tiers["ben - words"]) - middle - speech_of(truth(voice, "s05"))
    assert np.abs(errors).max() < 0.08
    assert read_outputs(out)[0].channel_of("ben") == (2 if stereo else None)


def test_tiers_that_are_not_plain_are_listed_and_each_within_counts(align, voice, out, tmp_path):
    middle, end = dialogue(voice, audio := tmp_path / "talk.wav")
    first, second = (0, middle, SENTENCES["s01"]), (middle, end, SENTENCES["s05"])
    layers = {"one": [first], "two": [second], "three": [(*first[:2], "ja"), (*second[:2], "nee")]}
    tiers = [Tier.from_intervals(name, turns, end=end) for name, turns in layers.items()]
    phonekit.write_labels(audio.with_suffix(".TextGrid"), tiers)
    done = align(paths=audio)
    assert (done.code, "'three'" in done.err, "--within" in done.err) == (SOME_FAILED, True, True)
    assert align("--within", "one", "--within", "two", paths=audio).code == 0
    assert list(tiers_of(out / "talk.TextGrid"))[3::2] == ["one - words", "two - words"]


def test_subtitles_may_be_off(align, folder, voice, out):
    (folder / "s01.txt").unlink()
    (folder / "s01.srt").write_text(f"1\n00:00:00,700 --> 00:00:01,500\n{SENTENCES['s01']}\n")
    align(paths=folder / "s01.flac")
    words = tiers_of(out / "s01.TextGrid")["words"]
    assert np.abs(speech_of(words) - speech_of(truth(voice, "s01"))).max() < 0.08


@pytest.mark.parametrize("to", ["eaf", "ctm", "csv", "json", "srt", "VTT"])
def test_each_format_holds_the_words_and_the_folder_keeps_the_phones(align, folder, out, to):
    assert align("--to", to, paths=folder / "s01.flac").code == 0
    assert SENTENCES["s01"].split()[1] in (out / f"s01.{to.lower()}").read_text("utf-8-sig")
    words, phones = read_outputs(out)[0].tiers()
    assert (phones.parent, len(phones.scores)) == (words, len(phones))


def test_an_eaf_keeps_the_users_tiers(align, folder, out):
    (folder / "s01.txt").unlink()
    end = phonekit.open_audio(folder / "s01.flac").duration
    said = Tier.from_intervals("transcription", [(0.05, end - 0.05, SENTENCES["s01"])], end=end)
    phonekit.write_labels(folder / "s01.eaf", [said, Tier.from_intervals("notes", [(1, 2, "hm")])])
    assert align("--to", "eaf", paths=folder / "s01.flac").code == 0
    assert list(tiers_of(out / "s01.eaf")) == ["transcription", "notes", "words", "phones"]


def test_bad_files_are_listed_and_the_rest_is_done(align, folder, out):
    (folder / "s01.txt").write_text("...")
    (folder / "s05.txt").unlink()
    (folder / "broken.wav").write_text("no audio")
    done = align()
    assert (done.code, [file.stem for file in out.glob("*.TextGrid")]) == (SOME_FAILED, ["s09"])
    for words in ("3 files failed", "no words", "no transcript", "broken.wav"):
        assert words in done.err
    (folder / "s05.txt").write_text(SENTENCES["s05"])
    assert "Wrote 1 .TextGrid file" in align().out


def test_mistaken_options_stop_before_the_work(align, out, tmp_path):
    assert "no aligner" in align("--model", "spectral-change").err
    assert ".eaf" in align("--to", "doc").err
    assert "cannot be read" in align("--dictionary", tmp_path / "none.dict").err
    assert "no corrected labels" in align("--corrected", tmp_path / "in").err
    assert not out.exists()


def later(tier, seconds):
    return Tier.from_boundaries(
        tier.boundaries + seconds, tier.end, labels=tier.labels, name=tier.name
    )


def test_corrections_are_learned_from_and_kept(align, out, tmp_path):
    align()
    plain = tiers_of(out / "s09.TextGrid")["phones"]
    for name in ("s01", "s05"):  # by someone who puts every boundary 30 ms later
        file = out / f"{name}.TextGrid"
        phonekit.write_labels(file, [later(tier, 0.03) for tier in phonekit.read_labels(file)])
    mine = (out / "s01.TextGrid").read_bytes()
    for target in (tmp_path / "second", out):
        done = align("--corrected", out, out=target)
        assert (done.code, "before learning" in done.err) == (0, True)
        assert (target / "s01.TextGrid").read_bytes() == mine
        taught = tiers_of(target / "s09.TextGrid")["phones"]
        assert np.mean(speech_of(taught) - speech_of(plain)) > 0.012


def test_phones_follow_words_that_were_corrected_alone(align, folder, out, tmp_path):
    align()
    words, phones = phonekit.read_labels(out / "s01.TextGrid")
    phonekit.write_labels(
        tmp_path / "fixed" / "s01.TextGrid", [moved := later(words, 0.017), phones]
    )
    assert align("--corrected", tmp_path / "fixed", out=tmp_path / "second").code == 0
    words, phones = phonekit.read_labels(tmp_path / "second" / "s01.TextGrid")
    assert words.boundaries == pytest.approx(moved.boundaries)
    assert set(words.boundaries) <= set(phones.boundaries)


def test_corrections_of_other_recordings_teach_too(align, folder, out, tmp_path):
    align(paths=folder / "s01.flac")
    file = out / "s01.TextGrid"
    phonekit.write_labels(file, [later(tier, 0.03) for tier in phonekit.read_labels(file)])
    done = align("--corrected", out, paths=folder / "s05.flac", out=tmp_path / "new")
    assert "before learning" in done.err
    assert [file.name for file in tmp_path.glob("new/**/*.TextGrid")] == ["s05.TextGrid"]


@pytest.mark.parametrize("recipe", ["aligner", "flat-start"])
def test_phones_are_aligned_as_they_are_and_the_model_is_saved(
    align, folder, voice, out, tmp_path, recipe
):
    for name in SENTENCES:
        (folder / f"{name}.lab").write_text(" ".join(truth(voice, name).labels))
    model = tmp_path / "a.model"
    assert align("--model", recipe, "--save-model", model).code == 0
    (aligned,) = phonekit.read_labels(first := out / "s01.TextGrid")
    assert (aligned.name, aligned.labels) == ("phones", truth(voice, "s01").labels)
    assert np.median(np.abs(aligned.boundaries - truth(voice, "s01").boundaries)) < 0.015
    align("--model", model, out=tmp_path / "again")
    assert (tmp_path / "again" / first.name).read_bytes() == first.read_bytes()


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("d͡ʒaː", "sɪn", "d͡ʒ aː s ɪ n"),
        ("pala", "moku", "p a l a m o k u"),
        ("Please", "bring", "P L IY1 Z B R IH1 NG"),
    ],
)
def test_a_tier_of_words_keeps_its_edges_and_a_blank_tier_is_filled(
    align, folder, out, first, second, expected
):
    audio, intervals = folder / "s01.flac", [(0.25, 0.6, first), (0.6, 0.9, second)]
    end = phonekit.open_audio(audio).duration
    tiers = [
        Tier.from_intervals("words", intervals, end=end),
        Tier.from_boundaries([], end, name="phones"),
    ]
    phonekit.write_labels(audio.with_suffix(".TextGrid"), tiers)
    assert align("--within", "words", paths=audio).code == 0
    kept, phones = phonekit.read_labels(out / "s01.TextGrid")
    assert [word for word in kept if word.label] == intervals
    assert (phones.name, phones.labels) == ("phones", ("", *expected.split(), ""))
    assert {0.25, 0.6, 0.9} <= set(phones.boundaries)


def test_python_gets_what_the_command_writes(folder, out):
    tiers = phonekit.align(folder / "s01.flac", SENTENCES["s01"])
    (file,) = phonekit_app.align(folder / "s01.flac", out=out).value
    for name, written in tiers_of(file).items():
        assert tiers[name].labels == written.labels
        assert tiers[name].boundaries == pytest.approx(written.boundaries)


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


def test_two_real_speakers_from_one_command(data, tmp_path):
    shares = FIGURES["two_speakers"](data / "spontaneous", tmp_path)
    assert (shares["michael"] > 0.8, shares["sickmichael"] > 0.6) == (True, True)


def test_spoiled_field_transcripts_rank_worst(data, tmp_path):
    ranks, flagged = FIGURES["spoiled_griko"](data / "griko", tmp_path, 20, 3)
    assert (max(ranks) <= 5, flagged <= 2) == (True, True)


@pytest.mark.parametrize("language", ["ar", "ja", "ka", "th", "zh-CN"])
def test_any_script_is_aligned_with_no_option(data, tmp_path, language):
    assert FIGURES["common_voice"](data / "common-voice" / language, tmp_path, 2)[:2] == (2, 2)
