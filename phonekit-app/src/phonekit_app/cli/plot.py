"""`phonekit plot`."""

from pathlib import Path
from typing import Annotated

import typer

from phonekit_app.cli import options
from phonekit_app.cli.output import say


def command(
    audio: Annotated[Path, typer.Argument(metavar="AUDIO", help="A recording.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .png, .svg or .pdf file.")],
    labels: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[LABELS]...", help="Label files.", show_default="those beside it"),
    ] = None,
    tier: Annotated[
        list[str] | None,
        typer.Option(
            "--tier", metavar="TIER", help="A tier to show, by name or number.", show_default="all"
        ),
    ] = None,
    compare: Annotated[
        bool, typer.Option("--compare", help="Mark the last tier's errors against the first.")
    ] = False,
    start: Annotated[float, typer.Option(min=0, help="Where to begin, in seconds.")] = 0.0,
    end: Annotated[
        float | None, typer.Option(min=0, help="Where to stop.", show_default="after 10 s")
    ] = None,
    dpi: Annotated[int, typer.Option(min=30, max=600, help="Pixels per inch.")] = 150,
    channel: options.Channel = None,
    plugin: options.Plugins = None,
) -> None:
    """Draw a recording's waveform, spectrogram and tiers."""
    from phonekit_app.commands.plotting import plot_file

    plot_file(
        audio,
        labels or [],
        out,
        wanted=tier or [],
        compare=compare,
        start=start,
        end=end,
        dpi=dpi,
        channel=channel,
    )
    say(f"Wrote {out}")
