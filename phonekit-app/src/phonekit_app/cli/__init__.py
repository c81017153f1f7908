"""The command line. Its modules import nothing heavy until a command runs."""

from phonekit import hookimpl


@hookimpl
def phonekit_defaults() -> dict[str, str]:
    return {"command line": f"{__name__}.app:main"}
