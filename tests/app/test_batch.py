import csv
import errno
from pathlib import Path

import numpy as np
import pytest
import soundfile

import phonekit
from phonekit import Tier
from toys import write_tones


@pytest.fixture
def segment(cli, toys, tmp_path):
    (recipe := tmp_path / "ticks.yaml").write_text("segmenter: ticks")
    return lambda *arguments: cli("segment", *arguments, "--model", recipe)


def table(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def test_outputs_mirror_the_folders_with_the_new_tier_last(segment, tones, tmp_path):
    out = tmp_path / "out"
    assert segment(tones, "--out", out, "--set", "every_ms=400").code == 0
    assert len(list(out.glob("*/u?.TextGrid"))) == 8
    old, new = phonekit.read_labels(out / "cy" / "u1.TextGrid")
    assert old.labels == ("lo", "mid", "hi", "lo")
    assert new.boundaries.tolist() == [0.4]


def test_doubtful_boundaries_come_first_also_those_of_an_earlier_command(segment, tones, tmp_path):
    segment(tones / "ann" / "u0.wav", "--out", out := tmp_path / "out")
    segment(tones / "ann", "--out", out)
    rows = table(out / "boundaries.csv")
    assert len(rows) == 14
    assert [(row["file"], row["time"]) for row in rows[:2]] == [
        ("u0.TextGrid", "0.7"),
        ("u1.TextGrid", "0.7"),
    ]


def test_a_second_command_keeps_its_own_and_leaves_all_else_alone(segment, tones, tmp_path):
    segment(tones, "--out", out := tmp_path / "out")
    corrected, stale = out / "ann" / "u0.TextGrid", out / "bob" / "u0.TextGrid"
    corrected.write_text(corrected.read_text().replace('"mid"', '"mine"'))
    (out / "boundaries.csv").write_text("my own ticks")
    write_tones(tones / "bob" / "u0.wav", ms=300)
    (out / "cy" / "u0.TextGrid").unlink()
    before = corrected.read_bytes(), stale.read_bytes()
    again = segment(tones, "--out", out)
    assert (again.code, "Wrote 1 " in again.out, "kept 6" in again.out) == (3, True, True)
    assert (corrected.read_bytes(), stale.read_bytes()) == before
    assert [row["file"] for row in table(out / "problems.csv")] == [str(stale)]
    assert f"Left as you corrected them:\n  {corrected}" in again.out + again.err
    assert (out / "boundaries.csv").read_text() == "my own ticks"
    assert "8 files failed" in segment(tones, "--out", out, "--set", "every_ms=50").err


def test_no_input_is_overwritten_whatever_the_out_folder(segment, tmp_path):
    folder = tmp_path / "speech"
    for name in ("mine", "bare"):
        write_tones(folder / f"{name}.wav").with_suffix(".phn").unlink()
    phonekit.write_labels(folder / "mine.TextGrid", [Tier.from_boundaries([0.3], 0.8)])
    before = (folder / "mine.TextGrid").read_bytes()
    for summary in ("Wrote 1 ", "kept 1 "):
        done = segment(folder, "--out", folder)
        assert (done.code, summary in done.out) == (3, True)
    assert (folder / "mine.TextGrid").read_bytes() == before


def test_an_out_folder_among_the_recordings_is_no_input_the_next_time(segment, tmp_path):
    write_tones(tmp_path / "speech" / "a.wav").with_suffix(".phn").unlink()
    arguments = (tmp_path / "speech", "--out", tmp_path / "speech" / "textgrids")
    assert segment(*arguments).code == 0
    again = segment(*arguments)
    assert (again.code, "kept 1 " in again.out) == (0, True)


def test_one_bad_file_does_not_stop_the_rest(segment, tones, tmp_path):
    (tones / "ann" / "\x1b[31mred.wav").write_text("no audio")
    done = segment(tones, "--out", out := tmp_path / "out")
    assert (done.code, len(list(out.rglob("*.TextGrid")))) == (3, 8)
    assert "\\x1b[31mred.wav" in done.err
    assert [row["status"] for row in table(out / "problems.csv")] == ["failed"]


def test_a_full_disk_leaves_no_half_file(segment, tones, tmp_path, monkeypatch):
    def full(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        done = segment(tones, "--out", out := tmp_path / "out")
    assert (done.code, "u0.TextGrid: No space left" in done.err) == (1, True)
    assert not [file for file in out.rglob("*") if file.is_file()]
    assert segment(tones, "--out", out).code == 0


def test_stereo_is_mixed_down_with_a_word_unless_a_channel_is_chosen(segment, tmp_path):
    soundfile.write(file := tmp_path / "two.wav", np.full((8000, 2), 0.1), 8000)
    assert "mixed down" in segment(file, "--out", tmp_path / "mixed").err
    assert "mixed down" not in segment(file, "--out", tmp_path / "left", "--channel", 1).err


def test_within_needs_the_tier(segment, tones, tmp_path):
    (tones / "ann" / "u0.phn").unlink()
    done = segment(tones / "ann", "--out", tmp_path, "--within", "phones", "--set", "every_ms=300")
    assert "no timed labels" in done.err
    tier = phonekit.read_labels(tmp_path / "u1.TextGrid")[-1]
    assert tier.boundaries.tolist() == pytest.approx([0.2, 0.3, 0.4, 0.6])


def test_features_are_those_of_the_python_api(cli, tones, tmp_path):
    audio = tones / "ann" / "u0.wav"
    (recipe := tmp_path / "f.yaml").write_text("features: [{mfcc: {hop_ms: 5}}]")
    cli("features", "mfcc", audio, "--out", tmp_path / "name", "--set", "hop_ms=5")
    cli("features", recipe, audio, "--out", tmp_path / "recipe")
    frames = phonekit.feature("mfcc", hop_ms=5)(phonekit.read_audio(audio))
    for folder in ("name", "recipe"):
        with np.load(tmp_path / folder / "u0.npz") as saved:
            # Outside a command, BLAS may use threads, and round the last digit otherwise.
            np.testing.assert_allclose(saved["values"], frames.values, rtol=0, atol=1e-4)
            np.testing.assert_array_equal(saved["times"], frames.times)
    assert "learns" in cli("features", "hmm-front-ends", audio, "--out", tmp_path).err


def test_uncorrected_output_is_no_reference_where_there_are_real_labels(segment, tmp_path):
    folder = tmp_path / "speech"
    for name in ("bare", "corrected"):
        write_tones(folder / f"{name}.wav").with_suffix(".phn").unlink()
    segment(folder, "--out", folder / "textgrids")
    assert any(
        "model-labelled" in n for n in phonekit.run({"segmenter": "ticks"}, corpus=folder).notes
    )
    phonekit.write_labels(
        folder / "textgrids/corrected.TextGrid", [Tier.from_boundaries([0.3], 0.8)]
    )
    results = phonekit.run({"segmenter": "ticks"}, corpus=folder)
    assert [each.utterance.id for each in results.predictions] == ["corrected"]


def test_a_correction_beside_its_recording_is_kept_and_never_called_disposable(segment, tmp_path):
    write_tones(tmp_path / "speech" / "a.wav").with_suffix(".phn").unlink()
    arguments, grid = (tmp_path / "speech", "--out", tmp_path / "speech"), "speech/a.TextGrid"
    segment(*arguments)
    (tmp_path / grid).write_text(mine := (tmp_path / grid).read_text().replace('""', '"mine"'))
    again = segment(*arguments)
    assert (again.code, "Left as you corrected" in again.out + again.err) == (0, True)
    changed = segment(*arguments, "--set", "every_ms=50")
    assert (changed.code, "It holds your corrections: move it" in changed.err) == (3, True)
    assert (tmp_path / grid).read_text() == mine
