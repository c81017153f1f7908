"""Audio files, label files and runs. Core knows no format: a plugin provides each function."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from phonekit.data import Audio, Recording, Tier
from phonekit.evaluate.results import Results
from phonekit.plugins.registry import registry


def open_audio(path: str | Path, *, channel: int | None = None) -> Recording:
    """Return an audio file as a view that holds no samples and is read by range.

    Args:
        path: An audio or video file.
        channel: The channel to take, counted from 1. By default the mean of all.

    >>> open_audio("a.wav").excerpt(0.5, 1.0).duration
    0.5
    """
    audio: Recording = registry().provider("audio opener")(path, channel)
    return audio


def read_audio(path: str | Path, *, rate: int | None = None, channel: int | None = None) -> Audio:
    """Return a whole audio file as mono float32 samples.

    Args:
        path: An audio or video file.
        rate: The sample rate to bring it to, in Hz. By default its own.
        channel: The channel to take, counted from 1. By default the mean of all.

    >>> read_audio("a.wav", rate=8000).rate
    8000
    """
    audio: Audio = registry().provider("audio reader")(path, rate=rate, channel=channel)
    return audio


def read_labels(
    path: str | Path,
    *,
    audio: Recording | None = None,
    rate: int | None = None,
    repairs: Counter[str] | None = None,
) -> list[Tier]:
    """Return the tiers of one recording's label file, with times in seconds.

    Args:
        path: A file in any registered format.
        audio: The recording, at its file's own rate. It settles the unit of the times, and shows
            up times that cannot be right.
        rate: The sample rate in Hz, for times in samples.
        repairs: If given, it counts what was mended, such as overlaps of a rounding error.

    >>> [tier.name for tier in read_labels("a.TextGrid")]
    ['words', 'phones']
    """
    return list(registry().provider("label reader")(path, audio=audio, rate=rate, repairs=repairs))


def write_labels(path: str | Path, tiers: Sequence[Tier], *, rate: int | None = None) -> None:
    """Write tiers to a file, in the format of its suffix.

    Args:
        path: The file. It is replaced whole or not at all.
        tiers: One recording's tiers.
        rate: The sample rate in Hz, for a format whose times are samples.

    >>> write_labels("copy.csv", read_labels("a.TextGrid"))
    """
    registry().provider("label writer")(path, tiers, rate=rate)


def load_results(folder: str | Path, *, predictions: bool = True) -> Results:
    """Return the results in the folder of a finished run, or of `phonekit score --out`.

    Args:
        folder: What `out` named.
        predictions: Whether to read each utterance's tiers too. Their audio is not kept.

    >>> _ = phonekit.run({"segmenter": "grid"}, corpus="mine", out="grid")
    >>> list(load_results("grid").table("speakers")[0])
    ['variant', 'speaker', 'f1']
    """
    results: Results = registry().provider("results reader")(Path(folder), predictions=predictions)
    return results
