"""The command line, which only parses a command's arguments and prints its result."""

from phonekit import hookimpl


@hookimpl
def phonekit_defaults() -> dict[str, str]:
    return {
        "command line": f"{__name__}.app:main",
        "progress bar": f"{__name__}.progress:progress_bar",
    }
