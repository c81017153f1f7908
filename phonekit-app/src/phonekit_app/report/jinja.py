"""The Jinja environment of the HTML pages."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


@cache
def templates() -> Environment:
    """Return the environment that loads `templates/` and escapes all text."""
    return Environment(
        loader=PackageLoader("phonekit_app.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
