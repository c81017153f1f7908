"""The script that rebuilds the shipped model reads each corpus as it is published."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from phonekit import Audio, Tier
from phonekit_segmenters.phonetics import RELEASE_ONLY, UNRELEASED


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tools")
    return import_module("train_default_model")


def halves(text):
    """`t<` is a closure and `t>` a release."""
    return tuple(text.replace("<", UNRELEASED).replace(">", RELEASE_ONLY).split(" "))


@pytest.mark.parametrize(
    ("audio", "texts", "phones"),
    [
        ("wav/f/a-b.wav", {"etc/a.transcription": "<s> SEE </s> (a-b)\n"}, "S IY1"),
        ("WAVE/SPEAKER1/0011.WAV", {"train/text": "0010\tSIX\n0011\tSEE\n"}, "S IY1"),
        ("wav/a1.wav", {"etc/txt.done.data": '( a1 "See." )\n'}, "S IY1"),
        ("wav/ru_0010.wav", {"lab/ru_0010.lab": "#\n0.1 125 ss\n0.2 125 ee\n"}, "sʲ e"),
        ("en/clips/a.mp3", {"en/validated.tsv": 'path\tsentence\na.mp3\t"See!\n'}, "S IY1"),
    ],
    ids=["AN4", "speechocean762", "ARCTIC", "Russian", "Common Voice"],
)
def test_each_layout_gives_its_phones(tool, tmp_path, audio, texts, phones):
    for name, text in (texts | {audio: ""}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    ((_, [(path, transcript)]),) = tool.corpora.groups(tmp_path)
    assert (path, " ".join(transcript.labels)) == (tmp_path / audio, phones)


def test_only_english_leaves_a_stop_unreleased_before_another(tool):
    split = tool.phone_tiers.split_plosives
    assert split(["a", "k", "t"], english=True) == halves("a k< t>")
    assert split(["a", "k", "t"], english=False) == halves("a k< k> t< t>")


def test_closures_and_releases_that_are_not_heard_are_merged(tool):
    #        pause  p<    p>  a  t<    t>    pause
    levels = [1e-3, 1e-3, 0.3, 1, 1e-3, 1e-3, 1e-3]
    samples = np.repeat(levels, 3200) * np.random.default_rng(0).normal(size=7 * 3200)
    tier = Tier.from_boundaries(np.arange(1, 7) / 5, 1.4, labels=halves(" p< p> a t< t> "))
    heard = tool.phone_tiers.as_heard(tier, Audio(samples, 16000), english=False)
    assert heard.labels == halves(" p> a t< ")
    assert heard.boundaries == pytest.approx([0.4, 0.6, 0.8, 1.2])
