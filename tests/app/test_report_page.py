import base64
import re
import warnings
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.figure import Figure

import phonekit
from app.made_up_results import AWKWARD, everything, prediction, results, row
from phonekit import Audio, Recording, Tier, Utterance
from phonekit.evaluate.results import Prediction
from phonekit.plugins.registry import registry
from phonekit_app.report.breakdowns import confused_pairs
from phonekit_app.report.examples import Example, examples
from phonekit_app.report.figures.bar_charts import PerSpeaker
from phonekit_app.report.figures.boundary_errors import BoundaryErrors
from phonekit_app.report.figures.confusion import confusable_order
from phonekit_app.report.figures.systems import Sweep
from phonekit_app.report.gallery import save_figures
from phonekit_app.report.headline import headline_tiles
from phonekit_app.report.media import samples_base64
from phonekit_app.report.page import write_report
from phonekit_app.report.score_tables import remarks
from phonekit_app.report.style import figure_style, text_inches
from phonekit_app.report.view import view_of, wrong_labels


class Hour(Recording):
    """Noise at 48 kHz, which notes the most that was read at once."""

    rate, length, digest, most = 48000, 48000 * 3600, "hour", 0

    def read(self, start, stop):
        self.most = max(self.most, stop - start)
        return np.random.default_rng(start).random(stop - start, dtype=np.float32) - 0.5


def register_figures(**classes):
    hook = phonekit.hookimpl(lambda: classes)
    registry().register(
        type("Plugin", (), {"phonekit_figures": staticmethod(hook)}), "their-package"
    )


def test_every_figure_is_drawn_and_has_every_glyph(tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # matplotlib warns of a missing glyph
        saved, faults = save_figures(everything(), tmp_path)
    assert faults == []
    assert [figure.path.stem for figure in saved] == [
        *("systems", "f1-against-knn-k", "f1-by-test-condition", "score-against-tolerance"),
        *("boundary-errors", "f1-by-speaker", "training-of-net-loss", "recall-by-label"),
        "confusion-matrix",
    ]


def test_arabic_letters_are_joined():
    """Joined forms are narrower than the letters set apart."""
    with figure_style():
        assert text_inches(["سسسس"]) < 0.85 * 4 * text_inches(["س"])


def test_a_sweep_has_a_line_for_each_value_of_the_other_setting():
    grid = [(k, norm) for k in (3, 1, 2) for norm in ("l1", "l2")]
    rows = [row("", k / 10 + (n == "l2") / 2, sweep={"a.norm": n, "a.k": k}) for k, n in grid]
    ((title, figure),) = Sweep().draw(results([row("own"), *rows]))
    assert title == "f1 against a.k"
    assert [text.get_text() for text in figure.legends[0].texts] == ["norm=l1", "norm=l2"]
    points = [line.get_xydata() for line in figure.axes[0].lines]
    assert np.allclose(points, [[[1, 0.1], [2, 0.2], [3, 0.3]], [[1, 0.6], [2, 0.7], [3, 0.8]]])


def test_labels_that_are_confused_stand_together():
    counts = 10 * np.eye(4)
    counts[0, 2], counts[3, 1], counts[2, 3] = 5, 4, 1
    assert confusable_order(counts) in ([0, 2, 3, 1], [1, 3, 2, 0])


def test_a_plugins_figure_is_shown_and_its_fault_is_named(tmp_path, own_registry, monkeypatch):
    class Theirs(phonekit.ReportFigure):
        def draw(self, results):
            yield "../Their <plot>", Figure()
            yield "../Their <plot>", Figure()
            raise ZeroDivisionError("oops")

    warned = []
    monkeypatch.setattr(
        "phonekit_app.report.page.log", SimpleNamespace(warning=lambda *a: warned.append(a))
    )
    register_figures(theirs=Theirs, absent="no_such_module:Figure")
    write_report(results(), tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8").replace("&#39;", "'")
    assert "figure 'theirs' (from their-package) raised ZeroDivisionError: oops" in page
    assert "figure 'absent' (from their-package) failed to import" in page
    assert "Their &lt;plot&gt;" in page
    assert len(warned) == 2
    assert {file.name for file in tmp_path.rglob("*.*")} == {
        *("their-plot.svg", "their-plot-2.svg", "report.html", "table.md", "table.tex")
    }


def test_hours_of_speech_a_hundred_rows_and_a_huge_figure_fit_in_10_mb(tmp_path, own_registry):
    class Huge(phonekit.ReportFigure):
        def draw(self, results):
            figure = Figure()
            figure.figimage(np.random.default_rng(0).integers(0, 255, (900, 1200, 3), np.uint8))
            yield "Huge", figure

    register_figures(huge=Huge)
    audio, times = Hour(), np.arange(1, 90_000) * 0.04
    tier = Tier.from_boundaries(times, 3600, labels=["a"] * 90_000)
    marks = {"hits": times[::2], "misses": times[1::2]}
    long = [
        Prediction(Utterance(f"{n}", None, audio, tier), tier, {"f1": n}, marks) for n in range(7)
    ]
    found = replace(everything([f"w{n}" for n in range(300)], points=100), predictions=long)
    write_report(found, tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert len(page.encode()) < 10_000_000
    assert page.count("<article") == 6
    assert "it is in figures/huge.svg" in page
    assert 'class="warning fault"' not in page
    assert audio.most < 10 * audio.rate


def test_the_worst_and_the_median_utterances_are_chosen():
    found = results(predictions=[prediction(str(n), n / 20) for n in range(15)])

    def chosen(found):
        return [(each.prediction.utterance.id, each.worst) for each in examples(found)]

    assert chosen(found) == [(n, n < "3") for n in "012678"]
    assert chosen(replace(found, lower_is_better=["f1"]))[0] == ("14", True)
    assert chosen(replace(found, predictions=found.predictions[:1])) == [("0", False)]


def test_a_long_utterance_is_shown_where_its_errors_crowd():
    tier = Tier.from_boundaries([1, 2, 3], 3600)
    marks = {"misses": np.array([5, 2000, 2001, 3000]), "insertions": np.array([2004.0])}
    example = Example(Prediction(Utterance("u", None, Hour(), tier), tier, {}, marks), worst=True)
    view = example.view()
    assert view.start < 2000 < 2004 < view.end == view.start + 8
    assert view.marks["misses"].tolist() == [2000, 2001]


def test_a_tone_is_drawn_at_its_time_and_frequency():
    times = np.arange(44100 * 40) / 44100  # more than one block
    tone = np.sin(2 * np.pi * 2000 * times) * ((times > 34) & (times < 36))
    view = view_of(Audio(tone, 44100), [], 2, 40)
    columns = np.linspace(2, 40, view.envelope.shape[1])
    for loud in (view.envelope[1] > 0.5, view.spectrogram.max(axis=0) > 0.9):
        assert columns[loud][[0, -1]] == pytest.approx([34, 36], abs=0.03)
    hertz = np.linspace(0, 8000, len(view.spectrogram))
    assert hertz[view.spectrogram.sum(axis=1).argmax()] == 2000


def test_faint_speech_over_loud_rumble_can_be_heard():
    times = np.arange(16000) / 16000
    speech, rumble = (np.sin(2 * np.pi * hertz * times) for hertz in (200, 5))
    view = view_of(Audio(0.01 * speech + 0.5 * rumble + 0.1, 16000), [], 0, 1)
    samples = np.frombuffer(base64.b64decode(samples_base64(view)), "<i2") / 2**15
    assert samples == pytest.approx(0.8 * speech, abs=0.01)


def test_wrong_labels_on_paper():
    # reference | sil |  a  |  b  |  c  |
    # predicted |     |  a  | a | |  x  |
    reference = Tier.from_boundaries([1, 2, 3], 4, labels=["sil", "a", "b", "c"])
    reference = replace(reference, silence=frozenset({"sil"}))
    predicted = Tier.from_boundaries([1, 2, 2.6, 3], 4, labels=["", "a", "a", "", "x"])
    assert wrong_labels(reference, predicted).tolist() == [False, False, True, True, True]
    assert not wrong_labels(reference, Tier.from_boundaries([1, 2], 4)).any()


@pytest.mark.parametrize("samples", [1, 16000])
def test_labels_without_sound_are_shown_without_a_player(tmp_path, samples):
    heard = prediction("u", 0.5)
    mute = replace(heard.utterance, audio=Audio(np.zeros(samples), 16000))
    write_report(results(predictions=[replace(heard, utterance=mute)]), tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert re.search(r'(?s)class="viewer card mute".*class="samples"></script>', page)
    assert 'alt="Spectrogram"' not in page
    assert AWKWARD[0] in page


def test_a_sweeps_headline_is_the_row_chosen_on_the_development_part():
    rows = [row("own", 0.5), row("k=1", 0.9, sweep={"k": 1}), row("k=2", 0.7, sweep={"k": 2})]
    tiles = headline_tiles(results(rows, winner="k=2"))
    assert [tile.value for tile in tiles] == ["0.700", "0.500", "0.450"]
    assert "k=2" in tiles[0].remarks
    assert [tile.value for tile in headline_tiles(results(rows))] == ["0.500", "0.450"]


def test_the_headline_states_its_tolerance():
    found = results([row("own", details={"tolerance_ms": {"f1": 12.5}})])
    assert headline_tiles(found)[0].name == "f1 within ±12.5 ms"
    assert remarks(found) == ["The tolerance is ±12.5 ms."]
    found.rows.append(row("b", others={"error": 1}, details={"tolerance_ms": {"f1": 20}}))
    assert remarks(found) == [
        *("The tolerance is ±12.5 ms in own.", "The tolerance is ±20 ms for f1 in b.")
    ]


def test_the_histogram_shows_and_states_the_errors_beyond_it():
    errors = {"ms": [-10, 0, 10], "counts": [1, 4, 1], "earlier": 1, "later": 3}
    ((title, figure),) = BoundaryErrors().draw(results([row("own", details={"errors": errors})]))
    assert title == "Boundary errors (40.0% are beyond ±15 ms)"
    assert [bar.get_height() for bar in figure.axes[0].containers[0]] == [1, 3]


def test_the_most_confused_pairs_on_paper():
    confusion = {"labels": ["s", "z", ""], "counts": [[9, 1, 0], [6, 2, 0], [0, 2, 0]]}
    table = confused_pairs(results([row("own", details={"confusion": confusion})]))
    assert [(true, *(cell.value for cell in cells)) for true, cells in table.lines()] == [
        *(("z", "s", "6", "75%"), ("(empty)", "z", "2", "100%"), ("s", "z", "1", "10%"))
    ]


@pytest.mark.parametrize(("lower", "worst"), [([], 0), (["f1"], 99)])
def test_the_worst_of_many_speakers_are_named_apart(lower, worst):
    speakers = {f"the interview of day {n} in the village by the river": n for n in range(100)}
    found = results([row("own", speakers=speakers)], lower_is_better=lower)
    ((title, figure),) = PerSpeaker().draw(found)
    names = [text.get_text() for text in figure.axes[0].get_xticklabels()]
    assert "70 of 100" in title
    assert len(set(names)) == 70
    assert f"y {worst} in" in names[0]


def test_frames_with_classes_of_their_own_have_a_lane():
    heard = prediction("u", 0.5)
    frames = Tier.from_intervals("predicted", [(0.2, 0.21, "phone"), (0.5, 0.51, "boundary")])
    lane = Example(replace(heard, predicted=None, frames=frames), worst=True).view().lanes[-1]
    assert (lane.name, lane.classes) == ("predicted", ("boundary", "phone"))
    assert lane.starts.tolist() == [0.2, 0.5]


def test_an_aligner_has_no_wrong_labels_and_no_insertions():
    found = results(predictions=[prediction("u", 0.5)], system=phonekit.Aligner())
    view = examples(found)[0].view()
    assert not view.lanes[-1].wrong.any()
    assert list(view.marks) == ["hits", "misses"]
    late = Tier.from_boundaries([1.9], 2, labels="ab")
    assert not wrong_labels(Tier.from_boundaries([0.1], 2, labels="ab"), late).any()
