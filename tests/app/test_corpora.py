"""Corpora as people keep them."""

import unicodedata

import pytest
from corpus_trees import PHONES, grid, labelled, put, sound

import phonekit
from phonekit import PhonekitError
from phonekit.host import matches
from phonekit_app.corpus.discovery import find_recordings
from phonekit_app.corpus.label_map import label_map
from phonekit_app.corpus.settings import CorpusSettings

WORDS = [(0, 0.1, ""), (0.1, 0.5, "sãt")]
OTHER = [(0, 0.3, "x"), (0.3, 0.5, "y")]


def load(folder, **settings):
    return phonekit.build(CorpusSettings, settings).read(folder)


def speakers(folder, **settings):
    return {each.id: each.speaker for each in load(folder, **settings).utterances}


def timit_sentence(stem, case, audio):
    for suffix, format in audio:
        sound(stem.with_name(stem.name + suffix), format=format)
    texts = {".phn": "0 1600 h#\n1600 3000 q\n3000 6400 ix\n6400 7950 h#\n"}
    texts |= {".wrd": "1600 6400 a\n", ".txt": "0 8000 A sentence.\n"}
    for suffix, text in texts.items():
        put(stem.with_suffix(case(suffix)), text)


@pytest.mark.parametrize(
    ("case", "audio"),
    [
        (str.upper, [(".WAV", "NIST")]),
        (str.lower, [(".wav", "NIST")]),
        (str.upper, [(".WAV", "NIST"), (".WAV.wav", "WAV")]),
        (str.lower, [(".flac", "FLAC")]),
    ],
    ids=["TIMIT", "timit", "with-copies", "ntimit"],
)
def test_timit_as_distributed(case, audio, tmp_path, cli):
    folders = ["timit/test/dr2/mabc0", "timit/train/dr1/fcjf0"]
    for folder in folders:
        for name in ("sa1", "sx10"):
            timit_sentence(tmp_path / case(f"{folder}/{name}"), case, audio)
    put(tmp_path / case(f"{folders[0]}/._sx10.wav"), b"\0\5\x16\7")
    put(tmp_path / "__MACOSX" / "sx10.wav", b"\0\5\x16\7")
    put(tmp_path / case("timit/doc/prompts.txt"), "; prompts\nShe had your dark suit. (sa1)\n")
    put(tmp_path / "train_data.csv", "index,filename,speaker_id\n1,SX10.WAV,FCJF0\n")
    corpus = load(tmp_path, exclude="sa[12]", fold="timit-39")
    assert (corpus.skipped, corpus.notes) == ([], [])
    assert [(each.id, each.speaker) for each in corpus.utterances] == [
        (case(f"{folder}/sx10"), case(folder[-5:])) for folder in folders
    ]
    tier = corpus.utterances[0].tier
    assert list(tier) == [(0, 0.1, "sil"), (0.1875, 0.4, "ih"), (0.4, 0.5, "sil")]
    assert list(tier.silent) == [True, False, True]
    assert list(tier.boundaries) == [0.1, 0.1875, 0.4]
    assert "No problems" in cli("check", tmp_path).out


def test_the_arabic_speech_corpus_as_distributed(tmp_path):
    for folder, first in ((tmp_path, "bb"), (tmp_path / "test set", "$$")):
        phones = [(0, 0.1, "sil"), (0.1, 0.2, first), (0.2, 0.3, "ii0'"), (0.3, 0.5, "E ")]
        sound(folder / "wav" / "ARA NORM  0002.wav", 48_000)
        put(folder / "textgrid" / "ARA NORM  0002.TextGrid", grid(phones=phones, words=WORDS))
        put(folder / "lab" / "ARA NORM  0002.lab", "waraj~aHa Alt~aqoriyru")
        put(folder / "orthographic-transcript.txt", '"ARA NORM  0002.wav" "waraj~aHa"\n')
    corpus = load(tmp_path, fold="arabic-short")
    assert not corpus.skipped
    assert [(u.id, u.speaker, u.audio.rate, u.tier.labels) for u in corpus.utterances] == [
        ("test set/wav/ARA NORM  0002", None, 48_000, ("sil", "$", "i0'", "E")),
        ("wav/ARA NORM  0002", None, 48_000, ("sil", "b", "i0'", "E")),
    ]


@pytest.mark.parametrize(
    ("audio", "labels"),
    [
        ("{}/a.wav", "{}/a.TextGrid"),
        ("{}/a.wav", "{}/A.textgrid"),
        ("{}/a.wav", "{}/a.wav.TextGrid"),
        ("{}/a.b c.wav", "{}/a.b c.TextGrid"),
        ("{}/é.wav", unicodedata.normalize("NFD", "{}/é.TextGrid")),
        ("wav/{}/a.wav", "textgrid/{}/a.TextGrid"),
        ("{}/audio/a.wav", "{}/TextGrids/a.TextGrid"),
        ("{}/a.wav", "labels/{}/a.TextGrid"),
        ("field trip/{}/a.wav", "corrected_v2/{}/a.TextGrid"),
    ],
)
def test_one_stem_in_two_speakers_folders_is_paired_rightly(audio, labels, tmp_path):
    for speaker in ("Zoé", "ali"):
        sound(tmp_path / audio.format(speaker))
        put(tmp_path / labels.format(speaker), grid(phones=[(0, 0.5, speaker)]))
    found = [(each.speaker, each.tier.labels) for each in load(tmp_path).utterances]
    assert found == [("Zoé", ("Zoé",)), ("ali", ("ali",))]


def test_another_speakers_labels_are_never_borrowed(tmp_path):
    sound(tmp_path / "anna" / "a.wav")
    labelled(tmp_path / "bob" / "b.wav")
    put(tmp_path / "bob" / "a.TextGrid", grid(phones=PHONES))
    corpus = load(tmp_path)
    assert [each.id for each in corpus.utterances] == ["bob/b"]
    assert corpus.notes == [
        "Recordings left out for having no labels: 1 (anna/a).",
        "Labels left out for having no audio: 1 (bob/a).",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("all.mlf", '#!MLF!#\n"/x/anna/a.rec"\n0 5000000 p\n.\n"*/B.lab"\n0 5000000 q\n.\n'),
        ("exp/phones.ctm", "anna/a 1 0 0.5 p\nb 1 0 0.5 q\n"),
        ("all.csv", "file,start,end,label\nanna\\a.wav,0,0.5,p\nb.wav,0,0.5,q\n"),
    ],
)
def test_one_file_may_label_a_whole_corpus(name, content, tmp_path):
    for path in ("anna/a.wav", "bob/a.wav", "bob/b.wav"):
        sound(tmp_path / path)
    put(tmp_path / name, content)
    assert {u.id: u.tier.labels for u in load(tmp_path).utterances} == {
        "anna/a": ("p",),
        "bob/b": ("q",),
    }


def test_an_ambiguous_name_in_such_a_file_is_a_problem_and_no_guess(tmp_path):
    for path in ("anna/a.wav", "bob/a.wav", "bob/b.wav"):
        sound(tmp_path / path)
    put(tmp_path / "all.ctm", "a 1 0 0.5 p\nb 1 0 0.5 q\n")
    assert "'a' may be anna/a or bob/a" in str(*load(tmp_path).skipped)


def test_ids_never_collide_and_no_file_comes_twice(tmp_path):
    for name in ("x/a.wav", "x/a.mp3", "y/a.wav"):
        sound(tmp_path / name)
    (tmp_path / "x" / "loop").symlink_to(tmp_path / "x")

    def ids(*paths):
        return [each.id for each in find_recordings([tmp_path / path for path in paths])]

    assert ids("x", "x/a.wav") == ["a", "a.mp3"]
    assert ids("x", "y") == ["x/a", "x/a.mp3", "y/a"]
    assert ids("x/a.wav", "y/a.wav") == ["x/a", "y/a"]
    with pytest.raises(PhonekitError, match="does not exist"):
        ids("z")


def test_speakers_come_from_a_manifest_a_pattern_or_the_folder(tmp_path):
    for name in ("train/s1/x_p7_0", "train/s1/other", "train/loose", "s2/wav/y"):
        labelled(tmp_path / f"{name}.wav")
    assert list(speakers(tmp_path).values()) == ["s2", None, "s1", "s1"]
    assert list(speakers(tmp_path, names="*_{speaker}_*").values()) == ["s2", None, "s1", "p7"]
    put(
        tmp_path / "speakers.csv",
        "File Name;Speaker\r\nloose.wav;Zoé\r\ns1/other;007\r\n",
        "latin-1",
    )
    assert list(speakers(tmp_path).values()) == ["s2", "Zoé", "007", "s1"]
    assert list(speakers(tmp_path, include=["zo*", "S2"])) == ["s2/wav/y", "train/loose"]


def test_a_name_is_the_label_only_where_there_is_no_label_file(tmp_path):
    sound(tmp_path / "recordings" / "7_theo_0.wav")
    labelled(tmp_path / "recordings" / "8_theo_0.wav")
    named, filed = load(tmp_path, names="{label}_{speaker}_{take}").utterances
    assert (named.speaker, named.tier.name, list(named.tier)) == ("theo", "words", [(0, 0.5, "7")])
    assert list(filed.tier) == PHONES


def test_patterns_fit_the_id_a_part_of_it_or_the_speaker():
    assert all(matches("TRAIN/DR1/SA1", "anna", [p]) for p in ("sa[12]", "train/*", "dr1", "An*"))
    assert not matches("TRAIN/DR1/SA1", None, ["sa", "R1", "anna"])


@pytest.mark.parametrize("name", ["phones", "phone", "Phones", "MAU", "spk - phone", "phones@A"])
@pytest.mark.parametrize("wanted", [None, "phones", "3"])
def test_the_phones_are_found_under_their_many_names(name, wanted, tmp_path):
    others = ("ORT-MAU", WORDS), ("KAN-MAU", OTHER)
    labelled(tmp_path / "a.wav", *others, (name, PHONES), ("phones ", [(0.2, "H*")]))
    assert list(load(tmp_path, tier=wanted).utterances[0].tier) == PHONES


@pytest.mark.parametrize(
    ("first", "second", "wanted"),
    [("Mary", "Mary", "Mary"), ("a - phone", "b - phone", None), ("x", "y", None), ("x", "y", "z")],
)
def test_an_unclear_tier_gets_a_list_and_a_number_selects(first, second, wanted, tmp_path, cli):
    labelled(tmp_path / "a.wav", (first, PHONES), (second, OTHER))
    done = cli("check", tmp_path, *(["--tier", wanted] if wanted else []))
    assert f"The tiers are 1 '{first}', 2 '{second}'" in done.out
    assert list(load(tmp_path, tier=2).utterances[0].tier) == OTHER


def test_the_only_interval_tier_is_taken_and_a_point_tier_gives_boundaries(tmp_path):
    labelled(tmp_path / "a.wav", tones=[(0.2, "H"), (0.3, "L")], ipa=PHONES)
    assert list(load(tmp_path).utterances[0].tier) == PHONES
    assert list(load(tmp_path, tier="tones").utterances[0].tier.boundaries) == [0.2, 0.3]


def test_gaps_and_empty_intervals_are_silence_and_so_is_what_the_recipe_says(tmp_path):
    labelled(tmp_path / "a.wav", phones=[(0.1, 0.2, "a"), (0.2, 0.3, " "), (0.35, 0.49, "noise")])
    tier = load(tmp_path, silence=["noise"]).utterances[0].tier
    assert list(tier) == [
        (0, 0.1, ""),
        (0.1, 0.2, "a"),
        (0.2, 0.3, ""),
        (0.3, 0.35, ""),
        (0.35, 0.5, "noise"),
    ]
    assert list(tier.silent) == [True, False, True, True, True]


def test_empty_phones_under_a_word_are_unlabelled_and_counted(tmp_path):
    words = [(0, 0.2, "one"), (0.2, 0.3, ""), (0.3, 0.5, "two")]
    labelled(tmp_path / "a.wav", words=words, phones=[(0, 0.19, "w"), (0.19, 0.5, "")])
    corpus = load(tmp_path)
    assert corpus.utterances[0].unlabelled == ((0.3, 0.5),)
    assert corpus.notes[0].startswith("0.2 s of speech are unlabelled")


def test_a_label_map_keeps_labels_as_text(tmp_path):
    names = [unicodedata.normalize("NFD", "ã"), "A", "a", "2", "~", "no", "010", "x"]
    labelled(tmp_path / "a.wav", phones=[(n / 16, (n + 1) / 16, x) for n, x in enumerate(names)])
    fold = put(tmp_path / "map.yaml", "ã: an\nA: ~\n2: 9\n~: no\nno: on\n010: 1e3\nx: null\n")
    labels = load(tmp_path, fold=str(fold)).utterances[0].tier.labels
    assert labels == ("an", "~", "a", "9", "no", "on", "1e3")
    assert load(tmp_path, fold={"ã": "a", "x": None}).utterances[0].tier.labels[::6] == ("a", "010")


@pytest.mark.parametrize(
    ("content", "said"),
    [("a: b\na: c\n", "line 2: 'a' is mapped twice"), ("a:\n", "line 1"), ("@: a\n", "in quotes")],
)
def test_a_bad_label_map_is_refused_before_any_audio_is_read(content, said, tmp_path):
    with pytest.raises(PhonekitError, match=said):
        phonekit.build(CorpusSettings, {"fold": str(put(tmp_path / "map.yaml", content))})


TIMIT_61 = (
    "iy ih eh ey ae aa aw ay ah ao oy ow uh uw ux er ax ix axr ax-h jh ch b d g p t k dx q s sh z "
    "zh f th v dh m n ng em nx en eng l r w y hh hv el bcl dcl gcl pcl tcl kcl epi pau h#"
)


@pytest.mark.parametrize("count", [39, 48])
def test_timits_foldings_have_their_number_of_classes(count):
    fold = label_map(f"timit-{count}").changes
    classes = {fold.get(label, label) for label in [*TIMIT_61.split(), ""]}
    assert (len(TIMIT_61.split()), len(classes - {None}), fold[""]) == (61, count, "sil")


def test_the_real_corpora_have_their_known_counts(data):
    timit = load(data / "timit-sample", exclude=["sa[12]"]).utterances
    assert (len(timit), len({each.speaker for each in timit})) == (96, 12)
    assert sum(len(each.tier.boundaries) for each in timit) == 3_626
    folded = load(data / "timit-sample", exclude=["sa[12]"], fold="timit-39").utterances
    assert sum(len(each.tier) for each in folded) == 3_656
    names = "{label}_{speaker}_{take}"
    assert len(set(speakers(data / "fsdd", names=names, include="*_0").values())) == 6
    assert len(set(speakers(data / "an4-digits", names=names).values())) == 83
    assert set(speakers(data / "arctic-bdl", include="*1").values()) == {None}
    assert set(speakers(data / "voxangeles", include="a*").values()) >= {"ace", "aeb", "ajp"}
