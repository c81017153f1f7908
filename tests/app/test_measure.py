import csv
import shutil

import numpy as np
import parselmouth
import pytest
import soundfile
from made_up_outputs import aligned, write_outputs, write_tone
from matplotlib.text import Text

import phonekit
import phonekit_app
from phonekit import Tier
from phonekit_app.measures.intervals import vowel_tokens
from phonekit_app.report.style import figure_style
from phonekit_app.report.vowel_space import vowel_spaces
from vowels import MAN, WOMAN, vowel


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def record(path, sounds, rate=16000, **tiers):
    """Write sounds in a row, with tiers given as a label for each."""
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.concatenate(sounds), rate, subtype="FLOAT")
    edges = np.cumsum([0, *map(len, sounds)]) / rate
    written = [
        Tier.from_intervals(name, each)
        if isinstance(each[0], tuple)
        else Tier.from_intervals(name, zip(edges, edges[1:], each, strict=False))
        for name, each in tiers.items()
    ]
    phonekit.write_labels(path.with_suffix(".TextGrid"), written)


@pytest.fixture
def sentence(tmp_path):
    """| pause | S IY1 | AA0 | a pause of 0.4 s | S UW1 S | digital silence, labelled |"""
    hiss, quiet = np.random.default_rng(1).normal(0, 0.02, 1600), np.zeros(3200)
    sounds = [quiet, hiss, vowel(MAN["i"], 110), vowel(MAN["ɑ"], 120), quiet, quiet]
    sounds += [hiss, vowel(MAN["u"], 130), hiss, quiet]
    words = [(0.2, 0.6, "see"), (0.6, 0.9, "=ah"), (1.3, 1.8, "Seuss"), (1.8, 2.0, "eh")]
    phones = ["", "S", "IY1", "AA0", "", "sil", "S", "UW1", "S", "EH2"]
    record(tmp_path / "in/anna/a.wav", sounds, words=words, phones=phones)
    return tmp_path / "in"


@pytest.mark.parametrize("source", ["glottal", "flat", "falling"])
@pytest.mark.parametrize("rate", [16000, 44100])
def test_synthetic_vowels_are_measured_within_five_percent(tmp_path, source, rate):
    for name, vowels, f0 in (("ben", MAN, 110), ("anna", WOMAN, 200)):
        sounds = [vowel(each, f0, rate=rate, source=source) for each in vowels.values()]
        record(tmp_path / name / "a.wav", sounds, rate, phones=list(vowels))
    rows = phonekit_app.measure([tmp_path / "anna", tmp_path / "ben"], out=tmp_path / "v.csv").value
    assert {(row["file"], row["speaker"]) for row in rows} == {("anna/a", "anna"), ("ben/a", "ben")}
    measured = [(row["f0"], row["f1"], row["f2"]) for row in rows]
    truth = [(f0, *x[:2]) for vowels, f0 in ((WOMAN, 200), (MAN, 110)) for x in vowels.values()]
    assert np.array(measured) == pytest.approx(np.array(truth), rel=0.05)


def test_each_interval_has_its_context(sentence, tmp_path, cli):
    assert cli("measure", sentence, "--out", tmp_path / "m.csv").code == 0
    names = list(table(tmp_path / "m.csv")[0])[:13]
    names = [name for name in names if name not in ("vowel", "start", "end")]
    assert [",".join(row[name] for name in names) for row in table(tmp_path / "m.csv")] == [
        "anna/a,anna,see,S,S,,,IY1,initial,0.1",
        "anna/a,anna,see,IY1,IY,1,S,AA0,final,0.3",
        "anna/a,anna,'=ah,AA0,AA,0,IY1,,only,0.3",
        "anna/a,anna,,sil,sil,,,S,,0.2",
        "anna/a,anna,Seuss,S,S,,sil,UW1,initial,0.1",
        "anna/a,anna,Seuss,UW1,UW,1,S,S,medial,0.3",
        "anna/a,anna,Seuss,S,S,,UW1,EH2,final,0.1",
        "anna/a,anna,eh,EH2,EH,2,S,,only,0.2",
    ]


def test_what_cannot_be_measured_is_empty(sentence, tmp_path):
    phonekit_app.measure(sentence, out=tmp_path / "m.csv")
    hiss, *_, silent = table(tmp_path / "m.csv")
    assert [hiss[name] for name in ("f0", "f1", "f2", "f3", "confidence")] == [""] * 5
    assert float(hiss["intensity"]) == pytest.approx(60, abs=1)
    assert [silent[name] for name in ("f0", "intensity", "f1", "f2", "f3")] == [""] * 5


def test_rates_and_pauses(sentence, tmp_path):
    phonekit_app.measure(sentence, out=tmp_path / "m.csv")
    (recording,), (speaker,) = (table(tmp_path / f"m-{x}.csv") for x in ("recordings", "speakers"))
    expected = {"words": 4, "syllables": 4, "speaking_time": 1.8, "pauses": 1, "pause_time": 0.4}
    expected |= {"speech_rate": 4 / 1.8, "articulation_rate": 4 / 1.4}
    for row in (recording, speaker):
        assert {name: float(row[name]) for name in expected} == pytest.approx(expected, abs=0.001)


def test_vowels_are_normalised_within_each_speaker_and_drawn(sentence, tmp_path):
    record(sentence / "eve/b.wav", [vowel(x, 200) for x in WOMAN.values()], phones=list(WOMAN))
    picture = tmp_path / "v.svg"
    rows = phonekit_app.measure(sentence, out=tmp_path / "v.csv", vowels=True, plot=picture).value
    assert [row["label"] for row in rows] == ["IY1", "AA0", "UW1", "EH2", *WOMAN]
    f2 = np.array([formants[1] for formants in WOMAN.values()])
    scores = (f2 - f2.mean()) / f2.std(ddof=1)
    assert [row["f2_lobanov"] for row in rows[4:]] == pytest.approx(scores, abs=0.03)
    assert rows[3]["f1_lobanov"] is None
    assert picture.read_text(encoding="utf-8").startswith("<?xml")


def test_the_vowel_space_has_front_vowels_left_and_close_ones_up():
    tokens = [("$a$", phone, f1, f2) for phone, (f1, f2, _) in MAN.items()]
    (axes,) = vowel_spaces(tokens).axes
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    assert left > 2290 > 870 > right and bottom > 730 > 270 > top
    assert {text.get_text(): text.xy for text in axes.texts}["i"] == (2290, 270)


def test_vowels_in_one_place_are_all_legible_on_axes_that_speakers_share():
    tokens = [("anna", phone, 500, 1500) for phone in ("AH", "ER", "UH")]
    with figure_style():
        figure = vowel_spaces([*tokens, ("ben", "IY", 270, 2290), ("ben", "AA", 730, 1090)])
        figure.draw_without_rendering()
        anna, ben = figure.axes
        boxes = [Text.get_window_extent(text) for text in anna.texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1, 1, 1]
    assert (anna.get_xlim(), anna.get_ylim()) == (ben.get_xlim(), ben.get_ylim())


def test_a_vowels_mean_leaves_out_an_outlier_only_among_enough_tokens():
    def mean_f1(values):
        (axes,) = vowel_spaces([("anna", "i", f1, 2000) for f1 in values]).axes
        return axes.texts[0].xy[1]

    assert mean_f1([300, 310, 380]) == 330
    assert mean_f1([290, 300, 310, 320, 900]) == 305


def test_schwa_is_plotted_apart_from_the_stressed_vowel(tmp_path):
    record(tmp_path / "a.wav", [vowel(MAN["ɑ"], 110)] * 4, phones=["AH0", "AH1", "IY0", "IY1"])
    rows = phonekit_app.measure(tmp_path, out=tmp_path / "m.csv").value
    assert [token[1] for token in vowel_tokens(rows)] == ["AH0", "AH", "IY", "IY"]


def test_several_points_and_other_features(tmp_path):
    glide = [vowel(MAN["ɑ"], 100), vowel(MAN["i"], 150)]
    record(tmp_path / "a.wav", glide, phones=[(0, 0.6, "ai")])
    (row,) = phonekit_app.measure(
        tmp_path / "a.TextGrid",
        out=tmp_path / "m.csv",
        at="20,80",
        feature=["pitch", "mfcc"],
        overrides=[{"formants.ceiling_hz": 4900}],
    ).value
    found = [row[name] for name in ("f0_20", "f0_80", "f2_20", "f2_80", "pitch_mean", "pitch_sd")]
    assert found == pytest.approx([100, 150, 1090, 2290, 125, 25], rel=0.05)
    mfcc = phonekit.feature("mfcc")(phonekit.read_audio(tmp_path / "a.wav")).values
    assert row["mfcc_2_mean"] == pytest.approx(mfcc[:, 1].mean(), rel=1e-4)
    assert table(tmp_path / "m-speakers.csv")[0]["formant_ceiling_hz"] in ("4900", "4900.0")


def test_each_speakers_tier_is_measured_and_anothers_turn_is_no_pause(tmp_path):
    sounds = [vowel(MAN["ɑ"], 110), vowel(WOMAN["i"], 210), vowel(MAN["u"], 110)]
    tiers = {"ben - words": ["ah", "", "ooh"], "ben - phones": ["ɑ", "", "u"]}
    tiers |= {"eve - words": ["", "ee", ""], "eve - phones": ["", "i", ""]}
    record(tmp_path / "talk.wav", sounds, **tiers)
    rows = phonekit_app.measure(tmp_path, out=tmp_path / "out/m.csv").value
    said = [(row["speaker"], row["word"], round(row["f0"])) for row in rows]
    assert said == [("ben", "ah", 110), ("ben", "ooh", 110), ("eve", "ee", 210)]
    ben = table(tmp_path / "out/m-recordings.csv")[0]
    assert (ben["pauses"], ben["speaking_time"]) == ("0", "0.6")
    words = phonekit_app.measure(tmp_path / "talk.wav", out=tmp_path / "w.csv", tier="words").value
    assert [row["label"] for row in words] == ["ah", "ooh", "ee"]


def test_speakers_who_overlap_are_measured_on_their_own_channels(tmp_path):
    ben, eve, quiet = vowel(MAN["ɑ"], 110), vowel(WOMAN["i"], 200), np.zeros(4800)
    pairs = [*[(quiet, ben)] * 9, (eve, ben), *[(eve, quiet)] * 9]
    tiers = {"ben - phones": ["ɑ"] * 10 + [""] * 9, "eve - phones": [""] * 9 + ["i"] * 10}
    record(tmp_path / "a.wav", list(map(np.column_stack, pairs)), **tiers)
    rows = phonekit_app.measure(tmp_path, out=tmp_path / "m.csv").value
    assert [row["f2"] for row in rows] == pytest.approx([1090] * 10 + [2790] * 10, rel=0.05)


def test_a_diarisers_names_are_not_pooled_across_recordings(tmp_path):
    for name in "ab":
        tiers = {"SPEAKER_00 - phones": ["ɑ", ""], "eve - phones": ["", "i"]}
        record(tmp_path / f"{name}.wav", [vowel(MAN["ɑ"], 110), vowel(WOMAN["i"], 210)], **tiers)
    rows = phonekit_app.measure(tmp_path, out=tmp_path / "m.csv").value
    assert [row["speaker"] for row in rows] == ["a/SPEAKER_00", "eve", "b/SPEAKER_00", "eve"]


def test_one_speakers_files_may_differ_in_alphabet(sentence, tmp_path):
    record(sentence / "anna/b.wav", [vowel(x, 110) for x in MAN.values()], phones=list(MAN))
    rows = phonekit_app.measure(sentence, out=tmp_path / "v.csv", vowels=True).value
    assert [row["phone"] for row in rows] == ["IY", "AA", "UW", "EH", *MAN]


def test_labels_apart_from_their_audio(sentence, tmp_path, cli):
    (tmp_path / "grids").mkdir()
    shutil.move(sentence / "anna/a.TextGrid", tmp_path / "grids")
    done = cli("measure", tmp_path / "grids", "--out", tmp_path / "m.csv")
    assert done.code == 1 and "--audio" in done.err
    rows = phonekit_app.measure(tmp_path / "grids", out=tmp_path / "m.csv", audio=sentence).value
    assert (rows[1]["speaker"], round(rows[1]["f0"])) == ("anna", 110)


def test_texts_are_not_taken_for_labels(sentence, tmp_path, cli):
    (sentence / "README.txt").write_text("Recorded in the kitchen.")
    shutil.copy(sentence / "anna/a.wav", sentence / "anna/b.wav")
    (sentence / "anna/b.txt").write_text("See ah Seuss.")
    done = cli("measure", sentence, "--out", tmp_path / "m.csv")
    assert done.code == 0 and "no timed labels are left out (1)" in done.err
    done = cli("measure", sentence / "anna/b.wav", "--out", tmp_path / "b.csv")
    assert done.code == 1 and "Run 'phonekit align' first" in done.err


def test_an_output_folder_brings_its_audio_and_confidences(scratch):
    phonekit_app.align("transcribed", out="aligned")
    rows = phonekit_app.measure("aligned", out="m.csv", vowels=True, speaker="slt").value
    assert all(0 <= row["confidence"] <= 1 for row in rows)
    assert 150 < np.median([row["f0"] for row in rows if row["f0"]]) < 250
    phonekit_app.align("recordings", within="words", out="in-words")
    assert all(row["word"] for row in phonekit_app.measure("in-words", out="w.csv").value)


def test_bad_recordings_are_listed_and_the_rest_measured(sentence, tmp_path, cli):
    shutil.copy(sentence / "anna/a.TextGrid", sentence / "anna/short.TextGrid")
    shutil.copy(sentence / "anna/a.TextGrid", sentence / "anna/broken.TextGrid")
    soundfile.write(sentence / "anna/short.wav", np.zeros(8000), 16000)
    (sentence / "anna/broken.wav").write_bytes(b"RIFF")
    done = cli("measure", sentence, "--out", tmp_path / "m.csv")
    assert done.code == 3 and "broken" in done.err and "lasts 0.5 s" in done.err
    assert {row["file"] for row in table(tmp_path / "m.csv")} == {"anna/a"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--at", "0.25,0.75"], "percentages"),
        (["--at", "middle"], "percentages"),
        (["--feature", "mfc"], "mfcc"),
        (["--set", "pich.floor_hz=50"], "pitch"),
        (["--plot", "v.gif"], ".png"),
        (["--tier", "words", "--vowels"], "no vowels"),
        (["--tier", "tones"], "no tier"),
    ],
)
def test_bad_options_are_explained(sentence, tmp_path, cli, options, message):
    done = cli("measure", sentence, "--out", tmp_path / "m.csv", *options)
    assert done.code == 1 and message in done.err and not (tmp_path / "m.csv").exists()


def test_no_file_is_replaced(sentence, tmp_path, cli):
    (tmp_path / "m-speakers.csv").write_text("mine")
    assert cli("measure", sentence, "--out", tmp_path / "m.csv").code == 1
    assert (tmp_path / "m-speakers.csv").read_text() == "mine"


def test_real_vowels_agree_with_praat(data, tmp_path):
    folder = data / "timit-sample/dr2-marc0"
    rows = phonekit_app.measure(folder, out=tmp_path / "v.csv", vowels=True, speaker="marc0").value
    ratios = []
    for name in sorted({row["file"] for row in rows}):
        sound = parselmouth.Sound(str(folder / f"{name}.wav"))
        pitch, formants = sound.to_pitch(), sound.to_formant_burg()
        for row in (row for row in rows if row["file"] == name):
            time = (row["start"] + row["end"]) / 2
            praats = [pitch.get_value_at_time(time)]
            praats += [formants.get_value_at_time(n, time) for n in (1, 2)]
            ratios.append(np.array([row[x] or 0 for x in ("f0", "f1", "f2")]) / praats)
    assert np.all(np.mean(~(np.abs(np.array(ratios) - 1) > 0.1), axis=0) >= 0.9)


def test_rows_under_the_aligners_flags_are_marked(tmp_path):
    flags = [(0.5, 1.0, "mismatch", "w1"), (0.0, 1.25, "noisy", "")]
    anna, ben = aligned(2, 0.4, flags, speaker="anna"), aligned(2, 0.9, speaker="ben")
    audio = write_tone(tmp_path / "a.wav", 2)
    folder = write_outputs(tmp_path / "out", {"a.TextGrid": (audio, anna, ben)})
    done = phonekit_app.measure(folder, out=tmp_path / "a.csv")
    kinds = ["noisy", "noisy", "mismatch", "mismatch", "noisy", *[None] * 11]
    assert [row["flag"] for row in done.value] == kinds
    assert "may not fit the audio in 5 rows" in done.notes[-1]
