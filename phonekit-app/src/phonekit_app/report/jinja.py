"""The Jinja templates of the pages and of the Praat script."""

import re
import unicodedata
from functools import cache
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup, escape

from phonekit_app.report.control_characters import printable
from phonekit_app.report.media import samples_base64, spectrogram_url
from phonekit_app.report.score_tables import number
from phonekit_app.report.view import UNSURE

# Only backticks around whole words count: in X-SAMPA, t` and d` are phones.
_CODE_SPAN = re.compile(r"(?<![^\s(])`([^`\s][^`]*)`(?!\w)")


def render(template: str, **content: Any) -> str:
    """Return a file of `templates/` filled in. In HTML, all text is escaped."""
    return printable(_environment().get_template(template).render(content))


def with_code(text: str) -> Markup:
    """Return text as HTML in which `words between backticks` are set as code.

    >>> print(with_code("Run `phonekit run <recipe>` on t` and d`."))
    Run <code>phonekit run &lt;recipe&gt;</code> on t` and d`.
    """
    return Markup(_CODE_SPAN.sub(r"<code>\1</code>", str(escape(text))))


def praat_string(text: str) -> str:
    """Return an expression of Praat's script language whose value is the text.

    Quotes are not enough: Praat replaces 'name$' by that variable's value even inside them.

    >>> print(praat_string("anna's café"))
    "anna" + unicode$ (39) + "s café"
    """

    def is_plain(character: str) -> bool:
        return unicodedata.category(character)[0] in "LMN" or character in " /._-:,()"

    parts: list[str] = []
    for plain, characters in groupby(text.encode(errors="replace").decode(), is_plain):
        run = "".join(characters)
        parts += [f'"{run}"'] if plain else [f"unicode$ ({ord(each)})" for each in run]
    return " + ".join(parts) or '""'


def clock(seconds: float) -> str:
    """Return a length of time as people say it.

    >>> clock(2.44), clock(754), clock(7500)
    ('2.4 s', '12 min 34 s', '2 h 5 min')
    """
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes} min {seconds} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("phonekit_app.report"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"with_code": with_code, "praat": praat_string, "clock": clock}
    functions = (number, samples_base64, spectrogram_url)
    environment.globals |= {function.__name__: function for function in functions}
    environment.globals["unsure"] = UNSURE
    return environment
