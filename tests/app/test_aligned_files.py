"""Words and phones written for other tools, which read them back, and those tools' own files."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pympi
import pysubs2
import pytest
from corpus_trees import put, sound

import phonekit
from phonekit import Tier
from phonekit_app.formats.elan import media_links
from phonekit_app.formats.labels import label_bytes
from phonekit_app.formats.registered import writer_of


def speech(speaker, start, first="hi"):
    """Two words and, after a pause, a third."""
    edges = [start + n / 10 for n in (0, 1, 2, 3, 9, 10)]
    labels = ["h", "aɪ", "u", "", "oʊ"]
    phones = Tier.from_intervals(f"{speaker} - phones", zip(edges, edges[1:], labels, strict=False))
    spans = [(0, 2, first), (2, 3, "you"), (3, 4, ""), (4, 5, "oh")]
    words = Tier.from_intervals(
        f"{speaker} - words", [(edges[a], edges[b], w) for a, b, w in spans]
    )
    return replace(phones, parent=replace(words, scores=np.array([0.5, 0.25, 1, 0.75])))


MADE = [speech("anna", 1.0), speech("ben", 1.5, "<b>&-->")]


def written(path, own=(), **context):
    tiers = [*own, *(each for tier in MADE for each in tier.related.values())]
    return put(path, label_bytes({"a": writer_of(path).chosen(tiers, MADE)}, path, **context))


def test_a_new_eaf_has_phones_under_words_and_links_its_audio(tmp_path):
    audio = sound(tmp_path / "my audio" / "a.wav")
    path = written(tmp_path / "out" / "a.eaf", audio=audio)
    eaf = pympi.Eaf(str(path))
    assert eaf.get_annotation_data_for_tier("ben - words")[0] == (1500, 1700, "<b>&-->")
    assert eaf.get_annotation_data_for_tier("anna - phones") == [
        (1000, 1100, "h"),
        (1100, 1200, "aɪ"),
        (1200, 1300, "u"),
        (1900, 2000, "oʊ"),
    ]
    tier = eaf.get_parameters_for_tier("anna - phones")
    assert (tier["PARENT_REF"], tier["PARTICIPANT"]) == ("anna - words", "anna")
    assert eaf.linguistic_types[tier["LINGUISTIC_TYPE_REF"]]["CONSTRAINTS"] == "Time_Subdivision"
    (word, *_), (h, ai, *_) = (eaf.tiers[f"anna - {x}"][0].values() for x in ("words", "phones"))
    assert (h[0], h[1], ai[1]) == (word[0], ai[0], word[1])
    assert eaf.media_descriptors[0]["RELATIVE_MEDIA_URL"] == "../my audio/a.wav"


def test_an_eaf_keeps_all_of_the_users_own(tmp_path):
    audio = sound(tmp_path / "in" / "a.wav", samples=[0.1] * 48_000)
    mine = pympi.Eaf()
    mine.add_linked_file("C:/gone/a.wav", "./a.wav", time_origin=400)
    mine.add_linked_file("C:/gone/film.mp4", "./film.mp4", "video/mp4")
    mine.add_linguistic_type("same", "Symbolic_Association", timealignable=False)
    mine.add_tier("tx", part="Anna", ann="me")
    mine.add_annotation("tx", 500, 1700, "hi you oh")
    mine.add_tier("ft", "same", parent="tx")
    mine.add_ref_annotation("ft", "tx", 600, "salut")
    mine.add_tier("anna - words", part="Anna")
    mine.to_file(str(source := tmp_path / "in" / "a.eaf"))
    own = phonekit.read_labels(source)[:-1]
    path = written(tmp_path / "out" / "a.eaf", own, audio=audio, source=source)
    before, after = pympi.Eaf(str(source)), pympi.Eaf(str(path))
    for name in ("tx", "ft"):
        assert after.tiers[name][:3] == before.tiers[name][:3]
    assert after.get_annotation_data_for_tier("anna - words")[0] == (600, 800, "hi")
    assert after.media_descriptors[1] == before.media_descriptors[1]
    assert [link.resolve() for link in media_links(path)] == [audio.resolve()]
    root = ElementTree.parse(path).getroot()
    order = ["HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "CONSTRAINT"]
    assert [tag for tag in dict.fromkeys(each.tag for each in root) if tag in order] == order
    ids = [each.get("ANNOTATION_ID") for each in root.iterfind("TIER/ANNOTATION/*")]
    assert len(set(ids)) == len(ids) == 16
    assert int(dict(after.properties).get("lastUsedAnnotationId", 99)) >= 16


def test_phones_go_under_the_users_own_words(tmp_path):
    phones, source, path = MADE[0], tmp_path / "a.eaf", tmp_path / "b.eaf"
    phonekit.write_labels(source, [phones.parent])
    put(path, label_bytes({"a": [phones.parent, phones]}, path, source=source))
    eaf = pympi.Eaf(str(path))
    assert eaf.get_parameters_for_tier("anna - phones")["PARENT_REF"] == "anna - words"
    assert len(eaf.timeslots) == 6 + 1  # the three words' own, and one inside the first


def test_phones_that_do_not_fill_their_words_stand_alone(tmp_path):
    words = Tier.from_intervals("words", [(0, 1, "a\0")])
    phones = Tier.from_intervals("phones", [(0, 0.4, "x"), (0.5, 1, "y")])
    phonekit.write_labels(tmp_path / "a.eaf", [words, phones])
    assert "PARENT_REF" not in pympi.Eaf(str(tmp_path / "a.eaf")).get_parameters_for_tier("phones")


@pytest.mark.parametrize("suffix", [".srt", ".vtt"])
def test_subtitles_break_at_pauses_and_keep_text_as_text(suffix, tmp_path):
    path = written(tmp_path / f"a{suffix}")
    cues = pysubs2.load(str(path))
    assert [(cue.start, cue.end) for cue in cues] == [
        (1000, 1300),
        (1500, 1800),
        (1900, 2000),
        (2400, 2500),
    ]
    assert path.read_text("utf-8").count("-->") == 4
    assert "<b>" not in path.read_text("utf-8")
    assert {tier.name: tier.labels for tier in phonekit.read_labels(path)} == {
        "anna - turns": ("hi you", "oh"),
        "ben - turns": ("<b>&--> you", "oh"),
    }


def test_a_ctm_has_each_speakers_words_on_a_channel(tmp_path):
    lines = written(tmp_path / "a.ctm").read_text("utf-8").splitlines()
    assert (lines[0], lines[-1], len(lines)) == ("a 1 1.00 0.20 hi 0.5", "a 2 2.40 0.10 oh 0.75", 6)


def test_json_has_the_layout_of_mfa(tmp_path):
    content = json.loads(written(tmp_path / "a.json").read_text("utf-8"))
    assert (content["start"], content["end"]) == (0, 2.5)
    assert content["tiers"]["anna - words"] == {
        "type": "interval",
        "entries": [[1.0, 1.2, "hi"], [1.2, 1.3, "you"], [1.9, 2.0, "oh"]],
        "confidences": [0.5, 0.25, 0.75],
    }


def item(number, labels, **times):
    return {"id": number, "labels": [{"name": k, "value": v} for k, v in labels.items()], **times}


EMU = json.dumps(
    {
        "name": "a",
        "sampleRate": 1000,
        "levels": [
            {"name": "ORT", "type": "ITEM", "items": [item(1, {"ORT": "ja", "KAN": "j a:"})]},
            {"name": "MAS", "type": "ITEM", "items": [item(2, {"MAS": "ja:"})]},
            {
                "name": "MAU",
                "type": "SEGMENT",
                "items": [
                    item(3, {"MAU": "<p:>"}, sampleStart=0, sampleDur=99),
                    item(4, {"MAU": "j"}, sampleStart=100, sampleDur=99),
                    item(5, {"MAU": "a:"}, sampleStart=200, sampleDur=299),
                ],
            },
            {"name": "Tone", "type": "EVENT", "items": [item(6, {"Tone": "H*"}, samplePoint=300)]},
        ],
        "links": [{"fromID": a, "toID": b} for a, b in [(1, 2), (2, 4), (2, 5), (2, 6)]],
    },
    indent=1,
)
PARTITUR = (
    "LHD: Partitur 1.3\nSAM: 1000\nSPN: x\nLBD:\nKAN:\t0\tj a:\nORT:\t0\tja\nNOI:\t-1;0\t<Noise>\n"
    "MAU:\t0\t99\t-1\t<p:>\nMAU:\t100\t99\t0\tj\nMAU: 200 299 0 a:\nPRB: 300 0 TON: H*\n"
)
BUCKEYE = "signal s01\ntype 0\ncolor 121\nfont -misc-*\nseparator ;\nnfields 3\n#\n"


def tiers_of(path):
    return {tier.name: list(tier) for tier in phonekit.read_labels(path)}


def test_emus_edges_lie_between_samples_and_items_span_their_segments(tmp_path):
    tiers = tiers_of(put(tmp_path / "a_annot.json", EMU))
    assert tiers["MAU"] == [(0, 0.0995, "<p:>"), (0.0995, 0.1995, "j"), (0.1995, 0.4995, "a:")]
    assert (tiers["ORT"], tiers["KAN"]) == ([(0.0995, 0.4995, "ja")], [(0.0995, 0.4995, "j a:")])
    assert tiers["Tone"] == [(0.3, 0.3, "H*")]


def test_partiturs_words_span_the_segments_that_name_them(tmp_path):
    assert tiers_of(put(tmp_path / "a.par", PARTITUR)) == {
        "KAN": [(0.1, 0.5, "j a:")],
        "ORT": [(0.1, 0.5, "ja")],
        "MAU": [(0, 0.1, "<p:>"), (0.1, 0.2, "j"), (0.2, 0.5, "a:")],
        "PRB": [(0.3, 0.3, "TON: H*")],
    }


def test_buckeyes_known_slips_are_passed_over(tmp_path):
    words = " -1.0 121 {B_TRANS}; B; B; null\n 0.2 122 <SIL>; S\n 0.5 122 so; s ow; s ow; RB\n"
    phones = " 0.2 122 SIL\n\n 0.3 122 s; *\n 0.29 122 x\n 0.4 122 ow+1\n 0.5 122\n"
    assert tiers_of(put(tmp_path / "a.words", BUCKEYE + words)) == {
        "words": [(0, 0.2, "<SIL>"), (0.2, 0.5, "so")]
    }
    assert tiers_of(put(tmp_path / "a.phones", BUCKEYE + phones)) == {
        "phones": [(0, 0.2, "SIL"), (0.2, 0.3, "s"), (0.3, 0.4, "ow"), (0.4, 0.5, "")]
    }
