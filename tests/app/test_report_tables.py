import io
import re

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from app.made_up_results import results, row, scores
from phonekit.evaluate.results import Scores
from phonekit_app.report.score_tables import number
from phonekit_app.report.table_formats import html_table, latex_table, markdown_table
from phonekit_app.report.terminal import terminal_table


def terminal(found, width=80):
    console = Console(file=io.StringIO(), width=width)
    console.print(terminal_table(found))
    return console.file.getvalue()


FORMS = [terminal, markdown_table, latex_table, html_table]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("others", [[], [row("other", 0.6, against_best=(-0.2, -0.31, -0.12))]])
def test_every_form_has_the_interval_baseline_published_figure_and_protocol(form, others):
    conditions = {"10 dB": Scores(*scores(f1=0.333))}
    own = row("own", 0.8, published={"f1": 0.7323}, conditions=conditions)
    text = form(results([own, *others], synthetic=True, notes=["Sizes were scaled."]))
    wanted = ["0.800", "[0.790, 0.820]", "0.450", "0.732", "10 dB", "0.333", "synthetic"]
    wanted += ["Two folds by speaker.", "Sizes were scaled.", *["[-0.310, -0.120]"] * len(others)]
    assert [part for part in wanted if part not in text] == []


@pytest.mark.parametrize("width", [40, 60, 80])
def test_a_narrow_terminal_cuts_no_number_of_many(width):
    def values(offset):
        return {f"frame_hit_rate_{k}": (offset + k) / 1000 for k in range(15)}

    rows = [row(f"classifier.src.solver=x, {'long ' * 9}{n}", others=values(n)) for n in (100, 200)]
    text = terminal(results(rows), width)
    assert max(map(len, text.splitlines())) <= width
    assert "…" not in text
    assert all(f"{value:.3f}" in text for each in rows for value in each.metrics.values())


@pytest.mark.parametrize(("lower", "order"), [([], "bca"), (["f1"], "acb")])
def test_ranking_follows_the_direction_of_the_headline(lower, order):
    rows = [row("a", 0.1), row("b", 0.9), row("c", 0.5)]
    text = markdown_table(results(rows, ranked=True, lower_is_better=lower))
    assert re.findall(r"\| \d\. (\w) ", text) == list(order)
    assert re.findall(r"\d\. (\w) \| \*\*", text) == [order[0]]


def test_a_name_stays_text_in_every_form():
    name = "[red]<b>$x$ a|b *c* 5%_ \\\x1b[2J"
    found = results([row(name), row("plain")])
    assert "[red]<b>$x$ a|b *c* 5%_ \\\\x1b[2J" in terminal(found, 200)
    assert "<b>" not in html_table(found)
    assert html_table(found) == found._repr_html_()
    rendered = MarkdownIt().enable("table").render(markdown_table(found))
    assert ">[red]&lt;b&gt;$x$ a|b *c* 5%_ \\" in rendered
    assert r"{[}red{]}\textless{}b\textgreater{}\$x\$ a\textbar{}b {*}c{*} 5\%\_" in latex_table(
        found
    )


def test_rows_need_not_share_their_scores():
    other = row("other", others={"recall": 0.25})
    del other.metrics["f1"]
    text = markdown_table(results([row("own"), other], ranked=True))
    assert "| 2. other |" in text
    assert "| other | 0.250 [0.240, 0.270] |" in text


def test_numbers_keep_the_digits_that_matter():
    values = [0.12345, -0.0001, 12.345, 12345.6, float("nan"), None]
    assert list(map(number, values)) == ["0.123", "0.000", "12.3", "12346", "", ""]
