"""Each command and each library once, quickly. `test-oldest` runs this on the oldest versions."""

import csv
import re
from pathlib import Path

import av
import pytest

import phonekit
from phonekit_segmenters.pronunciation import pronounce

pytestmark = pytest.mark.usefixtures("scratch")
FRONT_ENDS = ["mfcc", "plp", "wp-erb", "wavelet-rms"]


def test_from_a_phones_recording_and_a_sentence_to_measurements_and_a_page(cli):
    Path("in").mkdir()
    Path("in/a.txt").write_text("Five noisy geese marched across the 1 yard.")
    with av.open("a.wav") as source, av.open("in/a.m4a", "w") as target:
        stream = target.add_stream("aac", rate=16000, layout="mono")
        for frame in [*source.decode(audio=0), None]:
            target.mux(stream.encode(frame))
    assert cli("align", "in", "--out", "out").code == 0
    assert cli("measure", "out", "--vowels", "--out", "v.csv", "--plot", "v.png").code == 0
    assert cli("review", "out").code == 0
    with Path("v.csv").open(encoding="utf-8-sig") as file:
        vowels = {row["word"]: row for row in csv.DictReader(file)}
    assert float(vowels["geese"]["f2"]) > float(vowels["marched"]["f2"])
    assert "noisy" in Path("out/review.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("language", "text", "phones"),
    [("tr", "Beş 2", "b . ʃ . k ."), ("ja", "かさ", "k . s ."), (None, "мама", "m . m .")],
)
def test_other_languages_get_phones(language, text, phones):
    (transcript,) = pronounce([text], language=language).transcripts
    assert re.fullmatch(phones, " ".join(transcript.labels))  # the vowels depend on eSpeak NG


def test_recordings_are_labelled_and_scored(cli):
    assert cli("segment", "mine", "--out", "cut", "--jobs", 2).code == 0
    assert cli("transcribe", "a.wav", "--out", "heard").code == 0
    assert "f1" in cli("score", "mine", "cut").out
    assert "--sensitivity" in cli("segment", "--help").out


def test_a_recipe_runs_to_its_report(cli):
    Path("all.yaml").write_text(
        f"features: [stack: {[[name] for name in FRONT_ENDS]}, standardise]\n"
        "classifier: logistic\n"
        "split: {fraction: 0.25}\n"
        "variants: {hmm: {features: [mfcc], classifier: {hmm: {mixtures: 1}}}}\n"
    )
    assert cli("run", "all.yaml", "--corpus", "mine", "--out", "run", "--jobs", 1).code == 0
    results = phonekit.load_results("run")
    for row, baseline in zip(results.rows, results.baselines, strict=True):
        assert row.metrics["accuracy"] > baseline.metrics["accuracy"]
    assert Path("run/report.html").is_file()
