"""Transcripts as people have them, read as turns."""

import json
import math
import time
from contextlib import suppress
from pathlib import Path

import pytest
from corpus_trees import grid, put, sound

import phonekit
from phonekit import PhonekitError, Turn
from phonekit_app.formats.turns import NoTranscriptError, read_turns

CUES = [(0.1, 1.5, "Most young"), (1.5, 2.25, "rise & <unk> shine.")]
SEGMENTS = [{"start": start, "end": end, "text": f" {text}"} for start, end, text in CUES]
ROUGH = {
    "a.srt": "1\n00:00:00,100 --> 00:00:01,500\n{\\an8}<i>Most</i>\nyoung\n\n"
    "2\n00:00:01,500 --> 00:00:02,250\nrise & <unk> shine.\n",
    "typed.srt": "1\n0:00:00.1 -> 0:00:01.5\nMost young\n2\n0:00:01.5-->0:00:02.25\n\n"
    "rise & <unk> shine.",
    "a.vtt": "WEBVTT - mine\n\nSTYLE\n::cue {}\n\nfirst\n00:00.100 --> 00:01.500 align:start\n"
    "Most <00:00.900><c.red>young</c>\n\nNOTE not\nspoken\n\nsecond\n"
    "00:01.500 --> 00:02.250\nrise &amp; &lt;unk&gt; shine.\n",
    "a.tsv": "start\tend\ttext\n100\t1500\tMost young\n1500\t2250\trise & <unk> shine.\n",
    "a.json": json.dumps({"text": "", "segments": SEGMENTS}, indent=1),
    "list.json": json.dumps(SEGMENTS),
    "cpp.json": json.dumps(
        {
            "transcription": [
                {"offsets": {"from": 1000 * a, "to": 1000 * b}, "text": text} for a, b, text in CUES
            ]
        }
    ),
    "hub.json": json.dumps({"chunks": [{"timestamp": cue[:2], "text": cue[2]} for cue in CUES]}),
}
ROUGH["subtitles.txt"] = ROUGH["a.srt"]
BUNDLE = [{"name": "bundle", "value": ""}, {"name": "transcription", "value": "guten Tag"}]
UNTIMED_EMU = json.dumps(
    {
        "sampleRate": 16_000,
        "levels": [{"name": "bundle", "type": "ITEM", "items": [{"id": 1, "labels": BUNDLE}]}],
        "links": [],
    }
)


@pytest.fixture
def turns(tmp_path):
    def read(name, content, encoding="utf-8", **options):
        return list(read_turns(put(tmp_path / name, content, encoding), **options))

    return read


def said(turns):
    return [(turn.speaker, turn.text) for turn in turns]


@pytest.mark.parametrize("name", ROUGH)
def test_subtitles_and_whisper_give_the_same_rough_turns(name, turns):
    expected = [Turn(text, start, end, exact=False) for start, end, text in CUES]
    assert turns(name, ROUGH[name]) == expected
    assert turns(name, ROUGH[name].replace("\n", "\r\n"), "utf-16") == expected


@pytest.mark.parametrize("name", ["a.srt", "a.tsv", "a.json"])
def test_rough_times_may_run_past_the_audio(name, tmp_path):
    audio = phonekit.open_audio(sound(tmp_path / "a.wav", samples=[0.1] * 32_000))
    (tier,) = phonekit.read_labels(put(tmp_path / name, ROUGH[name]), audio=audio)
    assert list(tier) == [CUES[0], (1.5, 2, CUES[1][2])]


@pytest.mark.parametrize(
    ("first", "second"),
    [("<v.loud Anna>Hi</v>", "<v Ben>Yes"), ("[Anna]: Hi", "[Ben]: Yes"), ("Anna: Hi", "Ben: Yes")],
)
def test_speakers_are_taken_from_voices_and_names(first, second, turns):
    cues = f"WEBVTT\n\n00:00.000 --> 00:02.000\n{first}\n\n00:01.000 --> 00:03.000\n{second}\n"
    assert said(turns("a.vtt", cues)) == [("Anna", "Hi"), ("Ben", "Yes")]


def test_youtubes_rolling_lines_are_said_once(turns):
    bodies = [
        " \nmost<00:00.500><c> young</c>",
        "most young\n ",
        "most young\nrise<00:02.5><c> up</c>",
    ]
    cues = (f"00:0{n}.000 --> 00:0{n + 1}.000\n{body}\n\n" for n, body in enumerate(bodies))
    assert said(turns("a.vtt", "WEBVTT\n\n" + "".join(cues))) == [
        (None, "most young"),
        (None, "rise up"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.txt", "Most young,\nrise early.\n", "Most young,\nrise early."),
        ("a.TXT", "0 46797 She had your dark suit.\n", "She had your dark suit."),
        ("a.lab", "k æ t", "k æ t"),
        ("a.txt", "\\_sh v3.0\n\\ref 1\n\\tx ni\nsoma\n\\ge I read\n\\tx ndio", "ni soma\nndio"),
        ("a.lab", "19750 19760 were the numbers that he read", None),
        ("a.par", "LHD: Partitur 1.3\nSAM: 16000\nLBD:\nORT: 0 guten\nORT: 1 Tag\n", "guten Tag"),
        ("a.par", 'LHD: Partitur 1.2\nLBD:\nORT:\t0\t"Ubergr"o"se\n', "Übergröße"),
        ("a_annot.json", UNTIMED_EMU, "guten Tag"),
    ],
)
def test_plain_text_is_one_turn(name, content, text, turns):
    assert turns(name, content) == [Turn(text or content, 0, math.inf)]


def test_partiturs_turns_have_the_words_and_speakers_that_they_link_to(turns):
    header = "LHD: Partitur 1.3.3\nSAM: 1000\nLBD:\n"
    words = "ORT: 0 guten\nORT: 1 Tag\nORT: 2 ja\nSPK: 0 A\nSPK: 1 A\nSPK: 2 B\n"
    assert turns("a.par", f"{header}{words}TRN: 0 999 0,1 001\nTRN: 500 999 2 002\n") == [
        Turn("guten Tag", 0, 1, "A"),
        Turn("ja", 0.5, 1.5, "B"),
    ]


ANNA, BEN = [(0, 0.2, "hi there"), (0.2, 0.5, "")], [(0, 0.1, "sil"), (0.1, 0.5, "oh yes")]
WORDS = [(0, 0.1, "hi"), (0.1, 0.2, "there")]


@pytest.mark.parametrize(
    ("tiers", "expected"),
    [
        ({"anna": ANNA, "ben": BEN, "notes": BEN}, [("anna", "hi there"), ("ben", "oh yes")]),
        ({"tx@A": ANNA, "ft@A": ANNA, "tx@B": BEN}, [("A", "hi there"), ("B", "oh yes")]),
        ({"Transcript": ANNA, "Deutsch": ANNA, "words": WORDS}, [(None, "hi there")]),
        ({"anna": ANNA, "anna - words": WORDS, "anna - phones": WORDS}, [("anna", "hi there")]),
        ({"words": WORDS, "phones": WORDS, "focus": WORDS}, [(None, "hi"), (None, "there")]),
    ],
)
def test_the_plain_tiers_of_turns_are_taken(tiers, expected, turns):
    read = turns("a.TextGrid", grid(**tiers))
    assert said(read) == expected
    assert all(turn.exact for turn in read)


def test_parallel_tiers_are_listed_and_can_be_chosen(turns):
    content = grid(Griko=ANNA, Italiano=ANNA, ben=BEN)
    with pytest.raises(PhonekitError, match=r"1 'Griko', 2 'Italiano', 3 'ben'.*--within"):
        turns("a.TextGrid", content)
    assert said(turns("a.TextGrid", content, within=["griko", "3"])) == [
        ("Griko", "hi there"),
        ("ben", "oh yes"),
    ]


def test_elans_participants_are_the_speakers(tmp_path):
    pympi = pytest.importorskip("pympi")
    eaf = pympi.Eaf()
    eaf.add_linguistic_type("same", "Symbolic_Association", timealignable=False)
    for tier, who, start in (("one", "Anna", 100), ("two", "Ben", 300)):
        eaf.add_tier(tier, part=who)
        eaf.add_annotation(tier, start, start + 400, f"by {who}")
        eaf.add_tier(f"{tier} in French", "same", parent=tier, part=who)
        eaf.add_ref_annotation(f"{tier} in French", tier, start + 1, "de lui")
    eaf.to_file(str(tmp_path / "a.eaf"))
    assert read_turns(tmp_path / "a.eaf") == (
        Turn("by Anna", 0.1, 0.5, "Anna"),
        Turn("by Ben", 0.3, 0.7, "Ben"),
    )


def test_words_that_have_no_times_in_elan_are_one_turn(tmp_path):
    pympi = pytest.importorskip("pympi")
    eaf = pympi.Eaf()
    eaf.add_linguistic_type("parts", "Symbolic_Subdivision", timealignable=False)
    eaf.add_tier("ref@A")
    eaf.add_tier("tx@A", "parts", parent="ref@A")
    for start, sentence in ((100, "ni soma sana"), (400, "ndio tu")):
        eaf.add_annotation("ref@A", start, start + 300, f"story.{start}")
        previous = None
        for word in sentence.split():
            eaf.add_ref_annotation("tx@A", "ref@A", start + 1, word, previous)
            previous = f"a{eaf.maxaid}"
    eaf.to_file(str(tmp_path / "a.eaf"))
    expected = (Turn("ni soma sana", 0.1, 0.4, "A"), Turn("ndio tu", 0.4, 0.7, "A"))
    assert read_turns(tmp_path / "a.eaf") == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", " \n"),
        ("a.vtt", "WEBVTT\n"),
        ("a.lab", "0 1000000 k\n1000000 2000000 a\n"),
        ("a.TextGrid", grid(phones=WORDS)),
        ("a.json", '{"speaker": "anna", "segments": 3}'),
        ("a.csv", "name,age\nAnna,3\n"),
    ],
)
def test_other_files_are_no_transcripts(name, content, turns):
    with pytest.raises(NoTranscriptError, match=name):
        turns(name, content)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.srt", "1\n00:00:01,000 --> 00:0x:02,000\nHi\n", "line 2: Expected times"),
        ("a.srt", "1\n00:00:03,000 --> 00:00:02,000\nHi\n", "line 2: This cue ends before"),
        ("a.txt", "[0:00.0 - 0:01.5] Hi\n[0:01.5 - 0:02.0] you", "no layout that phonekit knows"),
        ("a.txt", "{\\rtf1\\ansi Hello.}", "word processor's document"),
        ("a.txt", "\\ref 1\n\\ft I read.", "None of its fields is the speech"),
        ("a.txt", "Привет, мир".encode("cp1251"), "Save it as UTF-8"),
        ("a.json", ROUGH["a.json"][:-20], "not valid JSON"),
        ("a.json", ROUGH["a.json"].replace('"end"', '"stop"'), "'end' is missing"),
        (
            "a.json",
            json.dumps([SEGMENTS[0] | {"speaker": n} for n in range(201)]),
            "201 speakers, and the limit is 200",
        ),
    ],
    ids=range(9),
)
def test_a_bad_transcript_gets_its_cause(name, content, cause, turns):
    with pytest.raises(PhonekitError, match=cause):
        turns(name, content)


@pytest.mark.parametrize("name", ["a.srt", "a.vtt", "a.tsv", "a.json"])
@pytest.mark.parametrize("piece", ["\n", "<v ", "{\\", " ", "["])
def test_long_runs_of_markup_take_no_longer_than_text(name, piece, turns):
    started = time.process_time()
    with suppress(PhonekitError):
        turns(name, ROUGH[name] + piece * 100_000 + "x")
    assert time.process_time() - started < 5  # a parser that backtracks takes minutes


def test_real_tiers_of_turns(data):
    both = read_turns(data / "spontaneous" / "michaelandsickmichael.TextGrid")
    assert {turn.speaker for turn in both} == {"michael", "sickmichael"}
    elan = read_turns(data / "formats" / "speach" / "test.eaf")
    assert (len(elan), elan[0].speaker, elan[0].text) == (8, "P001", "How do you read this?")


def test_a_drawn_out_filler_is_still_latin_1():
    text = "ja äääää ich weiß nicht"
    assert phonekit.LabelFile(Path("a.txt"), text.encode("cp1252")).text == text
