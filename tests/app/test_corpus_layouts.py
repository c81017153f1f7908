"""Other tools' corpora, read with no option."""

import gzip
import json
import math
import tempfile
from pathlib import Path

import pytest
from corpus_trees import grid, labelled, put, sound, table, tone
from hypothesis import given, settings
from hypothesis import strategies as st

import phonekit
import phonekit_app
from phonekit import PhonekitError, Turn
from phonekit_app.corpus.discovery import find_recordings
from phonekit_app.corpus.settings import CorpusSettings


def load(folder, **changes):
    return phonekit.build(CorpusSettings, changes).read(folder)


def spoken(tier):
    return [(round(a, 6), round(b, 6), label) for a, b, label in tier if label]


def summary(corpus):
    return {
        each.id: (each.speaker, round(each.audio.duration, 3), spoken(each.tier))
        for each in corpus.utterances
    }


@pytest.fixture
def kaldi(tmp_path):
    """A recipe's folder, with one recording of two speakers."""
    sound(tmp_path / "audio" / "my talk.wav", samples=tone(seconds=3))
    data = tmp_path / "data" / "train"
    put(data / "wav.scp", "talk audio/my talk.wav\n")
    put(data / "segments", "anna-1 talk 0.5 1.0\nben-1 talk 1.0 2.0\nanna-2 talk 2.5 -1\n")
    put(data / "text", "anna-1 HI THERE\nben-1 HO\nanna-2 SO\n")
    put(data / "utt2spk", "anna-1 anna\nben-1 ben\nanna-2 anna\n")
    return data


BY_UTTERANCE = (
    "anna-1 1 0.1 0.2 HI\nanna-1 1 0.3 0.1 THERE\nben-1 1 0 0.4 HO\nanna-2 1 0.2 0.1 SO\n"
)
BY_RECORDING = "talk A 0.6 0.2 HI\ntalk A 0.8 0.1 THERE\ntalk A 1.0 0.4 HO\ntalk A 2.7 0.1 SO\n"


def test_kaldis_segments_are_a_recordings_turns(kaldi, tmp_path):
    for folder, name in ((kaldi, "talk"), (tmp_path, "data/train/talk")):
        (found,) = find_recordings([folder])
        assert (found.id, found.audio) == (name, tmp_path / "audio" / "my talk.wav")
        assert found.turns == (
            Turn("HI THERE", 0.5, 1.0, "anna"),
            Turn("HO", 1.0, 2.0, "ben"),
            Turn("SO", 2.5, math.inf, "anna"),
        )


@pytest.mark.parametrize("ctm", [BY_UTTERANCE, BY_RECORDING])
def test_kaldis_segments_are_a_recipes_utterances(ctm, kaldi, tmp_path):
    put(kaldi / "ctm", ctm)
    corpus = load(kaldi)
    assert summary(corpus) == {
        "anna-1": ("anna", 0.5, [(0.1, 0.3, "HI"), (0.3, 0.4, "THERE")]),
        "ben-1": ("ben", 1.0, [(0.0, 0.4, "HO")]),
        "anna-2": ("anna", 0.5, [(0.2, 0.3, "SO")]),
    }
    assert (corpus.utterances[1].tier.name, corpus.utterances[1].turns[0].text) == ("words", "HO")
    phonekit_app.convert(kaldi, tmp_path / "out")
    tiers = phonekit.read_labels(tmp_path / "out" / "talk.TextGrid")
    assert {tier.name: spoken(tier) for tier in tiers} == {
        "anna - words": [(0.6, 0.8, "HI"), (0.8, 0.9, "THERE"), (2.7, 2.8, "SO")],
        "ben - words": [(1.0, 1.4, "HO")],
    }


def test_a_tool_is_scored_by_segment_or_by_speaker(kaldi, tmp_path):
    put(kaldi / "words.ctm", BY_UTTERANCE)
    late = put(tmp_path / "tool" / "hyp.ctm", BY_UTTERANCE.replace("0 0.4 HO", "0.04 0.36 ho"))
    anna = [(0.6, 0.8, "hi"), (0.8, 0.9, "there"), (2.7, 2.8, "so")]
    content = grid(("anna - words", anna), ("ben - words", [(1.04, 1.4, "ho")]), end=3)
    for predicted in (late, put(tmp_path / "ours" / "talk.TextGrid", content).parent):
        metrics = phonekit_app.score(kaldi, predicted).value.rows[0].metrics
        assert (metrics["word_within_25ms"], metrics["word_within_50ms"]) == (7 / 8, 1)


def test_kaldis_phones_lie_under_its_words(tmp_path):
    put(tmp_path / "wav.scp", f"u1 {sound(tmp_path / 'x.wav')}\n")
    put(tmp_path / "utt2spk", "u1 u1\n")
    put(tmp_path / "ali.ctm", "u1 1 0 0.1 SIL\nu1 1 0.1 0.2 N_B\nu1 1 0.3 0.2 OW1_E\n")
    put(tmp_path / "words.ctm", "u1 1 0.1 0.4 no\n")
    (utterance,) = load(tmp_path).utterances
    assert (utterance.speaker, utterance.tier.labels) == (None, ("SIL", "N", "OW1"))
    assert spoken(utterance.tier.parent) == [(0.1, 0.5, "no")]


def test_the_sides_of_a_call_are_its_channels(tmp_path):
    sound(tmp_path / "call.wav", samples=[[0.5, -0.25]] * 8_000)
    put(tmp_path / "wav.scp", "c-A call.wav\nc-B call.wav\n")
    put(tmp_path / "reco2file_and_channel", "c-A call A\nc-B call B\n")
    put(tmp_path / "ref.ctm", "call A 0 0.2 yes\ncall B 0.1 0.3 no\n")
    heard = [(spoken(u.tier), u.audio.loaded().samples[0]) for u in load(tmp_path).utterances]
    assert heard == [([(0, 0.2, "yes")], 0.5), ([(0.1, 0.4, "no")], -0.25)]


def test_a_segments_fifth_field_is_its_channel_from_zero(tmp_path):
    sound(tmp_path / "call.wav", samples=[[0.5, -0.25]] * 8_000)
    put(tmp_path / "wav.scp", "c call.wav\n")
    put(tmp_path / "segments", "u c 0 0.4 0\nv c 0.1 0.5 1\n")
    put(tmp_path / "text", "u yes\nv no\n")
    assert [u.audio.loaded().samples[0] for u in load(tmp_path).utterances] == [0.5, -0.25]
    turns = find_recordings([tmp_path])[0].turns
    assert [(turn.speaker, turn.channel) for turn in turns] == [("channel 1", 1), ("channel 2", 2)]


@pytest.mark.parametrize(
    ("file", "line", "said"),
    [
        ("wav.scp", "x touch ran; cat a.wav |", "'x' is a command, and phonekit never runs one"),
        ("wav.scp", "x wav.ark:17", "wav-copy"),
        ("wav.scp", "x gone.wav", "gone.wav cannot be read"),
        ("segments", "x talk 2 1", "'x' needs a recording, a start and a later end"),
        ("segments", "x talk 1 2 A", "'x' has 'A' for a channel"),
        ("segments", "x other 1 2", "which wav.scp lacks"),
        ("segments", "x talk 8000 16000", "its segment x is from 8000 to 16000 s"),
        ("text", "x WHO", "Not in wav.scp or segments: 1 (x)"),
    ],
)
def test_a_bad_line_of_kaldis_stops_nothing_else(file, line, said, kaldi, cli, monkeypatch):
    monkeypatch.chdir(kaldi)
    put(kaldi / file, f"{(kaldi / file).read_text('utf-8')}{line}\n")
    done = cli("check", kaldi)
    assert (done.code, said in done.out, "3 usable" in done.out) == (3, True, True), done.out
    assert not (kaldi / "ran").exists()


def test_a_listed_name_stays_below_the_output_folder(tmp_path):
    put(tmp_path / "wav.scp", f"../../up {sound(tmp_path / 'a.wav')}\n")
    assert [each.id for each in find_recordings([tmp_path])] == ["up"]


def test_a_list_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "wav.scp").open("wb") as file:
        file.truncate(1_000_000_001)
    with pytest.raises(PhonekitError, match="over the limit of 1 GB"):
        load(tmp_path)


NAMES = st.text("abcXYZ019_-.éж", min_size=1, max_size=6).filter(lambda name: name.strip("."))
TEXTS = st.text("ab é'\"#|,中", max_size=12).map(lambda text: " ".join(text.split()))
SEGMENTS = st.dictionaries(
    NAMES,
    st.tuples(st.integers(0, 40), st.integers(1, 9), st.sampled_from("pq"), TEXTS),
    min_size=1,
)


@settings(max_examples=25)
@given(SEGMENTS, st.sampled_from([" ", "\t", "  "]), st.sampled_from(["\n", "\r\n", " \n\n"]))
def test_kaldi_and_lhotse_give_back_any_segments(segments, space, ending):
    wanted = {
        name: (start / 100, (start + length) / 100, f"spk{who}", text)
        for name, (start, length, who, text) in segments.items()
    }
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        lines = {
            "wav.scp": [("rec:", "a.wav")],
            "segments": [(name, "rec:", a, b) for name, (a, b, _, _) in wanted.items()],
            "utt2spk": [(name, row[2]) for name, row in wanted.items()],
            "text": [(name, row[3]) for name, row in wanted.items()],
        }
        for name, rows in lines.items():
            put(root / "k" / name, "".join(space.join(map(str, row)) + ending for row in rows))
        entries = [
            {"id": n, "recording_id": "r", "start": a, "duration": b - a, "speaker": s, "text": t}
            for n, (a, b, s, t) in wanted.items()
        ]
        put(root / "l" / "supervisions.jsonl", "".join(json.dumps(e) + ending for e in entries))
        put(root / "l" / "recordings.json", json.dumps([recording("r", "a.wav")], indent=1))
        for folder in "kl":
            (found,) = find_recordings([root / folder])
            turns = {each.id: each.within for each in found.segments}
            assert {n: (t.start, t.end, t.speaker, t.text) for n, t in turns.items()} == wanted


def recording(name, source, kind="file", **more):
    sources = [{"type": kind, "channels": [0], "source": str(source)}]
    return {"id": name, "sources": sources, "sampling_rate": 16_000, "duration": 0.5, **more}


@pytest.mark.parametrize("as_cuts", [False, True])
def test_what_lhotse_writes_is_what_it_reads(as_cuts, tmp_path):
    lhotse = pytest.importorskip("lhotse")
    item = lhotse.supervision.AlignmentItem
    stereo = [[a, b] for a, b in zip(tone(seconds=2), tone(seconds=2, hz=300), strict=True)]
    audio = lhotse.Recording.from_file(sound(tmp_path / "wav" / "call.wav", samples=stereo))
    recordings = lhotse.RecordingSet.from_recordings([audio])
    supervisions = lhotse.SupervisionSet.from_segments(
        lhotse.SupervisionSegment(
            name,
            "call",
            start,
            0.5,
            channel,
            text="no",
            speaker=name[0],
            alignment={
                "word": [item("no", start + 0.1, 0.3, 0.9)],
                "phone": [item("n", start + 0.1, 0.1), item("o", start + 0.2, 0.2)],
            },
        )
        for name, start, channel in (("a1", 0.25, 0), ("b1", 0.5, 1), ("a2", 1.5, 0))
    )
    cuts = lhotse.CutSet.from_manifests(recordings, supervisions)
    cuts = cuts.trim_to_supervisions(keep_overlapping=False).to_eager()
    folder = tmp_path / "manifests"
    folder.mkdir()
    if as_cuts:
        cuts.to_file(folder / "train.jsonl.gz")
    else:
        recordings.to_file(folder / "calls_recordings_train.jsonl.gz")
        supervisions.to_file(folder / "calls_supervisions_train.jsonl.gz")
    corpus = load(folder)
    phones = [(0.1, 0.2, "n"), (0.2, 0.4, "o")]
    assert summary(corpus) == {name: (name[0], 0.5, phones) for name in ("a1", "b1", "a2")}
    for each in corpus.utterances:
        (cut,) = (cut for cut in cuts if cut.supervisions[0].id == each.id)
        assert each.audio.loaded().samples.tolist() == cut.load_audio()[0].tolist()
        assert (spoken(each.tier.parent), each.turns[0].text) == ([(0.1, 0.4, "no")], "no")


def test_lhotses_parts_become_folders_and_what_is_no_file_is_named(tmp_path):
    entries = {
        "TRAIN": [recording("a", sound(tmp_path / "a.wav")), recording("c", "ls", "command")],
        "TEST": [
            recording("b", sound(tmp_path / "b.wav")),
            recording("fast", "b.wav", transforms=[{"name": "Speed"}]),
            {"id": "mix", "tracks": [], "type": "MixedCut"},
        ],
    }
    for part, own in entries.items():
        text = "".join(f"{json.dumps(each)}\n" for each in own)
        put(tmp_path / f"timit_recordings_{part}.jsonl.gz", gzip.compress(text.encode()))
    problems = []
    assert [each.id for each in find_recordings([tmp_path], problems)] == ["TEST/b", "TRAIN/a"]
    for said in ("runs no command", "changed as it is read (Speed)", "Entry 3 is no recording"):
        assert any(said in problem.reason for problem in problems)


def test_a_supervision_in_a_channel_that_is_not_there_is_named(tmp_path):
    put(tmp_path / "recordings.json", json.dumps([recording("r", sound(tmp_path / "a.wav"))]))
    entry = {"id": "u", "recording_id": "r", "start": 0, "duration": 0.5, "channel": 1}
    put(tmp_path / "supervisions.jsonl", json.dumps(entry))
    with pytest.raises(PhonekitError, match="'r' has no channel 1, in which 'u' is"):
        load(tmp_path)


def test_a_table_of_measurements_is_no_source_of_labels(tmp_path):
    labelled(tmp_path / "a.wav")
    phonekit_app.measure(tmp_path, out=tmp_path / "vowels.csv", vowels=True)
    assert [row["label"] for row in table(tmp_path / "vowels.csv")] == ["ã"]
    (found,) = find_recordings([tmp_path])
    assert found.files == [tmp_path / "a.TextGrid"]


def test_common_voice_in_any_of_its_folders(tmp_path, caplog):
    for name in ("one.mp3", "two.wav", "rejected.mp3"):
        sound(tmp_path / "de" / "clips" / name)
    rows = [
        "Client ID\tpath\tsentence_id\tsentence\tup_votes",
        'f00\tone.mp3\t1\t"Nie,\tsagte sie.\t2',
        'ba2\ttwo.mp3\t2\t"Er sagte ""ja""."\t2',
    ]
    put(tmp_path / "de" / "validated.tsv", "\n".join(rows))
    put(tmp_path / "de" / "invalidated.tsv", f"{rows[0]}\nf00\trejected.mp3\t3\tNein.\t0\n")
    for folder in ("", "de", "de/clips"):
        found = [
            (each.speaker, each.turns[0].text) for each in find_recordings([tmp_path / folder])
        ]
        assert found == [("f00", '"Nie, sagte sie.'), ("ba2", 'Er sagte "ja".')]
    assert "not validated, and left out: 1 (clips/rejected)" in caplog.text
    assert find_recordings([tmp_path / "de" / "clips" / "one.mp3"])[0].speaker == "f00"


def test_common_voices_spontaneous_speech(tmp_path, cli):
    for number in (1, 2):
        sound(tmp_path / "audios" / f"spontaneous-speech-sco-{number}.mp3")
    header = "client_id\taudio_id\taudio_file\tprompt\ttranscription\tsplit\n"
    row = "f00\t1\tspontaneous-speech-sco-1.mp3\tHoo are ye?\t[noise] No bad.\ttrain\n"
    put(tmp_path / "ss-corpus-sco.tsv", header + row)
    put(tmp_path / "ss-reported-audios-sco.tsv", header + row.replace("-1.", "-2."))
    put(tmp_path / "ss-corpus-sco.qa-summary.json", "{}")
    (found,) = find_recordings([tmp_path])
    assert found.turns == (Turn("[noise] No bad.", speaker="f00"),)
    assert "No problems" in cli("check", tmp_path).out


def test_the_real_common_voice(data):
    found = find_recordings([data / "common-voice"])
    assert (len(found), all(each.speaker and each.turns for each in found)) == (5_149, True)


def test_librispeech_has_speakers_not_chapters(tmp_path, cli):
    for speaker, chapter in (("19", "198"), ("19", "227"), ("198", "19")):
        folder = tmp_path / "train-clean-100" / speaker / chapter
        sound(folder / f"{speaker}-{chapter}-0000.flac")
        put(folder / f"{speaker}-{chapter}.trans.txt", f"{speaker}-{chapter}-0000 IT'S {chapter}\n")
    put(tmp_path / "SPEAKERS.TXT", "; speakers\n19 | F | train-clean-100 | 25.19 | Kara\n")
    found = [(each.speaker, each.turns[0].text) for each in load(tmp_path).utterances]
    assert found == [("19", "IT'S 198"), ("19", "IT'S 227"), ("198", "IT'S 19")]
    assert "No problems" in cli("check", tmp_path).out
    aligned = tmp_path / "alignments" / "train-clean-100" / "19" / "227" / "19-227-0000.TextGrid"
    put(aligned, grid(words=[(0, 0.5, "it's")]))
    (utterance,) = load(tmp_path).utterances
    assert (utterance.speaker, utterance.tier.labels) == ("19", ("it's",))


def test_buckeye_leaves_the_interviewer_out(tmp_path):
    header = "signal s0101a.sd\ntype 0\ncolor 122\nseparator ;\nnfields {}\n#\n"
    words = [
        "0.5 122 {B_TRANS}; B; B; null",
        "0.6 122 <SIL>; S; S; null",
        "1.0 122 no; n ow; n ow; DT",
    ]
    words += ["2.0 122 <IVER>; U; U; null", "2.4 122 oh; ow; ow; UH", "2.5 122 <LAUGH>; null"]
    words += ["3.0 122 <SIL>; S; S; null"]
    phones = ["0.5 122 {B_TRANS}", "0.6 122 SIL", "0.8 122 n", "1.0 122 ow; *", "2.0 122 IVER"]
    phones += ["2.5 122 ow", "3.0 122 SIL"]
    track = sound(tmp_path / "s01" / "s0101a" / "s0101a.wav", samples=tone(seconds=3))
    put(track.with_suffix(".words"), header.format(3) + "\n".join(words))
    put(track.with_suffix(".phones"), header.format(1) + "\n".join(phones))
    put(track.with_suffix(".txt"), "<SIL> no\n<IVER> oh\n")
    (utterance,) = load(tmp_path).utterances
    assert (utterance.speaker, utterance.unlabelled) == ("s01", ((0, 0.5), (1, 2)))
    assert utterance.tier.labels[2:4] == ("n", "ow")
    assert utterance.turns == (Turn("no", 0.4, 1.1, "s01"), Turn("oh <LAUGH>", 1.9, 2.6, "s01"))


def test_an_emu_database(tmp_path):
    put(tmp_path / "x_emuDB" / "x_DBconfig.json", '{"name": "x", "mediafileExtension": "wav"}')
    items = [
        {
            "id": n,
            "sampleStart": start,
            "sampleDur": 3_999,
            "labels": [{"name": "Phonetic", "value": x}],
        }
        for n, (start, x) in enumerate(((0, "m"), (4_000, "V")))
    ]
    levels = [{"name": "Phonetic", "type": "SEGMENT", "items": items}]
    for session in ("anna", "ben"):
        bundle = sound(tmp_path / "x_emuDB" / f"{session}_ses" / "a_bndl" / "a.wav").parent
        content = {
            "name": "a",
            "annotates": "a.wav",
            "sampleRate": 16_000,
            "levels": levels,
            "links": [],
        }
        put(bundle / "a_annot.json", json.dumps(content))
    found = [(each.speaker, each.tier.labels) for each in load(tmp_path).utterances]
    assert found == [("anna", ("m", "V")), ("ben", ("m", "V"))]
    phonekit_app.convert(tmp_path, tmp_path / "all.csv")
    assert [row["speaker"] for row in table(tmp_path / "all.csv")] == ["anna"] * 2 + ["ben"] * 2


def test_a_partitur_file_names_its_speaker(tmp_path):
    for session, speaker in (("ses1", "AAC"), ("ses2", "AAC"), ("ses3", "BXY")):
        header = f"LHD: Partitur 1.3\nSAM: 16000\nSPN: {speaker}\nLBD:\n"
        body = "ORT: 0 ja\nMAU: 0 3999 0 j\nMAU: 4000 3999 0 a:\n"
        put(sound(tmp_path / session / "a.wav").with_suffix(".par"), header + body)
    found = [(each.speaker, each.tier.labels) for each in load(tmp_path).utterances]
    assert found == [(speaker, ("j", "a:")) for speaker in ("AAC", "AAC", "BXY")]
