import shutil

import numpy as np
import pytest
import soundfile

import phonekit
from app.made_up_results import AWKWARD
from phonekit import Tier


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soundfile.write("a.wav", np.random.default_rng(0).normal(0, 0.1, 16000), 8000)
    phones = Tier.from_boundaries(np.arange(1, 8) / 4, 2, labels=AWKWARD, name="phones")
    phonekit.write_labels(
        tmp_path / "a.TextGrid", [Tier.from_boundaries([], 2, name="words"), phones]
    )
    found = Tier.from_boundaries([0.26, 0.5, 0.9], 2, name="found")
    phonekit.write_labels(tmp_path / "b.TextGrid", [found])
    return tmp_path


def texts(path):
    """matplotlib writes each text as a comment beside its outlines."""
    lines = (line.strip() for line in path.read_text("utf-8").splitlines())
    return [line[5:-4] for line in lines if line.startswith("<!-- ")]


@pytest.mark.parametrize(("name", "start"), [("x.PNG", b"\x89PNG"), ("x.pdf", b"%PDF")])
@pytest.mark.filterwarnings("error")
def test_the_suffix_decides_the_format(cli, folder, name, start):
    assert cli("plot", "a.wav", "--out", name).code == 0
    assert (folder / name).read_bytes().startswith(start)


def test_the_labels_beside_the_audio_are_drawn_as_text(cli, folder):
    cli("plot", "a.wav", "--out", "x.svg", "--start", 0.25, "--end", 1.5)
    drawn = texts(folder / "x.svg")
    assert {"words", "phones", "سلام", "$x$", "=1+1", "&lt;b&gt;"} <= set(drawn)
    assert AWKWARD[0] not in drawn


def test_two_tiers_are_compared(cli, folder):
    tiers = ["--tier", "phones", "--tier", "found"]
    cli("plot", "a.wav", "a.TextGrid", "b.TextGrid", *tiers, "--compare", "--out", "x.svg")
    drawn = texts(folder / "x.svg")
    assert {"hits (2)", "misses (5)", "insertions (1)"} <= set(drawn)
    assert "words" not in drawn


def test_a_label_file_is_not_taken_for_damaged_audio(cli, folder):
    done = cli("plot", "a.TextGrid", "--out", "x.png")
    assert done.code == 1
    assert "Name its recording first" in done.err


def test_a_long_recording_without_labels_is_cut_short_saying_so(cli, folder):
    soundfile.write("long.wav", np.zeros(8000 * 60), 8000)
    done = cli("plot", "long.wav", "--out", "x.svg")
    assert done.code == 0
    assert "0 to 10 s of 60.0 s" in done.err
    assert "No timed labels" in done.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "x.jpg"], ".png, .svg, .pdf"),
        (["--out", "x.png", "--start", 5], "lasts 2 s"),
        (["--out", "x.png", "--tier", "tones"], "1 'words', 2 'phones'"),
        (["--out", "x.png", "--tier", "words", "--compare"], "needs two tiers"),
        (["labels.svg", "--out", "labels.svg"], "nothing is replaced"),
    ],
)
def test_a_mistake_gets_its_cure(cli, folder, arguments, message):
    shutil.copy("a.TextGrid", "labels.svg")
    done = cli("plot", "a.wav", *arguments)
    assert done.code == 1
    assert message in done.err
    assert not list(folder.glob("x.*"))
