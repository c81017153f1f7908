"""What all commands share: one function behind the command line and Python, and its parsing."""

import subprocess
import sys

import pytest

import phonekit
import phonekit_app
from phonekit import PhonekitError, Tier
from phonekit_app.commands import GROUPS
from toys import write_tones

NAMES = [name for group in GROUPS.values() for name in group]
PLUGIN = '''
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from annotated_types import Ge

import phonekit
from phonekit_app import Outcome, command


@command
def count(
    paths: Annotated[Sequence[Path], "What to count."],
    *,
    times_each: Annotated[int, Ge(1), "A factor."] = 1,
    unit: Literal["files", "items"] = "files",
    loud: bool = False,
) -> Outcome[int]:
    """Count some files.

    This is for Python's readers.
    """
    total = len(paths) * times_each
    missing = [phonekit.Problem(str(path), "Not there.") for path in paths if not path.exists()]
    return Outcome(total, output=[f"{total} {unit}" + "!" * loud], failed=missing)


@phonekit.hookimpl
def phonekit_commands():
    return {"count": count}
'''


@pytest.fixture
def plugin(tmp_path, own_registry):
    (file := tmp_path / "counting.py").write_text(PLUGIN)
    return file


@pytest.fixture
def ticks(toys, tmp_path):
    (recipe := tmp_path / "ticks.yaml").write_text("segmenter: {ticks: {every_ms: 100}}")
    return recipe


def test_a_plugin_adds_a_command(cli, plugin):
    assert cli("count", plugin, "--plugin", plugin, "--times-each", 3).out == "3 files\n"
    assert cli(f"--plugin={plugin}", "count", plugin, "--unit=items", "--loud").out == "1 items!\n"
    done = cli("count", "nowhere")
    assert (done.code, done.err) == (3, "1 file failed:\n  nowhere: Not there.\n")
    assert "From plugins:\n  count       Count some files.\n" in cli("--help").out
    assert "PATH: What to count." in cli("count", "--help").out
    assert cli("count", plugin, "--times-each", 0).code == 2
    assert cli("count", plugin, "--unit", "cows").code == 2


@pytest.mark.parametrize("name", NAMES)
def test_each_command_is_a_function_and_its_help_shows_no_python_type(cli, name):
    summary = getattr(phonekit_app, name.replace("-", "_")).__doc__.partition("\n")[0]
    text = " ".join(cli(name, "--help").out.split())
    assert summary in text
    assert not any(word in text for word in ("<bool", "<list", "<int", "<str", "<path", ">>>"))


def test_help_imports_no_command():
    command = [sys.executable, "-X", "importtime", "-m", "phonekit", "--help"]
    assert "numpy" not in subprocess.run(command, capture_output=True, text=True).stderr


def test_python_gets_the_result_and_nothing_is_printed(ticks, tones, tmp_path, capsys):
    out = tmp_path / "out"
    done = phonekit_app.segment(
        str(tones / "ann"), out=str(out), model=ticks, overrides={"every_ms": 400}
    )
    assert done.value == [out / "u0.TextGrid", out / "u1.TextGrid"]
    assert phonekit.read_labels(done.value[0])[-1].boundaries.tolist() == [0.4]
    assert capsys.readouterr() == ("", "")
    with pytest.raises(PhonekitError, match=r"channel: .* greater than or equal to 1"):
        phonekit_app.segment(tones, out=out, channel=0)


@pytest.mark.parametrize("option", ["--out", "--channel", "--model"])
def test_an_option_of_one_value_refuses_two(cli, tones, tmp_path, option):
    done = cli("segment", tones, "--out", tmp_path / "out", option, 1, option, 2)
    assert (done.code, f"'{option}': it takes one value" in done.err) == (2, True)


def test_each_within_counts(cli, ticks, tmp_path):
    write_tones(audio := tmp_path / "a.wav").with_suffix(".phn").unlink()
    turns = {"anna": (0.05, 0.25, "hi"), "ben": (0.45, 0.65, "ho")}
    tiers = [Tier.from_intervals(name, [turn], end=0.8) for name, turn in turns.items()]
    phonekit.write_labels(audio.with_suffix(".TextGrid"), tiers)
    out = tmp_path / "out"
    cli("segment", audio, "--model", ticks, "--out", out, "--within", "anna", "--tier", "ben")
    times = phonekit.read_labels(out / "a.TextGrid")[-1].boundaries
    assert times.tolist() == pytest.approx([0.05, 0.1, 0.2, 0.25, 0.45, 0.5, 0.6, 0.65])


def test_a_blank_tier_is_filled_and_a_used_name_is_announced(cli, ticks, tmp_path):
    for name, times in {"blank": [], "used": [0.33]}.items():
        write_tones(audio := tmp_path / "in" / f"{name}.wav").with_suffix(".phn").unlink()
        tiers = [Tier.from_boundaries(times, 0.8, name=tier) for tier in ("segments", "notes")]
        phonekit.write_labels(audio.with_suffix(".TextGrid"), tiers)
    done = cli("segment", tmp_path / "in", "--model", ticks, "--out", tmp_path / "out")
    blank, used = (phonekit.read_labels(f) for f in sorted(tmp_path.glob("out/*.TextGrid")))
    assert [(tier.name, len(tier)) for tier in blank] == [("segments", 8), ("notes", 1)]
    assert [tier.name for tier in used] == ["segments", "notes", "segments-2"]
    assert "1 recording: The new tier is 'segments-2'" in done.err


def test_a_pattern_that_the_shell_left_is_expanded(cli, ticks, tmp_path):
    for name in ("a", "b", "other"):
        write_tones(tmp_path / "[1]" / f"{name}.wav")
    cli("segment", tmp_path / "[1]" / "?.wav", "--model", ticks, "--out", tmp_path / "out")
    assert sorted(file.stem for file in tmp_path.glob("out/*.TextGrid")) == ["a", "b"]
    assert "*.ogg does not exist" in cli("segment", tmp_path / "*.ogg", "--out", tmp_path).err


def test_of_two_trains_with_one_out_the_first_model_stays(cli, tones, tmp_path, monkeypatch):
    (recipe := tmp_path / "r.yaml").write_text("{features: [mfcc], classifier: logistic}")
    out, write = tmp_path / "m.model", phonekit.Model.write

    def overtaken(model, file):
        out.write_text("the other's")
        write(model, file)

    monkeypatch.setattr(phonekit.Model, "write", overtaken)
    done = cli("train", recipe, "--corpus", tones, "--out", out, "--jobs", 1)
    assert (done.code, "exists" in done.err, out.read_text()) == (1, True, "the other's")


def test_the_rate_option_wins_over_the_audios(cli, tmp_path):
    write_tones(tmp_path / "a.wav").with_suffix(".phn").write_text("0 4000 lo\n4000 8000 hi\n")
    cli("convert", tmp_path / "a.phn", tmp_path / "out.TextGrid", "--rate", 20_000)
    assert phonekit.read_labels(tmp_path / "out.TextGrid")[0].ends[:2].tolist() == [0.2, 0.4]
