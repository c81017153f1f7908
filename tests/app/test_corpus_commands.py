"""`phonekit check`, `convert` and `score`."""

import json
import shutil

import pytest
from corpus_trees import PHONES, grid, intervals, labelled, put, sound, table

import phonekit

WORDS = [(0, 0.1, ""), (0.1, 0.5, "sãt")]
# reference   0.1      0.25      0.4
# predicted  .09 .11   0.28      0.4      two hits one to one, of three and of four
GUESS = [(0, 0.09, ""), (0.09, 0.11, ""), (0.11, 0.28, ""), (0.28, 0.4, ""), (0.4, 0.5, "")]


@pytest.fixture
def corpus(tmp_path):
    for speaker in ("anna", "bob"):
        labelled(tmp_path / "corpus" / speaker / "a.wav", words=WORDS, phones=PHONES)
    return tmp_path / "corpus"


def test_check_sums_up_a_sound_corpus(cli, corpus):
    sound(corpus / "bob" / "a.wav", 44_100)
    done = cli("check", corpus)
    assert done.code == 0
    for said in ("2 usable", "Speakers: 2", "16000 Hz (1), 44100 Hz (1)", "ã 2", "No problems"):
        assert said in done.out


def test_check_lists_every_problem_at_once(cli, corpus):
    put(corpus / "both.wav", b"")
    put(corpus / "both.phn", "0 100 a\nx y z\n")
    put(corpus / "stray.TextGrid", grid(phones=PHONES))
    sound(corpus / "bare.wav")
    sound(labelled(corpus / "silent.wav"), samples=[0.0] * 8_000)
    sound(labelled(corpus / "loud.wav"), samples=[1.0, 0.0] * 4_000)
    shutil.copy(corpus / "anna" / "a.wav", labelled(corpus / "copy.wav"))
    labelled(corpus / "half.wav", words=WORDS, phones=[(0, 0.2, "\x1b[2J"), (0.2, 0.5, "")])
    done = cli("check", corpus)
    assert done.code == 3
    assert "\x1b" not in done.out
    for said in (
        "both.wav is empty",
        "both.phn, line 2",
        "stray.TextGrid: No audio",
        "bare.wav: It has no timed labels",
        "silent.wav: It is digital silence",
        "loud.wav: It is clipped: 50.0%",
        "copy.wav: It is a copy of",
        "half.wav: Tier 'phones' is unlabelled from 0.200 to 0.500 s",
        "Speakers are unknown for 5",
    ):
        assert said in done.out


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--set", "corpus.fold=timit39"], "Did you mean 'timit-39'"),
        (["--set", "corpus.teir=x"], "Did you mean 'tier'"),
        (["--set", "corpus.names=digit"], "needs {speaker} or {label}"),
        (["--set", "corpus.include=nobody"], "leave none of the recordings"),
    ],
)
def test_a_wrong_setting_gets_one_message(options, said, cli, corpus):
    done = cli("check", corpus, *options)
    assert (done.code, said in done.err) == (1, True)


def test_a_folder_becomes_one_table(cli, corpus, tmp_path):
    put(corpus / "carl" / "b.ctm", "b 1 0.5 0.25 k 0.75\n")
    put(corpus / "bad.TextGrid", "")
    done = cli("convert", corpus, tmp_path / "all.csv")
    assert (done.code, "bad.TextGrid" in done.err) == (3, True)
    rows = table(tmp_path / "all.csv")
    assert ",".join(rows[0]) == "file,speaker,tier,label,start,end,duration,word,confidence"
    assert ",".join(rows[3].values()) == "anna/a,anna,phones,s,0.1,0.25,0.15,sãt,"
    assert ",".join(rows[-1].values()) == "carl/b,carl,labels,k,0.5,0.75,0.25,,0.75"
    assert len(rows) == 13


def test_a_table_of_one_tier_keeps_its_words_and_takes_a_label_map(cli, corpus, tmp_path):
    cli("convert", corpus, tmp_path / "a.csv", "--tier", "phones", "--set", "corpus.fold={s: z}")
    rows = table(tmp_path / "a.csv")
    assert [(row["label"], row["word"]) for row in rows[:2]] == [("", ""), ("z", "sãt")]
    assert len(rows) == 8


@pytest.mark.parametrize("suffix", [".csv", ".mlf", ".ctm"])
def test_a_corpus_goes_into_one_file_and_out_again(suffix, cli, corpus, tmp_path):
    assert cli("convert", corpus, tmp_path / f"all{suffix}").code == 0
    assert cli("convert", tmp_path / f"all{suffix}", tmp_path / "again").code == 0
    for speaker in ("anna", "bob"):
        tier = phonekit.read_labels(tmp_path / "again" / speaker / "a.TextGrid")[-1]
        assert list(tier)[1:] == PHONES[1:]


def test_names_inside_a_file_stay_inside_the_out_folder(cli, tmp_path):
    cli("convert", put(tmp_path / "all.ctm", "../a 1 0 1 x\n/b/c 1 0 1 y\n"), tmp_path / "out")
    made = sorted(str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.TextGrid"))
    assert made == ["out/a.TextGrid", "out/b/c.TextGrid"]


def test_a_format_of_one_tier_takes_the_right_one_and_says_so(cli, corpus, tmp_path):
    done = cli("convert", corpus / "bob" / "a.TextGrid", tmp_path / "a.phn")
    assert "'phones' was taken" in done.err
    assert (tmp_path / "a.phn").read_text("utf-8").startswith("0 1600 sil\n1600 4000 s\n")
    cli("convert", corpus, tmp_path / "words", "--to", "wrd")
    assert (tmp_path / "words/bob/a.wrd").read_text("utf-8") == "0 1600 sil\n1600 8000 sãt\n"


@pytest.mark.parametrize(
    ("label", "name", "said"),
    [
        ("a b", "a.ctm", "a space"),
        ("a\nb", "a.lab", "line break"),
        ("a", "a.phn", "--rate"),
        ("a", "a.segs", "writes no"),
    ],
)
def test_what_a_format_cannot_hold_is_refused_and_not_lost(label, name, said, cli, tmp_path):
    source = put(tmp_path / "in.TextGrid", grid(phones=[(0, 0.5, label)]))
    done = cli("convert", source, tmp_path / name)
    assert (done.code, said in done.err, (tmp_path / name).exists()) == (1, True, False)


def test_an_elan_file_links_the_recording_that_its_labels_had(cli, corpus, tmp_path):
    cli("convert", corpus / "bob" / "a.TextGrid", tmp_path / "elan" / "story.eaf")
    assert "1 with labels" in cli("check", tmp_path / "elan").out


def test_convert_replaces_nothing_but_may_run_twice(cli, corpus, tmp_path):
    source = corpus / "bob" / "a.TextGrid"
    before = source.read_bytes()
    assert "left alone" in cli("convert", source, source).err
    assert cli("convert", corpus, corpus).code == 3
    assert source.read_bytes() == before
    assert [cli("convert", corpus, corpus / "all.csv").code for _ in range(2)] == [0, 0]
    assert intervals(table(corpus / "all.csv"))[2:6] == PHONES


@pytest.fixture
def scores(cli, tmp_path, monkeypatch):
    """Score with `--out`, without drawing the report, and return the command and its row."""
    monkeypatch.setattr("phonekit_app.report.page.write_report", lambda results, folder: None)

    def run(*arguments):
        shutil.rmtree(tmp_path / "scored", ignore_errors=True)
        done = cli("score", *arguments, "--out", tmp_path / "scored")
        assert done.code != 1, done.err
        results = json.loads((tmp_path / "scored" / "results.json").read_text("utf-8"))
        return done, results["rows"][0]

    return run


def hits(row):
    return pytest.approx((row["metrics"]["precision"], row["metrics"]["recall"]))


def test_two_files_are_scored_one_to_one_with_the_lenient_scores_beside(scores, tmp_path):
    reference = put(tmp_path / "truth.TextGrid", grid(phones=PHONES))
    predicted = put(tmp_path / "guess.txt", "".join(f"{t}\t{t}\n" for _, t, _ in GUESS[:-1]))
    done, row = scores(reference, predicted)
    assert hits(row) == (2 / 4, 2 / 3)
    assert row["metrics"]["lenient_precision"] == 3 / 4
    assert "lenient" in done.out
    assert "error_rate" not in row["metrics"]
    assert hits(scores(reference, predicted, "--tolerance-ms", 30)[1]) == (3 / 4, 3 / 3)


def test_a_missing_or_unreadable_prediction_counts_as_missed(scores, corpus, tmp_path):
    put(tmp_path / "tool" / "anna" / "a.TextGrid", grid(mine=GUESS))
    put(tmp_path / "tool" / "boundaries.csv", "file,time,confidence\nanna/a.TextGrid,0.1,0.5\n")
    done, row = scores(corpus, tmp_path / "tool")
    assert (done.code, (2 / 4, 2 / 6)) == (0, hits(row))
    assert "missing, and count as missed: 1 (bob/a)" in " ".join(done.out.split())
    put(tmp_path / "tool" / "bob" / "a.lab", "0 50000000 a\n")
    done, row = scores(corpus, tmp_path / "tool")
    assert (done.code, (2 / 4, 2 / 6)) == (3, hits(row))


@pytest.mark.parametrize("name", ["segments", "auto", "MAU"])
def test_a_copy_of_the_reference_is_not_taken_for_the_prediction(name, scores, corpus, tmp_path):
    content = grid(("words", WORDS), ("phones", PHONES), (name, GUESS))
    files = corpus / "bob" / "a.TextGrid", put(tmp_path / "a.TextGrid", content)
    assert hits(scores(*files)[1]) == (2 / 4, 2 / 3)
    assert hits(scores(*files, "--predicted-tier", "phones")[1]) == (1, 1)


def test_labelled_output_gets_each_phones_duration_error_and_bias(scores, corpus, tmp_path):
    lines = [
        f"{who}/a 1 {x}\n"
        for who in ("anna", "bob")
        for x in ("0.1 0.17 s", "0.27 0.13 ã", "0.4 0.1 t")
    ]
    done, row = scores(corpus, put(tmp_path / "tool.ctm", "".join(lines)))
    (bias,) = (values for name, values in row["details"]["per_label"].items() if "bias" in name)
    assert {x: bias[x] for x in "sãt"} == pytest.approx({"s": 20, "ã": -20, "t": 0}, abs=1e-6)
    assert row["metrics"]["error_rate"] == 0
    assert "ã" in done.out


def test_unlabelled_speech_is_not_scored(scores, tmp_path):
    half = [(0, 0.1, ""), (0.1, 0.25, "s"), (0.25, 0.5, "")]
    reference = put(tmp_path / "a.TextGrid", grid(words=WORDS, phones=half))
    assert hits(scores(reference, put(tmp_path / "b.TextGrid", grid(phones=PHONES)))[1]) == (1, 1)


def test_folders_that_share_no_name_are_an_error(cli, corpus, tmp_path):
    put(tmp_path / "tool" / "other.TextGrid", grid(phones=PHONES))
    done = cli("score", corpus, tmp_path / "tool")
    assert (done.code, "paired by name" in done.err) == (1, True)
