"""Which text a recording is aligned with, and what a recipe and `score` make of words."""

from pathlib import Path

import numpy as np
import pytest
from corpus_trees import PHONES, grid, labelled, put, sound, tone

import phonekit
import phonekit_app
from phonekit import CorpusStep, PhonekitError, Turn
from phonekit_app.corpus.discovery import find_recordings
from phonekit_app.corpus.settings import CorpusSettings
from phonekit_app.corpus.transcript import read_turns
from phonekit_app.formats.audio import AudioFile

WORDS = [(0.1, 0.3, "most"), (0.3, 0.5, "young")]
LATE = [(0.14, 0.3, "Most"), WORDS[1]]
COPIES = ("words", WORDS), ("phones", PHONES)
SRT = "1\n00:00:00,100 --> 00:00:00,400\nMost young.\n"


def turns(folder, **options):
    found = find_recordings([folder])[0]
    return read_turns(found, AudioFile(found.audio), **options)


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"txt": "Most young", "TextGrid": grid(words=WORDS)}, Turn("Most young")),
        ({"lab": "m ow", "txt": "Most young"}, Turn("m ow")),
        ({"lab": "0 5000000 m\n", "txt": "0 8000 Most young"}, Turn("Most young")),
        ({"txt": "most\nyoung", "srt": SRT}, Turn("Most young.", 0.1, 0.4, exact=False)),
        ({"txt": "Most tongues", "srt": SRT}, Turn("Most tongues")),
        ({"srt": SRT, "TextGrid": grid(words=WORDS)}, Turn("Most young.", 0.1, 0.4, exact=False)),
        ({"txt.txt": "Most"}, Turn("Most")),
        ({"txt": "Most", "TextGrid": "damaged"}, Turn("Most")),
        ({"TextGrid": grid(transcript=[(0.1, 0.5, "Most young")])}, Turn("Most young", 0.1, 0.5)),
    ],
)
def test_the_plain_candidate_is_taken(files, wanted, tmp_path):
    sound(tmp_path / "a.wav")
    for suffix, content in files.items():
        put(tmp_path / f"a.{suffix}", content)
    assert turns(tmp_path) == (wanted,)


def test_turns_after_the_recordings_end_are_not_dropped_in_silence(tmp_path):
    sound(tmp_path / "a.wav")
    put(tmp_path / "a.srt", f"{SRT}\n2\n00:00:20,000 --> 00:00:21,000\nThanks for watching.\n")
    assert len(turns(tmp_path)) == 2
    for late in (SRT.replace("00:00:00", "01:00:00"), SRT + SRT.replace("00:00:00", "01:00:00")):
        put(tmp_path / "a.srt", late)
        with pytest.raises(PhonekitError, match=r"lasts 0.500 s, but .* a turn at 3600.100 s"):
            turns(tmp_path)


def test_a_near_miss_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put(sound(tmp_path / "New Recording 3.wav").with_suffix(".docx"), "PK")
    with pytest.raises(PhonekitError, match=r"save New Recording 3\.docx as plain text"):
        turns(tmp_path)
    with pytest.raises(PhonekitError, match=r'in quotes: "New Recording 3\.wav"'):
        find_recordings([Path("New"), Path("Recording"), Path("3.wav")])


def test_without_one_the_message_says_what_to_do(tmp_path):
    labelled(tmp_path / "a.wav")
    with pytest.raises(PhonekitError, match="no transcript"):
        turns(tmp_path)
    labelled(tmp_path / "a.wav", x=[(0, 0.5, "most young")], y=[(0, 0.5, "de meeste jongen")])
    with pytest.raises(PhonekitError, match=r"'x'.*'y'.*--within"):
        turns(tmp_path)
    assert [(t.speaker, t.text[:2]) for t in turns(tmp_path, within=["y", "x"])] in (
        [("x", "mo"), ("y", "de")],
        [("y", "de"), ("x", "mo")],
    )
    with pytest.raises(PhonekitError, match="no tier 'z'"):
        turns(tmp_path, within=["z"])


@pytest.mark.parametrize(("crosstalk", "channels"), [(0.1, [2, 1]), (0.9, [None, None])])
def test_a_speaker_has_a_channel_where_it_is_clearly_louder(crosstalk, channels, tmp_path):
    labelled(tmp_path / "a.wav", anna=[(0, 0.25, "most young")], ben=[(0.25, 0.5, "rise early")])
    gains = np.repeat([[crosstalk, 1], [1, crosstalk]], 4_000, axis=0)
    sound(tmp_path / "a.wav", samples=gains * tone()[:, None])
    assert [(t.speaker, t.channel) for t in turns(tmp_path)] == [
        *zip(("anna", "ben"), channels, strict=True)
    ]
    assert phonekit_app.check(tmp_path).value.errors == []


def test_a_real_conversation_in_one_channel(data):
    (found,) = find_recordings([data / "spontaneous" / "michaelandsickmichael.flac"])
    own = {(turn.speaker, turn.channel) for turn in read_turns(found, AudioFile(found.audio))}
    assert own == {("michael", None), ("sickmichael", None)}


@pytest.mark.parametrize(("source", "first"), [("text", "Must"), ("words", "most")])
def test_a_recipe_aligns_from_spelling(source, first, tmp_path):
    labelled(tmp_path / "a.wav", words=WORDS, phones=PHONES)
    put(tmp_path / "a.txt", "Must young!")
    dictionary = put(tmp_path / "my.dict", "young Y UW1 NG\n")
    settings = {"source": source, "language": "en", "dictionary": str(dictionary)}
    step = phonekit.build(CorpusStep, {"spelling": settings})
    (utterance,) = step(CorpusSettings().read(tmp_path).utterances)
    assert [word.text for word in utterance.transcript.words] == [first, "young"]
    assert utterance.transcript.words[1].phones == ("Y", "UW1", "NG")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ctm", "a 1 0.14 0.16 MOST\na 1 0.3 0.2 YOUNG\n"),
        ("a.TextGrid", grid(words=LATE)),
        ("a.TextGrid", grid(words=LATE, phones=[(0.14, 0.5, "s")])),
        ("a.TextGrid", grid(*COPIES, ("words-2", LATE), ("phones-2", [(0.14, 0.5, "s")]))),
    ],
)
def test_score_gives_word_edges_for_any_tool(name, content, tmp_path):
    labelled(tmp_path / "truth" / "a.wav", words=WORDS, phones=PHONES)
    tool = put(tmp_path / "tool" / name, content).parent
    metrics = phonekit_app.score(tmp_path / "truth", tool).value.rows[0].metrics
    scores = metrics["word_within_25ms"], metrics["word_within_50ms"], metrics["word_error_ms"]
    assert scores == pytest.approx((3 / 4, 1, 10))


def test_the_references_own_words_earn_no_score(tmp_path):
    truth = put(tmp_path / "a.TextGrid", grid(*COPIES))
    cut = put(tmp_path / "b.TextGrid", grid(*COPIES, segments=[(0, 0.2, ""), (0.2, 0.5, "")]))
    assert "word_within_25ms" not in phonekit_app.score(truth, cut).value.rows[0].metrics
    again = put(tmp_path / "c.TextGrid", grid(("words", WORDS), ("words-2", LATE)))
    scored = phonekit_app.score(truth, again, tier="words")
    assert scored.value.rows[0].metrics["word_within_25ms"] == 3 / 4
