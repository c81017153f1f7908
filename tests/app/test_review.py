import html
import json
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import soundfile

import phonekit
from app.made_up_outputs import aligned, write_outputs, write_tone
from phonekit_app.formats.output_folder import read_outputs
from phonekit_app.report.places import open_flags, worst_first, worst_places


@pytest.fixture
def out(tmp_path, monkeypatch):
    """Three short recordings, of which `bad` is flagged twice and `fair` is second worst."""
    monkeypatch.chdir(tmp_path)
    audio = write_tone(tmp_path / "audio" / "tone.wav", 3)
    flags = [(1.0, 2.0, "mismatch", "w2 w3"), (2.5, 2.5, "unspoken", "never")]
    outputs = {
        "good.TextGrid": (audio, aligned(3, 0.9)),
        "bad.TextGrid": (audio, aligned(3, 0.2, flags)),
        "fair.TextGrid": (audio, aligned(3, 0.6, weak=4)),
    }
    return write_outputs(tmp_path / "out", outputs)


def places(folder, top=20):
    ranked = worst_first(read_outputs(folder))
    found = worst_places(ranked, [open_flags(output) for output in ranked], top)
    return [(place.output.file.stem, place.suspect.start, place.suspect.kind) for place in found]


def move_a_boundary(file, time):
    words, phones = phonekit.read_labels(file)
    starts, ends = (np.where(x == time, time + 0.03, x) for x in (phones.starts, phones.ends))
    file.unlink()
    phonekit.write_labels(file, [words, replace(phones, starts=starts, ends=ends)])


def test_flagged_places_come_first_and_then_the_least_sure_words(out):
    assert places(out) == [("bad", 1.0, "mismatch"), ("fair", 2.0, ""), ("good", 0.0, "")]
    assert places(out, top=2) == places(out)[:2]


def test_a_long_recording_gets_a_place_a_minute_before_the_next_has_one(tmp_path):
    flags = [(time, time + 1, "mismatch", "") for time in (100, 10, 50, 70)]
    outputs = {
        "long.TextGrid": (tmp_path / "a.wav", aligned(120, 0.1, flags)),
        "short.TextGrid": (tmp_path / "b.wav", aligned(3, 0.5, [(1, 2, "noisy", "")])),
    }
    found = places(write_outputs(tmp_path, outputs), top=5)
    assert [place[:2] for place in found] == [
        *(("long", 100), ("long", 10), ("short", 1), ("long", 50), ("long", 70))
    ]


def test_sure_words_do_not_fill_the_page(tmp_path):
    write_outputs(tmp_path, {"a.TextGrid": (tmp_path / "a.wav", aligned(60, 0.9, weak=50))})
    assert places(tmp_path) == [("a", 25, "")]


def test_only_the_places_that_the_user_has_corrected_are_dropped(tmp_path):
    flags = [(time, time + 1, "mismatch", "") for time in (10, 40)]
    write_outputs(tmp_path, {"a.TextGrid": (tmp_path / "a.wav", aligned(60, 0.1, flags))})
    move_a_boundary(tmp_path / "a.TextGrid", 10.25)
    assert places(tmp_path) == [("a", 40, "mismatch")]


def test_the_page_lists_recordings_by_fit_and_shows_the_worst(cli, out):
    done = cli("review", "out", "--top", 2)
    assert (done.code, done.err) == (0, "")
    assert "3 recordings, and 2 places to check (1 flagged)" in done.out
    page = (out / "review.html").read_text("utf-8")
    rows = json.loads(re.search(r'id="rows">(.*)</script>', page)[1])
    assert [row[:2] for row in rows] == [
        *(["bad.TextGrid", 0.2], ["fair.TextGrid", 0.6], ["good.TextGrid", 0.9])
    ]
    assert page.count("<article") == page.count('alt="Spectrogram"') == 2
    assert "mismatch: w2 w3" in page
    assert "unspoken: never" in page
    assert str(out.parent) not in page  # it may be sent to someone


def test_a_speaker_is_heard_in_their_own_channel(cli, tmp_path):
    left = np.random.default_rng(0).normal(0, 0.1, 24000)
    soundfile.write(tmp_path / "a.wav", np.column_stack([left, 0 * left]), 8000)
    anna = aligned(3, 0.2, [(1, 2, "mismatch", "")], speaker="anna", channel=1)
    ben = aligned(3, 0.3, [(1, 2, "noisy", "")], speaker="ben", channel=2)
    write_outputs(tmp_path / "out", {"a.TextGrid": (tmp_path / "a.wav", anna, ben)})
    assert cli("review", tmp_path / "out").code == 0
    page = (tmp_path / "out" / "review.html").read_text("utf-8")
    assert re.findall(r'<article class="([^"]*)', page) == ["viewer card", "viewer card mute"]
    lanes = re.findall(r'class="lane" title="(\w+) - words', page)
    assert lanes == ["anna", "ben", "ben", "anna"]


def test_moved_audio_is_named_and_can_be_pointed_to(cli, out):
    shutil.move("audio", "elsewhere")
    done = cli("review", "out")
    assert done.code == 3
    assert "tone.wav" in done.err
    assert "--audio" in done.err
    assert (out / "review.html").read_text("utf-8").count("viewer card mute") == 3
    assert cli("review", "out", "--audio", "elsewhere").code == 0
    assert "viewer card mute" not in (out / "review.html").read_text("utf-8")


def test_audio_that_was_cut_since_is_not_shown_under_the_old_labels(cli, out):
    write_tone(out.parent / "audio" / "tone.wav", 2)
    done = cli("review", "out")
    assert done.code == 3
    assert "lasts 2.0 s, and lasted 3.0 s" in done.err


def test_a_damaged_output_is_named_and_the_rest_is_shown(cli, out):
    (out / "bad.TextGrid").write_text('File type = "ooTextFile"\nObject class = "TextGrid"\n')
    done = cli("review", "out")
    assert done.code == 3
    assert "bad.TextGrid" in done.err
    assert (out / "review.html").read_text("utf-8").count("<article") == 2


@pytest.mark.parametrize(
    ("folder", "message"), [("audio", "holds no outputs"), ("absent", "is not a folder")]
)
def test_a_folder_without_outputs_is_refused(cli, out, folder, message):
    done = cli("review", folder)
    assert done.code == 1
    assert message in done.err


@pytest.mark.parametrize("name", ["review.html", "review.praat"])
def test_only_phonekits_own_page_and_script_are_replaced(cli, out, name):
    assert cli("review", "out").code == cli("review", "out").code == 0
    (out / name).write_text("my notes")
    assert cli("review", "out").code == 1
    assert (out / name).read_text() == "my notes"


def test_boundaries_without_labels_are_reviewed_by_their_confidence(cli, demo, tmp_path):
    audio = demo / "sentences" / "slt" / "s01.flac"
    assert cli("segment", audio, "--out", tmp_path).code == 0
    assert cli("review", tmp_path).code == 0
    (tier,) = read_outputs(tmp_path)[0].tiers()
    ((_, start, _),) = places(tmp_path)
    assert start + 0.02 == pytest.approx(tier.boundaries[tier.confidences.argmin()])
    assert "<th>confidence</th>" in (tmp_path / "review.html").read_text("utf-8")


def run_in_praat(folder, buttons):
    """Run the script with a stand-in for the editor, which relabels the suspect's first word."""
    script = (folder / "review.praat").read_text("utf-8").partition("procedure correct")[0]
    presses = "".join(f'press$ [{n}] = "{name}"\n' for n, name in enumerate(buttons, start=1))
    stand_in = """procedure correct
        pressed += 1
        button$ = press$ [pressed]
        selectObject: sound
        seconds = Get total duration
        appendInfoLine: "SEEN ", place, " ", seconds, " ", words$ [place]
        if place <> 2
            selectObject: grid
            interval = Get interval at time: 1, suspectStart [place] + 0.01
            Set interval text: 1, interval, "fixed"
        endif
    endproc\n"""
    file = folder / "test.praat"
    file.write_text(f"pressed = 0\n{presses}{script}{stand_in}", "utf-8")
    command = ["praat", "--no-pref-files", "--no-plugins", "--utf8", "--run", file]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=folder.parent)
    assert done.returncode == 0, done.stderr
    return re.findall("^SEEN (.*)", done.stdout, re.MULTILINE)


needs_praat = pytest.mark.skipif(not shutil.which("praat"), reason="needs praat on the PATH")


@needs_praat
def test_the_script_steps_through_the_places_and_saves_only_what_changed(cli, out):
    cli("review", "out")
    seen = run_in_praat(out, ["Next", "Back", "Next", "Next", "Discard"])
    assert seen == ["1 3 w2 w3", "2 3 w4", "1 3 w2 w3", "2 3 w4", "3 3 w0"]
    assert [output.file.stem for output in read_outputs(out) if output.edited] == ["bad"]
    words, _ = phonekit.read_labels(out / "bad.TextGrid")
    assert words.labels[:4] == ("w0", "w1", "fixed", "w3")


@needs_praat
@pytest.mark.parametrize("suffix", [".wav", ".ogg"])
def test_file_names_and_words_stay_text_in_praat_and_in_the_page(cli, tmp_path, suffix):
    name, words = "~/anna's \"café\" 'count' “1”;\n... <b>سلام", '" + "\'count\'" </script>\\'
    audio = write_tone(tmp_path / f"{name}{suffix}", 3)
    labelling = aligned(3, 0.2, [(1, 2, "mismatch", words)])
    out = write_outputs(tmp_path / "out", {f"{name}.TextGrid": (audio, labelling)})
    assert cli("review", out).code == 0
    page = (out / "review.html").read_text("utf-8")
    assert "<b>سلام" not in page
    assert f"<bdi>{name}.TextGrid</bdi>" in html.unescape(page)
    assert run_in_praat(out, ["Finish"]) == [f"1 3 {words}"]
    assert "fixed" in phonekit.read_labels(out / f"{name}.TextGrid")[0].labels
