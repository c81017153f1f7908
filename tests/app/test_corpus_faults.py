"""Corpora that once gave a wrong number or a leak under the default settings."""

import os
import pickle
from dataclasses import replace

import pytest
from corpus_trees import PHONES, grid, labelled, put, sound, table

import phonekit
import phonekit_app
from phonekit import PhonekitError, Tier, Utterance
from phonekit_app.corpus.discovery import find_recordings
from phonekit_app.corpus.settings import CorpusSettings

PHN = "0 4000 {}\n4000 8000 {}\n"
WORDS = [(0, 0.1, ""), (0.1, 0.5, "sãt")]


def load(folder, **settings):
    return phonekit.build(CorpusSettings, settings).read(folder)


def labels(folder, **settings):
    return {each.id: " ".join(each.tier.labels) for each in load(folder, **settings).utterances}


def evenly(text):
    names = text.split()
    return [(n / len(names) / 2, (n + 1) / len(names) / 2, x) for n, x in enumerate(names)]


@pytest.mark.parametrize(
    ("fold", "given", "folded"),
    [
        ("timit-39", "q zh ao en i", "q zh ao en i"),
        ("timit-48", "sil q ux ʃ", "sil q ux ʃ"),
        ("timit-39", "h# q zh ao en ix", "sil sh aa n ih"),
        ("timit-39", "sil ao zh <noise> spn", "sil aa sh <noise> spn"),
        ("timit-39", "ao " * 24 + "aaa", "aa " * 24 + "aaa"),
        ("arabic-short", "hh aa l ow", "hh aa l ow"),
        ("arabic-short", "hh aa l u0 dist", "h a l u0 dist"),
    ],
)
def test_a_label_map_is_only_for_its_label_set(fold, given, folded, tmp_path):
    corpus = labelled(tmp_path / "in" / "a.wav", phones=evenly(given)).parent
    assert labels(corpus, fold=fold) == {"a": folded}
    setting = [{"corpus.fold": fold}]
    phonekit_app.convert(corpus, tmp_path / "a.csv", overrides=setting)
    assert [row["label"] for row in table(tmp_path / "a.csv")] == folded.split()
    (scored,) = phonekit_app.score(corpus, corpus, overrides=setting).value.predictions
    assert scored.tier.labels == scored.utterance.tier.labels == tuple(folded.split())


@pytest.mark.parametrize(
    ("folders", "speakers"),
    [
        ("anna/session1 anna/session2 ben/session1", "anna anna ben"),
        ("day_1/anna day_1/ben day_2/anna", "anna ben anna"),
        ("anna/2021-03-04 anna/2021-05-06 ben/2021-03-04", "anna anna ben"),
        ("anna/1 anna/2 ben/1 ben/2", "anna anna ben ben"),
        ("anna/frog anna/pear ben/wolf", "anna anna ben"),
        ("anna/meet1 anna/meet2 ben/meet3", "anna anna ben"),
        ("anna_day1 anna_day2 ben-session_1", "anna anna ben"),
        ("anna/cut ben/cut", "anna ben"),
        ("p01/frog p01/pear p02/frog p02/pear", "p01 p01 p02 p02"),
        ("frog/speaker1 frog/speaker2 pear/speaker1", "speaker1 speaker2 speaker1"),
        ("a/ann b/ann b/bob c/cy", "a+b a+b a+b c"),
        ("test/dr1/mabc0 train/dr1/fcjf0 train/dr2/faem0", "mabc0 fcjf0 faem0"),
        ("study/female/anna study/male/ben study/male/carl", "anna ben carl"),
        ("anna/session1 anna/session2", "anna anna"),
    ],
)
def test_no_voice_has_two_names(folders, speakers, tmp_path):
    for folder in folders.split():
        labelled(tmp_path / folder / "a.wav")
    assert [each.speaker for each in load(tmp_path).utterances] == speakers.split()


def test_folders_that_no_split_keeps_apart_need_a_pattern(tmp_path, cli):
    for folder in ("anna/frog", "anna/pear", "ben/frog", "ben/pear"):
        labelled(tmp_path / folder / "a.wav")
    with pytest.raises(PhonekitError, match=r"may be anna or frog.*corpus\.names"):
        load(tmp_path)
    assert "may be anna or frog" in cli("check", tmp_path).out
    assert {e.speaker for e in load(tmp_path, names="{speaker}/*/*").utterances} == {"anna", "ben"}


@pytest.mark.parametrize(
    ("audio", "file", "content"),
    [
        ("anna/s1.wav", "ben/s1.phn", PHN.format("a", "b")),
        ("anna/day1/s1.wav", "ben/day1/s1.phn", PHN.format("a", "b")),
        ("wav/anna/s1.wav", "wav/ben/s1.phn", PHN.format("a", "b")),
        ("anna/s1.wav", "ben/s1.csv", "start,end,label\n0,0.5,a\n"),
        ("anna/s1.wav", "all.ctm", "ben/s1 1 0 0.5 a\n"),
    ],
)
def test_a_speaker_with_no_audio_lends_no_labels(audio, file, content, tmp_path, cli):
    sound(tmp_path / audio)
    put(tmp_path / file, content)
    said = cli("check", tmp_path).out
    assert "0 with labels" in said
    assert f"{file}: No audio" in said


@pytest.mark.parametrize("folders", ["raw checked", "field_audio v2", "anna Labels-final"])
def test_a_folder_named_for_a_stage_of_the_work_does(folders, tmp_path):
    audio, own = folders.split()
    sound(tmp_path / audio / "s1.wav")
    put(tmp_path / own / "s1.phn", PHN.format("a", "b"))
    assert labels(tmp_path) == {f"{audio}/s1": "a b"}


@pytest.mark.parametrize("settings", [{"exclude": "bne"}, {"include": ["anna", "bne"]}])
def test_a_pattern_that_matches_nothing_is_a_mistake(settings, tmp_path):
    labelled(tmp_path / "anna" / "a.wav")
    with pytest.raises(PhonekitError, match="'bne' matches no recording"):
        load(tmp_path, **settings)


def test_a_pattern_may_be_for_timit_or_for_the_test_corpus(tmp_path):
    for name in ("one/anna/a.wav", "two/ben/a.wav", "two/cy/a.wav"):
        labelled(tmp_path / name)
    both = {"path": str(tmp_path / "one"), "test_path": str(tmp_path / "two")}
    corpus = load(tmp_path / "one", exclude=["sa[12]", "ben"], **both)
    assert (len(corpus.utterances), corpus.notes) == (1, [])
    with pytest.raises(PhonekitError, match="'bne' matches no recording"):
        load(tmp_path / "one", exclude="bne", **both)


def test_a_run_is_no_part_of_the_corpus_that_it_lies_in(tmp_path):
    labelled(tmp_path / "anna" / "a.wav")
    recipe = {"segmenter": "grid", "prepare": [{"speed": [1.25]}]}
    phonekit.run(recipe, corpus=tmp_path, out=tmp_path / "runs" / "first", jobs=1)
    assert list(tmp_path.glob("runs/first/predictions/*/*.wav"))
    assert list(labels(tmp_path)) == ["anna/a"]


@pytest.mark.parametrize(
    "tiers",
    [
        [("phones", PHONES), ("notes-1", [(0, 0.3, "hm"), (0.3, 0.5, "")])],
        [("phones", PHONES), ("notes", WORDS), ("notes-2", WORDS)],
        [("phones", [(0, 0.5, "")]), ("phones-2", PHONES), ("take-2", WORDS)],
    ],
)
def test_score_takes_no_remarks_for_the_prediction(tiers, tmp_path):
    truth = put(
        tmp_path / "a.TextGrid", grid(phones=[(0, 0.105, ""), (0.105, 0.25, "s"), *PHONES[2:]])
    )
    scored = phonekit_app.score(truth, put(tmp_path / "b.TextGrid", grid(*tiers)))
    assert scored.value.rows[0].metrics["f1"] == 1


def test_labels_with_no_audio_are_not_missed(tmp_path):
    labelled(tmp_path / "truth" / "a.wav")
    put(tmp_path / "truth" / "b.TextGrid", grid(phones=PHONES))
    put(tmp_path / "tool" / "a.TextGrid", grid(segments=PHONES))
    results = phonekit_app.score(tmp_path / "truth", tmp_path / "tool").value
    assert results.rows[0].metrics["recall"] == 1
    assert "Labels left out for having no audio: 1 (b)." in results.notes


def test_an_empty_tier_gives_way_to_its_numbered_twin(tmp_path):
    labelled(tmp_path / "in" / "a.wav", ("phones", [(0, 0.5, "")]), ("phones-2", PHONES))
    phonekit_app.convert(tmp_path / "in", tmp_path / "a.csv", tier="phones")
    assert [row["label"] for row in table(tmp_path / "a.csv")] == ["", "s", "ã", "t"]


def test_a_corrected_table_wins_and_a_mere_export_does_not(tmp_path, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    for name in "ab":
        put(sound(tmp_path / f"{name}.wav").with_suffix(".phn"), PHN.format("x", name))
    export = tmp_path / "phones.csv"
    phonekit_app.convert(tmp_path, export, overrides=[{"corpus.fold": {"a": "folded"}}])
    assert labels(tmp_path) == {"a": "x a", "b": "x b"}
    export.write_bytes(export.read_bytes().replace(b"folded", b"corrected"))
    assert labels(tmp_path) == {"a": "x corrected", "b": "x b"}
    assert "phones.csv differs" in load(tmp_path).notes[0]
    assert "phones.csv differs" in phonekit_app.measure(tmp_path, out=elsewhere / "m.csv").notes[0]
    assert "phones.csv differs" in phonekit_app.segment(tmp_path, out=elsewhere / "out").notes[0]
    os.utime(export, (1e9, 1e9))
    assert labels(tmp_path) == {"a": "x a", "b": "x b"}
    assert "those are used" in load(tmp_path).notes[0]


EAF = """<ANNOTATION_DOCUMENT><HEADER><MEDIA_DESCRIPTOR MEDIA_URL="{}" RELATIVE_MEDIA_URL="{}"/>
</HEADER><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="0"/>
<TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="500"/></TIME_ORDER><TIER TIER_ID="phones"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
<ANNOTATION_VALUE>k</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>"""


@pytest.mark.parametrize(
    ("audio", "relative", "name"),
    [
        ("corpus/ZOOM1.wav", "./ZOOM1.wav", "ZOOM1"),
        ("corpus/card/ZOOM1.wav", "../gone/ZOOM1.wav", "card/ZOOM1"),
        ("elsewhere/ZOOM1.wav", "../elsewhere/ZOOM1.wav", "story"),
    ],
)
def test_an_elan_file_finds_its_recording_by_its_link(audio, relative, name, tmp_path):
    sound(tmp_path / audio)
    eaf = put(tmp_path / "corpus" / "story.eaf", EAF.format("file:///C:/old/ZOOM1.wav", relative))
    assert labels(tmp_path / "corpus") == {name: "k"}
    if "gone" not in relative:
        assert find_recordings([eaf])[0].audio.resolve() == tmp_path / audio


def test_a_video_is_a_recording_unless_its_audio_is_beside_it(tmp_path):
    for name in ("a.MP4", "b.mov", "b.wav"):
        put(tmp_path / name, b"")
    assert [each.audio.name for each in find_recordings([tmp_path])] == ["a.MP4", "b.wav"]


def test_a_drive_that_numbers_no_file(tmp_path, monkeypatch):
    for speaker in ("anna", "ben"):
        labelled(tmp_path / speaker / "a.wav")
    stat = os.stat

    def unnumbered(*arguments, **options):
        mode, _, *rest = stat(*arguments, **options)
        return os.stat_result((mode, 0, *rest))

    monkeypatch.setattr(os, "stat", unnumbered)
    assert [each.id for each in find_recordings([tmp_path])] == ["anna/a", "ben/a"]


def test_a_worker_may_have_another_working_directory(tmp_path, monkeypatch):
    labelled(tmp_path / "corpus" / "a.wav")
    monkeypatch.chdir(tmp_path)
    sent = pickle.dumps(load(tmp_path.joinpath("corpus").relative_to(tmp_path)).utterances[0])
    monkeypatch.chdir(tmp_path / "corpus")
    assert pickle.loads(sent).audio.loaded().duration == 0.5


def test_the_words_are_the_references_parent(tmp_path):
    labelled(tmp_path / "a.wav", words=WORDS, phones=PHONES)
    assert list(load(tmp_path).utterances[0].tier.parent) == WORDS
    assert load(tmp_path, tier="words").utterances[0].tier.parent is None


def test_the_settings_apply_to_utterances_in_memory(tmp_path):
    tier = Tier.from_intervals("phones", evenly("h# ao q noise"))
    one = Utterance("anna/sx1", "anna", phonekit.read_audio(sound(tmp_path / "a.wav")), tier)
    corpus = {"exclude": "sa1", "fold": {"h#": "x", "ao": "aa", "q": None}, "silence": ["h#"]}
    given = [one, replace(one, id="anna/sa1")]
    results = phonekit.run({"segmenter": "grid", "corpus": corpus}, corpus=given, jobs=1)
    (tier,) = (each.utterance.tier for each in results.predictions)
    assert (tier.labels, list(tier.silent)) == (("x", "aa", "noise"), [True, False, False])


LAYOUT = """
import phonekit
from phonekit_app import CorpusLayout, Found

class Takes(CorpusLayout):
    def recognises(self, folder, files):
        return "takes.list" in files

    def recordings(self, folder, files):
        for line in (folder / "takes.list").read_text().splitlines():
            speaker, audio, labels = line.split()
            yield Found(speaker, folder / audio, (folder / labels,), speaker=speaker)

@phonekit.hookimpl
def phonekit_corpora():
    return {"takes": Takes}
"""


def test_a_plugin_file_adds_a_layout_for_every_command(tmp_path, cli, own_registry):
    corpus = labelled(tmp_path / "corpus" / "ben" / "a.wav").parents[1]
    sound(corpus / "odd" / "1.wav")
    put(corpus / "odd" / "x.phn", PHN.format("a", "b"))
    put(corpus / "odd" / "takes.list", "zoe 1.wav x.phn\n")
    plugin = "--plugin", put(tmp_path / "takes.py", LAYOUT)
    assert "2 with labels" in cli("check", corpus, *plugin).out
    assert {e.id: e.speaker for e in load(corpus).utterances} == {"ben/a": "ben", "odd/zoe": "zoe"}
    assert cli("features", "mfcc", corpus, "--out", tmp_path / "out", *plugin).code == 0
    assert list((tmp_path / "out" / "odd").glob("zoe.*"))
