import shutil

import pytest

import phonekit_app
from phonekit_app.formats.journal import NAME
from phonekit_app.formats.output_folder import read_outputs


@pytest.fixture
def out(toys, tones, tmp_path):
    (recipe := tmp_path / "ticks.yaml").write_text("segmenter: {ticks: {every_ms: 300}}")
    phonekit_app.segment(tones, out=tmp_path / "out", model=recipe, jobs=1)
    return tmp_path / "out"


def test_a_folder_remembers_audio_and_confidences(out, tones):
    outputs = read_outputs(out)
    assert len(outputs) == 8
    assert (outputs[0].name, outputs[0].audio) == ("ann/u0.TextGrid", tones / "ann" / "u0.wav")
    (tier,) = outputs[0].tiers()
    assert tier.boundaries.tolist() == pytest.approx([0.3, 0.6])
    assert outputs[0].confidence == pytest.approx(tier.confidences.mean())
    audio = {each.file: each.audio for each in read_outputs(out)}
    assert audio[out / "cy" / "u1.TextGrid"] == tones / "cy" / "u1.wav"
    assert read_outputs(tones) == []


def test_the_audio_is_found_after_a_move_with_it_or_without(out, tones, tmp_path):
    (project := tmp_path / "project").mkdir()
    shutil.move(out, project)
    assert read_outputs(project / "out")[0].audio == tones / "ann" / "u0.wav"
    shutil.move(tones, project)
    assert read_outputs(project / "out")[0].audio == project / "tones" / "ann" / "u0.wav"


def test_an_edited_file_gives_the_users_times(out):
    file = out / "ann" / "u0.TextGrid"
    file.write_text(file.read_text().replace("= 0.3\n", "= 0.35\n").replace("= 0.3 ", "= 0.35 "))
    edited, other = read_outputs(out)[:2]
    assert (edited.edited, other.edited) == (True, False)
    assert (edited.tiers()[0].boundaries[0], edited.tiers()[0].confidences) == (0.35, None)
    assert edited.tiers(original=True)[0].boundaries[0] == 0.3


@pytest.mark.parametrize("cut", [1, 40, 400])
def test_a_line_that_a_kill_cut_short_is_passed_over(out, cut):
    journal = (out / NAME).read_bytes()
    (out / NAME).write_bytes(journal.split(b"\n")[1][:-cut] + journal)
    assert [len(output.tiers()[0]) for output in read_outputs(out)] == [3] * 8
