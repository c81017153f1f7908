"""Runs' folders read back, as tables and in comparisons."""

import csv
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import phonekit
import phonekit_app
from phonekit import PhonekitError
from phonekit_app.report.results_json import results_text
from toys import write_corpus, write_tones

RELEASED = Path(__file__).with_name("stored") / "format-1-run"
pytestmark = pytest.mark.usefixtures("toys")


@pytest.fixture
def run(tones, tmp_path, monkeypatch):
    """Run ticks so many ms apart, into a folder that has no report."""
    monkeypatch.setattr("phonekit_app.report.page.write_report", lambda results, folder: None)

    def run_ticks(name, every_ms, corpus=tones, **keys):
        recipe = {"segmenter": {"ticks": {"every_ms": every_ms}}, **keys}
        return phonekit.run(recipe, corpus=corpus, out=tmp_path / name, jobs=1)

    return run_ticks


def test_a_run_of_format_1_opens_whole():
    results = phonekit.load_results(RELEASED)
    saved, again = (
        json.loads((RELEASED / "results.json").read_bytes()),
        json.loads(results_text(results)),
    )
    for row in (*again["rows"], *again["baselines"]):
        assert (row.pop("speed"), row.pop("digests")) == (None, {})
    assert again == saved
    assert results.recipe["split"]["folds"] == 2
    with (RELEASED / "results.csv").open() as file:
        written = [float(line["accuracy"]) for line in csv.DictReader(file)]
    assert pd.DataFrame(results.table("rows")).accuracy.tolist() == written
    items = pd.DataFrame(results.table("items"))
    right = items.reference == items.predicted
    assert right.mean() == pytest.approx(results.rows[0].metrics["accuracy"])
    assert right.groupby(items.speaker).mean().to_dict() == pytest.approx(results.rows[0].speakers)


def test_a_loaded_run_has_the_tables_of_the_live_one(run):
    live = run("ticks", 150, conditions={"=noisy": [{"noise": {"snr_db": 0}}]})
    loaded = phonekit.load_results(live.folder)
    assert loaded.rows == live.rows
    for name in ("rows", "speakers", "utterances", "items"):
        pd.testing.assert_frame_equal(*(pd.DataFrame(each.table(name)) for each in (loaded, live)))
    assert loaded.table("items")[1]["reference"] == "mid"  # 0.15 to 0.3 s
    with pytest.raises(PhonekitError, match="Did you mean 'speakers'"):
        loaded.table("speaker")


@pytest.mark.parametrize("file", ["results.json", "samples.npz", "utterances.csv"])
def test_a_damaged_folder_is_our_own_error(run, file):
    folder = run("ticks", 200).folder
    (folder / file).write_text("a,b\n1,2")
    with pytest.raises(PhonekitError, match="damaged"):
        phonekit.load_results(folder)


def test_a_difference_between_runs_is_the_one_between_rows_of_one_run(run, tmp_path):
    corpus = write_corpus(tmp_path / "uneven")
    for speaker, ms in [("ed", 100), ("flo", 300)]:
        write_tones(corpus / speaker / "u.wav", ms=ms, seed=ms)
    exact, fine = run("exact", 200, corpus), run("fine", 100, corpus)
    both = run("both", 200, corpus, variants={"fine": {"segmenter.ticks.every_ms": 100}})
    own, other = phonekit_app.compare([exact.folder, fine.folder]).value
    assert own[-3:] == (0, 0, 0)
    assert other[-3:] == pytest.approx(both.rows[1].against_best)
    assert other.low < other.difference < other.high


def test_runs_on_other_speech_are_refused(run, cli, tones):
    first, part = run("all", 200), run("part", 200, split={"test": ["ann"]})
    shutil.copy(tones / "ann" / "u0.wav", tones / "bob" / "u0.wav")
    for other in (part, run("changed", 200)):
        done = cli("compare", first.folder, other.folder)
        assert (done.code, "not tested on the same speech" in done.err) == (1, True)
    assert "does not record" in cli("compare", first.folder, RELEASED).err


def test_the_command_prints_the_difference_and_says_that_the_split_differs(run, cli):
    # Ticks at 0.2, 0.4 and 0.6 s are all right; of seven ticks, three are: F1 is 0.6.
    done = cli("compare", run("a", 200).folder, run("b", 100, split={"folds": 2}).folder)
    assert "-0.400 [-0.400, -0.400]" in done.out
    assert "another split" in done.err


def test_a_timed_run_has_a_speed_and_an_optional_row_may_lack_its_extra(tones, own_registry):
    class Heavy(phonekit.Segmenter):
        def __post_init__(self):
            raise phonekit.missing_extra("heavy", "neural")

    class Plugin:
        @phonekit.hookimpl
        def phonekit_segmenters(self):
            return {"heavy": Heavy}

    own_registry.register(Plugin(), "heavy")
    recipe = {"segmenter": "ticks", "timed": True, "variants": {"big": {"segmenter": "heavy"}}}
    with pytest.raises(PhonekitError, match="neural"):
        phonekit.run(recipe, corpus=tones)
    results = phonekit.run(recipe | {"optional": True}, corpus=tones, jobs=1)
    assert [row.speed > 0 for row in results.rows] == [True]
    assert "'big' is left out" in results.notes[0]
    two = phonekit.run(recipe | {"variants": {"even": {"segmenter": "grid"}}}, corpus=tones, jobs=1)
    assert "× real time" in two._repr_html_()
