"""Each format as people really have it, read through `phonekit convert`."""

import json
import unicodedata
from pathlib import Path

import pytest
from corpus_trees import PHONES, grid, intervals, put, sound, table, tone

import phonekit
from phonekit.kinds.format import UntimedError
from phonekit_app.formats import labels
from phonekit_app.formats.elan import media_links
from phonekit_app.formats.labels import read_listings

SPOKEN = PHONES[1:]


@pytest.fixture
def read(cli, tmp_path):
    """Write a label file, convert it to a table, and return the rows or the error."""

    def run(name, content, *options, encoding="utf-8"):
        out = tmp_path / "out" / "table.csv"
        out.unlink(missing_ok=True)
        done = cli("convert", put(tmp_path / name, content, encoding), out, *options)
        return done.err if done.code else table(out)

    return run


EAF = """<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT><HEADER TIME_UNITS="milliseconds"/><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="1" TIME_VALUE="100"/><TIME_SLOT TIME_SLOT_ID="2"/>
<TIME_SLOT TIME_SLOT_ID="3" TIME_VALUE="400"/><TIME_SLOT TIME_SLOT_ID="4" TIME_VALUE="500"/>
</TIME_ORDER><TIER TIER_ID="phones">{}</TIER>{}</ANNOTATION_DOCUMENT>"""
ALIGNED = "".join(
    f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{n}" TIME_SLOT_REF1="{n}" '
    f'TIME_SLOT_REF2="{n + 1}"><ANNOTATION_VALUE>{label}</ANNOTATION_VALUE>'
    "</ALIGNABLE_ANNOTATION></ANNOTATION>"
    for n, label in enumerate("sãt", 1)
)

SAME_THREE = {
    "a.TextGrid": grid(phones=SPOKEN),
    "commas.TextGrid": grid(phones=SPOKEN).replace("0.", "0,"),
    "grid.txt": grid(phones=SPOKEN),
    "a.PHN": "1600 4000 s\n4000 6400 ã\n6400 8000 t\n",
    "seconds.phn": "0.1 0.25 s\n0.25 0.4 ã\n0.4 0.5 t\n",
    "unsorted.wrd": "6400 8000 t\n1600 4000 s\n4000 6400 ã\n",
    "htk.lab": " 1000000 2500000 s\n 2500000 4000000 ã -3.5\n\n4000000\t5000000\tt\n",
    "octal.rec": "1000000 2500000 s\n2500000 4000000 \\303\\243\n4000000 5000000 t\n///\n0 1 x\n",
    "seconds.lab": "0.1 0.25 s\n0.25 0.4 ã\n0.4 0.5 t",
    "hts.lab": "1000000 2500000 x^x-s+ã=t@1_2/A:0\n2500000 4000000 x^s-ã+t=x@2_1/A:0\n"
    "4000000 5000000 s^ã-t+x=x@3_1/A:0\n",
    "states.lab": "1000000 2000000 x^x-s+ã=t/J:1[2]\n2000000 2500000 x^x-s+ã=t/J:1[3]\n"
    "2500000 4000000 x^s-ã+t=x/J:1[2]\n4000000 5000000 s^ã-t+x=x/J:1[2]\n",
    "xlabel.lab": "separator ;\nnfields 1\n#\n0.1 26\n0.25 26 s ; *\n0.4 26 ã\n0.5 26 t\n",
    "festival.segs": "#\n0.1 100\n0.25 100 s\n0.4 100 ã\n0.5 100 t\n",
    "headless.lab": "0.1 125\n0.25 125 s\n0.4 125 ã\n0.5 125 t\n",
    "a.mlf": '#!MLF!#\n"*/a.lab"\n1000000 2500000 s\n2500000 4000000 ã\n4000000 5000000 t\n.\n',
    "a.ctm": ";; a comment\na 1 0.1 0.15 s\na 1 0.25 0.15 ã 0.9\na 1 0.4 0.1 t\n",
    "audacity.txt": "0,100000\t0,250000\ts\n\\\t40\t80\n0,25\t0,4\tã\n0,4\t0,5\tt\n",
    "a.eaf": EAF.format(ALIGNED, ""),
    "clean.csv": "start,end,label\n0.1,0.25,s\n0.25,0.4,ã\n0.4,0.5,t\n",
    "excel.csv": "sep=;\nMy labels;;\n;;\n Label ;Start (s);End (s)\ns;0,1;0,25\n;;\n"
    "ã;0,25;0,4\nt;0,4;0,5\n;;\n",
    "ms.tsv": "onset_ms\tdurationMs\tipa\n100\t150\ts\n250\t150\tã\n400\t100\tt\n",
    "praat.txt": "tmin\ttier\ttext\ttmax\n0.1\tp\ts\t0.25\n0.25\tP \tã\t0.4\n0.4\tp\tt\t0.5\n",
    "clock.csv": "Begin Time,End Time,Annotation\n00:00:00.100,00:00:00.250,s\n"
    "0:00.25,0:00.4,ã\n0:00.4,0:00.5,t\n",
    "headless.csv": "0.1,0.25,s\n0.25,0.4,ã\n0.4,0.5,t\n",
    "headless.txt": "0.1,0.25,s\n0.25,0.4,ã\n0.4,0.5,t\n",
    "whisper.tsv": "start\tend\ttext\n100\t250\ts\n250\t400\tã\n400\t500\tt\n",
    "notes.csv": "start,end,phones,notes\n0.1,0.25,s,soft\n0.25,0.4,ã,\n0.4,0.5,t,late\n",
    "checked.csv": "start,end,by,IPA\n0.1,0.25,ab,s\n0.25,0.4,ab,ã\n0.4,0.5,cd,t\n",
    "measures.csv": "start,end,f1,sound,f2\n0.1,0.25,NA,s,\n0.25,0.4,7,ã,9\n0.4,0.5,NA,t,\n",
    "numbered.csv": "segment,start,end,heard\n1,0.1,0.25,s\n2,0.25,0.4,ã\n3,0.4,0.5,t\n",
    "sentence.csv": "text,phone,type,start,end\nSant,s,hiss,0.1,0.25\nSant,ã,vowel,0.25,0.4\n"
    "Sant,t,stop,0.4,0.5\n",
    "total.csv": "start,end,label\n0.1,0.25,s\n0.25,0.4,ã\n0.4,0.5,t\n0.1,0.5,Total\nMean,0.1,\n",
    "elan.txt": "p\tAnna\t00:00:00.100\t100\t00:00:00.250\t250\ts\n"
    "p\tAnna\t00:00:00.250\t250\t00:00:00.400\t400\tã\n"
    "p\tAnna\t00:00:00.400\t400\t00:00:00.500\t500\tt\n",
    "elan-ms.txt": "p\t\t100\t250\t150\ts\np\t\t250\t400\t150\tã\np\t\t400\t500\t100\tt\n",
    "quoted.lab": "1000000 2500000 's'\n2500000 4000000 \"ã\"\n4000000 5000000 \\t\n",
    "trigraphs.TextGrid": grid(phones=SPOKEN).replace("ã", "\\a~"),
}


@pytest.mark.parametrize("name", SAME_THREE)
def test_every_format_in_every_encoding_gives_the_same_intervals(name, read):
    for encoding, newline in (
        ("utf-8", "\n"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("latin-1", "\r"),
    ):
        rows = read(name, SAME_THREE[name].replace("\n", newline), encoding=encoding)
        assert [each for each in intervals(rows) if each[2]] == SPOKEN, encoding


def test_every_format_beside_audio_of_any_rate_serves_every_command(cli, tmp_path):
    folder, made = tmp_path / "in", tmp_path / "made"
    for number, (name, content) in enumerate(SAME_THREE.items()):
        path = put(folder / f"é {number}{Path(name).suffix}", content)
        in_samples = path.suffix.lower() in (".phn", ".wrd")
        sound(
            path.with_suffix(".flac"), 16_000 if in_samples else (8_000, 22_050, 96_000)[number % 3]
        )
    # The tier goes by number, or the .wrd file would be left out for holding words.
    assert f"in {4 * len(SAME_THREE)} intervals" in cli("check", folder, "--tier", 1).out
    model = put(tmp_path / "grid.yaml", "segmenter: grid")
    assert cli("segment", folder, "--out", made, "--model", model).code == 0
    for path in made.glob("*.TextGrid"):
        own, new = phonekit.read_labels(path)
        assert (list(own), new.end) == (PHONES, 0.5)
    assert f"{len(SAME_THREE)} utterances" in cli("score", folder, made, "--tier", 1).out
    recipe = {"features": ["mfcc"], "items": "segments", "classifier": "knn"}
    results = phonekit.run(recipe, corpus=folder, overrides={"corpus.tier": 1}, jobs=1)
    assert (results.corpus["utterances"], results.skipped) == (len(SAME_THREE), [])
    assert "Speakers are unknown" in " ".join([results.protocol, *results.notes])


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.lab", "the cat sat\n", "holds no times"),
        ("a.lab", "0 2 3\n", "holds no times"),
        ("a.lab", "2 9 @ n\n", "holds no times"),
        ("a.txt", "0 46797 She had your dark suit.\n", "holds no times"),
        ("a.mlf", '#!MLF!#\n"*/a.lab"\nsil\na\n.\n', "holds no times"),
        ("a.csv", "name,age\nAnna,3\n", "holds no times"),
        ("a.docx", "hello", "no label file that phonekit knows"),
        ("a.TextGrid", "", "is empty"),
        ("a.TextGrid", grid(phones=PHONES)[:-12], "line 22: Expected a number, but the file ends"),
        ("a.TextGrid", grid(phones=PHONES).replace("\n4\n", "\n3\n"), "line 22: Expected the end"),
        ("a.TextGrid", grid(phones=[(0, 0.3, "a"), (0.2, 0.5, "b")]), "'a' (0 to 0.3 s) overlaps"),
        ("a.phn", "0 10 a\n10 2O b\n", "line 2: Expected a time, not '2O'"),
        ("a.phn", "0 100 a\n900 100 b\n", "ends before it starts"),
        ("a.lab", "0 16000 a\n16000 32000 b\n", "may be milliseconds, samples or seconds"),
        ("a.lab", "0 140 a\n140 220 b\n", "may be milliseconds, samples or seconds"),
        ("a.csv", "start,end,label\n0,140,a\n140,220,b\n", "name the unit in the headings"),
        ("a.csv", "start,end,Anna,Ben\n0,0.5,m,n\n", "any of 'Anna', 'Ben'"),
        ("a.csv", "start,end,f1,f2\n0,0.5,300,900\n", "any of 'f1', 'f2'"),
        ("a.csv", "n/a,0.2,a\n0.2,0.4,b\n0.4,0.5,c\n", "line 1: Expected a time"),
        ("a.txt", "1,000,000 came.", "holds no times"),
        ("a.lab", "0 1000000 a\n1000000 nan b\n", "line 2"),
        ("a.mlf", '#!MLF!#\n"*/a.lab"\n0 1000000 a\n', "truncated"),
        ("a.ctm", "a 1 0.1 s\n", "line 1: Expected: recording"),
        ("a.eaf", EAF[:200], "not whole XML"),
        ("a.csv", "start,end,label\n0,1,a\n1,n/a,b\n", "line 3: Expected a time"),
        ("a.csv", "start,end,label\n0,5,1,5,a\n", "line 2: Expected 3 cells"),
        ("a.csv", 'start,end,label\n0,1,"a:\n1,2,b\n', "line 2: This row is not valid CSV"),
        ("a.csv", "file,start,end\na,0,1\n,1,2\n", "line 3: Some rows name a file"),
        ("a.csv", 'start_ms,end_ms\n900,"1,250"\n', "mark between thousands"),
    ],
)
def test_a_bad_file_gets_its_name_the_place_and_the_cause(name, content, said, read):
    error = read(name, content)
    assert name in error
    assert said in error


def test_odd_labels_and_times_are_kept_exactly(cli, tmp_path):
    odd = ['"a:', 'say "hi"', "a\nb", "xmin = 3", "item [2]:", "! no comment", " ", "<exists>"]
    entries = [(n - 3 or 1e-5, n - 2 or 1e-5, label) for n, label in enumerate(odd)]
    source = put(tmp_path / "a.TextGrid", grid(phones=entries, end=5).replace("\n0\n", "\n-3\n"))
    assert cli("convert", source, tmp_path / "b.TextGrid").code == 0
    assert list(phonekit.read_labels(tmp_path / "b.TextGrid")[0]) == entries


def test_the_audio_tells_the_unit_of_a_lab_file(read, tmp_path):
    sound(tmp_path / "a.wav", 1_000, [0.1] * 2_000_000, subtype="PCM_U8")
    assert intervals(read("a.lab", "0 1500 a\n1500 2000 b\n")) == [
        (0, 1500, "a"),
        (1500, 2000, "b"),
    ]


def test_samples_are_at_the_rate_of_the_audio_or_of_the_option(read, cli, tmp_path):
    assert intervals(read("a.phn", "0 4000 a\n", "--rate", 8000)) == [(0, 0.5, "a")]
    assert "16,000 Hz" in cli("convert", tmp_path / "a.phn", tmp_path / "b.TextGrid").err
    sound(tmp_path / "a.wav", 48_000)
    assert intervals(read("a.phn", "0 24000 a\n")) == [(0, 0.5, "a")]
    assert intervals(read("a.csv", 'start_sample,end_sample,label\n0,"24,000",a\n')) == [
        (0, 0.5, "a")
    ]


@pytest.mark.parametrize(("end", "shown"), [(80_000, "5 s"), (500, "0.03125 s")])
def test_labels_that_do_not_fit_the_audio_are_refused_with_both_times(end, shown, read, tmp_path):
    sound(tmp_path / "a.wav")
    assert f"a.phn: the labels end at {shown}, but the audio lasts 0.5 s" in read(
        "a.phn", f"0 {end} a"
    )


def test_rounding_errors_and_shared_phones_are_repaired_counted_and_never_written(cli, tmp_path):
    sound(tmp_path / "in" / "a.wav")
    put(tmp_path / "in" / "a.phn", "0 4002 a\n4000 4000 sp\n4000 8100 b\n")
    put(tmp_path / "in" / "a.wrd", "0 5000 one\n3000 6000 two\n3000 7000 three\n")
    done = cli("convert", tmp_path / "in", tmp_path / "out")
    assert "no length dropped: 1, overlaps trimmed: 3, overruns of the audio cut: 1" in done.err
    phones, words = map(list, phonekit.read_labels(tmp_path / "out" / "a.TextGrid"))
    assert phones == [(0, 0.25, "a"), (0.25, 0.5, "b")]
    assert words[:3] == [(0, 0.1875, "one"), (0.1875, 0.375, "two"), (0.375, 0.4375, "three")]


def test_elan_annotations_without_times_share_their_parents(read):
    def child(name, label, after=""):
        return (
            f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="a3" {after}>'
            f"<ANNOTATION_VALUE>{label}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
        )

    parts = child("c", "burst", 'PREVIOUS_ANNOTATION="b"') + child("b", "closure")
    content = EAF.format(ALIGNED, f'<TIER TIER_ID="parts">{parts}</TIER>')
    assert intervals(read("a.eaf", content, "--tier", "parts")) == [
        (0.4, 0.45, "closure"),
        (0.45, 0.5, "burst"),
    ]


def test_elan_children_that_name_no_predecessor_are_in_the_files_order(read):
    children = "".join(
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{label}" ANNOTATION_REF="a3">'
        f"<ANNOTATION_VALUE>{label}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
        for label in "zy"
    )
    content = EAF.format(ALIGNED, f'<TIER TIER_ID="parts">{children}</TIER>')
    rows = read("a.eaf", content, "--tier", "parts")
    assert intervals(rows) == [(0.4, 0.45, "z"), (0.45, 0.5, "y")]


def test_an_eaf_takes_the_time_origin_of_the_recording_that_it_is_read_with(tmp_path):
    origins = {"camera.mp4": 4000, "near mic.wav": 100, "far.wav": 300}
    links = "".join(
        f'<MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/field/{name.replace(" ", "%20")}" '
        f'TIME_ORIGIN="{origin}"/>'
        for name, origin in origins.items()
    )
    content = EAF.format(ALIGNED, "").replace(
        '"milliseconds"/>', f'"milliseconds">{links}</HEADER>'
    )
    eaf = put(tmp_path / "a.eaf", content)
    assert phonekit.read_labels(eaf)[0].starts[0] == 0.2
    for name, start in {"near mic.wav": 0.2, "far.flac": 0.4}.items():
        audio = phonekit.open_audio(sound(tmp_path / name, samples=[0.1] * 16_000))
        assert phonekit.read_labels(eaf, audio=audio)[0].starts[0] == start
    assert media_links(eaf) == [tmp_path / "near mic.wav"]


def test_htk_quoting_is_undone_and_sampa_is_kept(read):
    written = ["\\@", "'a b'", "\\'s", "r\\", '"a:', "r\\`", "o'"]
    content = "".join(f"{n}000000 {n + 1}000000 {label}\n" for n, label in enumerate(written))
    labels = [row["label"] for row in read("a.lab", content)]
    assert labels == ["@", "a b", "'s", "r\\", '"a:', "r\\`", "o'"]


def test_kaldis_position_marks_become_words(read):
    phones = ["SIL", "M_B", "IY1_E", "AH0_S"]
    rows = read("a.ctm", "".join(f"u 1 0.{n} 0.1 {phone}\n" for n, phone in enumerate(phones)))
    assert [(row["label"], row["word"]) for row in rows if row["tier"] == "phones"] == [
        ("SIL", ""),
        ("M", "M IY1"),
        ("IY1", "M IY1"),
        ("AH0", "AH0"),
    ]
    tones = read("a.ctm", "u 1 0 0.1 a_B\nu 1 0.1 0.1 t\nu 1 0.2 0.1 a_B\n")
    assert [row["label"] for row in tones] == ["a_B", "t", "a_B"]


def test_a_type_column_names_tiers_where_it_holds_their_names(read):
    rows = read("a.csv", "Begin,End,Label,Type\n0,0.5,total,words\n0,0.5,t,phones\n")
    assert [(row["tier"], row["label"]) for row in rows] == [("words", "total"), ("phones", "t")]
    words = read("a.csv", "start,end,word\n0,0.2,in\n0.2,0.5,total\n")
    assert [row["label"] for row in words] == ["in", "total"]


def test_backslashes_are_praats_only_where_all_of_them_are(read):
    def labels(*texts):
        entries = [(n / 4, (n + 1) / 4, text) for n, text in enumerate(texts)]
        return [row["label"] for row in read("a.TextGrid", grid(phones=entries))]

    assert labels("\\sw\\:f", "s\\ic\\ng") == ["əː", "sɪŋ"]
    assert labels("r\\ae", "r\\") == ["r\\ae", "r\\"]


@pytest.mark.parametrize("rate", [8_000, 22_050, 48_000])
def test_samples_keep_their_times_beside_audio_that_was_resampled(rate, tmp_path):
    audio = phonekit.open_audio(sound(tmp_path / "a.wav", rate, tone(rate, 2)))
    phones = "0 4000 h#\n4000 16000 a\n16000 31200 h#\n"
    table = "start_sample,end_sample,label\n" + phones.replace(" ", ",")
    for name, content in {
        "a.phn": phones,
        "a.wrd": "4000 16000 a",
        "a.lab": phones,
        "a.csv": table,
    }.items():
        (tier,) = phonekit.read_labels(put(tmp_path / name, content), audio=audio)
        assert list(tier)[len(tier) // 2] == pytest.approx((0.25, 1.0, "a")), name
        assert "16,000 Hz" in tier.notes[0]


def test_words_that_end_with_the_audio_at_another_rate_by_chance_keep_its_own(tmp_path):
    audio = phonekit.open_audio(sound(tmp_path / "a.wav", samples=tone(seconds=2)))
    (tier,) = phonekit.read_labels(put(tmp_path / "a.wrd", "0 22050 one\n"), audio=audio)
    assert tier.ends[0] == 22_050 / 16_000


def test_a_rate_in_doubt_is_asked_for_and_a_given_one_wins(tmp_path):
    audio = phonekit.open_audio(sound(tmp_path / "a.wav", 22_050, tone(22_050, 2)))
    path = put(tmp_path / "a.wrd", "4410 28000 one\n")
    with pytest.raises(phonekit.PhonekitError, match=r"at 16,000 Hz they would fit.*--rate"):
        phonekit.read_labels(path, audio=audio)
    assert phonekit.read_labels(path, audio=audio, rate=16_000)[0].ends[0] == 1.75
    assert phonekit.read_labels(path, audio=audio, rate=22_050)[0].starts[0] == 0.2


def test_bare_milliseconds_and_samples_are_told_by_the_audio_or_the_rate(read, tmp_path):
    expected = [(0, 0.125, "a"), (0.125, 0.5, "b")]
    assert intervals(read("a.lab", "0 1000 a\n1000 4000 b\n", "--rate", 8000)) == expected
    sound(tmp_path / "a.wav")
    assert intervals(read("a.lab", "0 125 a\n125 500 b\n")) == expected
    assert intervals(read("a.csv", "start,end,label\n0,2000,a\n2000,8000,b\n")) == expected


def test_a_table_with_ipa_has_the_mark_that_excel_needs(read, tmp_path):
    for label, start in {"ə": b"\xef\xbb\xbffile,", "a": b"file,"}.items():
        read("a.phn", f"0 100 {label}")
        assert (tmp_path / "out" / "table.csv").read_bytes().startswith(start)


def test_overlapping_and_point_labels_of_audacity_get_tiers_of_their_own(read):
    rows = read("a.txt", "0\t2\tmusic\n1\t3\tspeech\n2\t4\tnoise\n1.5\t1.5\tclick\n")
    assert [(row["tier"], row["label"]) for row in rows] == [
        ("labels", "music"),
        ("labels", "noise"),
        ("labels 2", "speech"),
        ("points", "click"),
    ]


def test_the_words_of_an_mlf_span_their_phones(read):
    lines = "0 1000000 h -1.5 HI\n1000000 3000000 ay -2\n3000000 4000000 sp -1\n"
    rows = read("a.mlf", f'#!MLF!#\n"*/u.rec"\n{lines}.\n')
    assert [(row["file"], row["label"], row["word"]) for row in rows] == [
        ("u", "h", "HI"),
        ("u", "ay", "HI"),
        ("u", "sp", ""),
        ("u", "HI", ""),
    ]


def test_a_file_over_the_limit_is_refused_unread(read, monkeypatch):
    monkeypatch.setattr(labels, "MAX_BYTES", 10)
    assert "the limit for a label file" in read("a.phn", "0 16000 abcdef\n")


def test_a_plugin_adds_a_format_to_every_command(cli, tmp_path, own_registry):
    plugin = """
import phonekit

class Marks(phonekit.LabelFormat):
    suffixes = (".marks",)

    def read(self, file):
        times = [file.time(text, number) for number, text in file.lines()]
        return [phonekit.Tier.from_boundaries(times[:-1], times[-1], labels="xy")]

@phonekit.hookimpl
def phonekit_formats():
    return {"marks": Marks}
"""
    sound(tmp_path / "in" / "a.wav")
    put(tmp_path / "in" / "a.marks", "0.2\n0.5\n")
    done = cli("check", tmp_path / "in", "--plugin", put(tmp_path / "marks.py", plugin))
    assert "Labels: 2, in 2 intervals" in done.out


def test_every_sample_textgrid_has_the_tiers_that_praat_reads(data):
    folder = data / "formats"
    praat = json.loads((folder / "as-praat-reads-them.json").read_text("utf-8"))
    # Praat is no oracle for an interval of no length: it loses the one that follows.
    (spare,) = set(folder.glob("*/*.TextGrid")) - {folder / name for name in praat}
    assert phonekit.read_labels(spare)[0].labels == ("", "s", "t")
    for name, expected in praat.items():
        (listing,) = read_listings(folder / name)
        tiers = listing.raw
        assert [tier.name for tier in tiers] == [tier["name"] for tier in expected], name
        for tier, theirs in zip(tiers, expected, strict=True):
            if tier.points:
                assert [[at, mark] for at, _, mark in tier] == theirs["points"], name
            else:
                assert [list(each) for each in tier] == theirs["intervals"], name


OTHER_SAMPLES = {  # the first tier's length and its last interval, from the files' text
    "audacity_labels_de.txt": (1, (43352.824046, 43525.837661, "music")),
    "audacity_labels_empty_value.txt": (3, (7, 9, "speech_male")),
    "audacity_spectral_and_point.txt": (1, (0.1, 0.25, "s")),
    "supervision_with_scores.ctm": (5, (0.3, 0.4, "segment")),
    "two_utts.mlf": (5, (0.35, 0.5, "sil")),
    "testutt_001.lab": (20, (1.64004, 2.08884, "pau")),
    "BASIC5000_0619_head_sec.lab": (1, (0, 0.3125, "sil")),
    "arctic_a0009_phone.lab": (40, (2.925, 3.075, "sil")),
    "test.eaf": (8, (16.615, 17.485, "Oh thanks")),
    "kdt_001.il": (12, (3.014076, 3.1183, "sil")),
    "key.lab": (6, (1.680922, 2.01082, "x")),
    "61-70968-0000.lab": None,
    "mono.mlf": None,
}


def test_every_other_sample_reads_or_says_that_it_holds_no_times(data):
    for path in (data / "formats").glob("*/*"):
        if path.suffix in (".wav", ".sph"):
            assert abs(phonekit.read_audio(path, channel=1).samples).max() > 0.01, path
        elif path.suffix == ".TextGrid" or path.stem in ("LICENSE", "COPYING"):
            continue
        elif OTHER_SAMPLES[path.name] is None:
            with pytest.raises(UntimedError, match="holds no times"):
                phonekit.read_labels(path)
        else:
            tier = read_listings(path)[0].raw[0]
            assert (len(tier), list(tier)[-1]) == OTHER_SAMPLES[path.name], path


def test_a_folder_table_has_each_label_in_one_form_and_as_text(cli, tmp_path):
    names = ["ã", unicodedata.normalize("NFD", "ã"), "A", "a", "2", "@", "~", "no", "=1+1", "<b>"]
    put(
        tmp_path / "in" / "a.TextGrid", grid(p=[(n, n + 1, x) for n, x in enumerate(names)], end=10)
    )
    cli("convert", tmp_path / "in", tmp_path / "all.csv")
    written = [row["label"] for row in table(tmp_path / "all.csv")]
    assert written == ["ã", "ã", "A", "a", "2", "@", "~", "no", "'=1+1", "<b>"]
    assert phonekit.read_labels(tmp_path / "all.csv")[0].labels[-2] == "=1+1"
