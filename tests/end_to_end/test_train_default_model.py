"""The script that rebuilds the shipped model reads each corpus as it is published."""

import runpy
from pathlib import Path

import pytest
import soundfile

import phonekit
from phonekit_app.corpus.settings import CorpusSettings

gather = runpy.run_path(Path(__file__).parents[2] / "tools/train_default_model.py")["gather"]


def gathered(tmp_path, demo, audio, texts):
    samples = phonekit.read_audio(min((demo / "digits").glob("7_*")), rate=16000).samples
    for name in (audio, *texts):
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(tmp_path / "in" / audio, samples, 16000)
    for name, text in texts.items():
        (tmp_path / "in" / name).write_text(text, "utf-8")
    gather(tmp_path / "in", tmp_path / "out")
    (utterance,) = CorpusSettings().read(tmp_path / "out").utterances
    return [label for label in utterance.tier.labels if label not in ("", "sil", "pau")]


@pytest.mark.parametrize(
    ("audio", "texts"),
    [
        ("wav/f/a-f-b.wav", {"etc/an4_train.transcription": "<s> SEVEN </s> (a-f-b)\n"}),
        ("WAVE/SPEAKER1/0011.WAV", {"train/text": "0010\tSIX\n0011\tSEVEN\n"}),
        ("wav/a1.wav", {"etc/txt.done.data": '( a1 "Seven." )\n', "lab/a1.lab": "#\n0.3 125 x\n"}),
    ],
    ids=["AN4", "speechocean762", "ARCTIC"],
)
def test_english_is_aligned_to_its_transcript(tmp_path, demo, audio, texts):
    pytest.importorskip("pocketsphinx")
    assert gathered(tmp_path, demo, audio, texts) == ["s", "eh", "v", "ah", "n"]


def test_russian_keeps_its_labels(tmp_path, demo):
    labels = "#\n0.1 125 ss\n0.2 125 ee\n0.3 125 mm\n"
    texts = {"etc/txt.done.data": '( ru_1 "Семь." )\n', "lab/ru_1.lab": labels}
    assert gathered(tmp_path, demo, "wav/ru_1.wav", texts) == ["ss", "ee", "mm"]
