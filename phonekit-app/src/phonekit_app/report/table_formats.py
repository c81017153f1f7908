"""A run's tables as HTML, Markdown and LaTeX."""

import re
from collections.abc import Iterable

from phonekit import Results
from phonekit_app.report.score_tables import BEST, SYNTHETIC, Cell, Table, remarks, tables

_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}  # which a line break before them would swallow
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
    }
)


def html_table(results: Results) -> str:
    """Return the tables as a fragment without styles of its own, for the report and for Jupyter."""
    from phonekit_app.report.jinja import render

    content = {"tables": tables(results), "remarks": remarks(results), "synthetic": SYNTHETIC}
    return render("tables.html", results=results, **content)


def markdown_table(results: Results) -> str:
    """Return the tables in GitHub's Markdown, with the protocol and the remarks."""
    parts = [f"**{SYNTHETIC}**"] if results.synthetic else []
    parts.append(_markdown(results.protocol))
    for table in tables(results):
        heads = [table.head, *(column.head for column in table.columns)]
        lines = [map(_markdown, heads), [":--", *["--:"] * len(table.columns)]]
        lines += [[_markdown(name), *map(_markdown_cell, cells)] for name, cells in table.lines()]
        parts.append(f"### {_markdown(table.title)}")
        parts.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    parts.append("\n".join(f"- {_markdown(remark)}" for remark in remarks(results)))
    return "\n\n".join(parts).rstrip() + "\n"


def latex_table(results: Results) -> str:
    """Return the tables as `table` environments, which need the package booktabs."""
    about = f"{results.protocol} {SYNTHETIC}" if results.synthetic else results.protocol
    parts = [_latex_table(table, about) for table in tables(results)]
    notes = [f"% {' '.join(remark.split())}" for remark in remarks(results)]
    return "\n".join([r"% Needs \usepackage{booktabs}.", *notes, *parts])


def _markdown(text: str) -> str:
    # An underscore inside a word, as in r_value, is no emphasis.
    return re.sub(r"[\\`*\[\]<>|$&~]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))


def _markdown_cell(cell: Cell) -> str:
    value = f"**{cell.value}**" if cell.best else cell.value
    return f"{value} {cell.interval}".strip()


def _latex_table(table: Table, about: str) -> str:
    def line(texts: Iterable[str]) -> str:
        return "    " + " & ".join(texts) + r" \\"

    heads = [table.head, *(column.head for column in table.columns)]
    body = [
        line([name.translate(_LATEX), *(_latex_cell(cell, table) for cell in cells)])
        for name, cells in table.lines()
    ]
    if table.baselines:
        body.insert(-table.baselines, r"    \midrule")
    caption = f"{table.title}. {about}".translate(_LATEX)
    return "\n".join(
        [
            r"\begin{table}",
            r"  \centering",
            rf"  \caption{{{caption}}}",
            rf"  \begin{{tabular}}{{l{'r' * len(table.columns)}}}",
            r"    \toprule",
            line(head.translate(_LATEX) for head in heads),
            r"    \midrule",
            *body,
            r"    \bottomrule",
            r"  \end{tabular}",
            "\\end{table}\n",
        ]
    )


def _latex_cell(cell: Cell, table: Table) -> str:
    if cell.value in ("", BEST):
        return cell.value
    value = rf"$\mathbf{{{cell.value}}}$" if cell.best else f"${cell.value}$"
    if table.minor or not cell.interval:
        return value
    return rf"{value} {{\scriptsize ${cell.interval}$}}"
