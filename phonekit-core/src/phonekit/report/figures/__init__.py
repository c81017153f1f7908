"""The figures that come with core."""

from phonekit.hookspecs import Classes, hookimpl


@hookimpl
def phonekit_figures() -> Classes:
    return {}
