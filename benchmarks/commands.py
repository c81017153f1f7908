"""Every command, in wall-clock time: on one short file, on thousands, and on an hour-long one."""

import harness  # isort: skip

import itertools
import os
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

import phonekit
import processes
import speech
from processes import Cost

FILES = 2000
_numbers = itertools.count()


def out(suffix: str = "") -> str:
    return f"out{next(_numbers)}{suffix}"


def show(what: str, cost: Cost, *beside: object, goal: float | None = None) -> Cost:
    harness.report(f"{what} ({cost.megabytes:,.0f} MB)", cost.seconds, *beside, goal=goal)
    return cost


def start_up() -> None:
    """The least of several warm runs, each after one of the import that it is held against."""
    speech.write_transcribed_files(Path("said"), 1)
    wav, text = "'said/speaker0/0.wav'", "open('said/speaker0/0.txt').read()"
    calls = {
        "`--help`": lambda: processes.phonekit("--help"),
        "`list`": lambda: processes.phonekit("list"),
        "`new-plugin`": lambda: processes.phonekit("new-plugin", out(), "--kind", "feature"),
        "`align` from spelling": lambda: processes.phonekit("align", "said", "--out", out()),
        "`measure`": lambda: processes.phonekit("measure", "one", "--out", out(".csv")),
    }
    for line in ["segment"], ["transcribe"], ["classify", "--model=phones.model"]:
        calls[f"`{line[0]}`"] = lambda line=line: processes.phonekit(*line, "one", "--out", out())
    for name, script in [
        ("align", f"phonekit.align({wav}, {text})"),
        ("transcribe", f"phonekit.transcribe({wav})"),
        ("segmenter", f"phonekit.segmenter()(phonekit.read_audio({wav}))"),
    ]:
        calls[f"`phonekit.{name}`"] = partial(processes.python, "-c", f"import phonekit; {script}")
    for what, call in calls.items():
        pairs = [(processes.python("-c", "import scipy.signal"), call()) for _ in range(5)]
        scipy, ours = map(min, zip(*pairs, strict=True))
        show(f"{what}, a new process", ours, "`import scipy.signal`", scipy.seconds, goal=1)


def commands(folder: str, size: str, seconds: float) -> dict[str, Cost]:
    audio = next(Path(folder).rglob("*.wav"))
    lines = {
        "segment": ["segment", folder, "--out", grids := out()],
        "transcribe": ["transcribe", folder, "--out", out()],
        "measure": ["measure", folder, "--out", out(".csv")],
        "features": ["features", "mfcc", folder, "--out", out()],
        "classify": ["classify", folder, "--model", "phones.model", "--out", out()],
        "check": ["check", folder],
        "convert": ["convert", folder, out(".csv")],
        "score": ["score", folder, grids],
        "plot": ["plot", audio, audio.with_suffix(".TextGrid"), "--out", out(".png")],
    }
    if folder == "many":
        del lines["plot"]
    return {
        name: show(f"`{name}`, {size}", processes.phonekit(*line), "the audio", seconds)
        for name, line in lines.items()
    }


def scaling(many: dict[str, Cost], hour: dict[str, Cost]) -> None:
    speech.write_short_files(Path("tenth"), FILES // 10)
    speech.write_long_file(Path("minutes/long.wav"), 6)
    for name, *options in ["segment"], ["features", "mfcc"], ["classify", "--model=phones.model"]:
        for folder, whole in ("tenth", many[name]), ("minutes", hour[name]):
            tenth = processes.phonekit(name, *options, folder, "--out", out())
            what = f"`{name}`, a tenth of the {'files' if folder == 'tenth' else 'hour'}"
            show(what, tenth, "all", whole.seconds)
    speech.write_long_file(Path("day/long.wav"), 600)
    for name in ("segment", "transcribe"):
        day = processes.phonekit(name, "day", "--out", out())
        show(f"`{name}`, ten hours", day, "an hour, ×10", 10 * hour[name].seconds)
    speech.write_short_files(Path("more"), 5 * FILES)
    one, two = (processes.phonekit("segment", "more", "--out", out(), cpus=n) for n in (1, 2))
    show(f"`segment`, {5 * FILES:,} files on two cores", two, "one core", one.seconds, goal=1.7)


def aligning(folder: str, size: str, seconds: float) -> None:
    for grid in Path(folder).rglob("*.TextGrid"):
        grid.with_suffix(".txt").write_text(" ".join(phonekit.read_labels(grid)[0].labels))
    cost = processes.phonekit("align", folder, "--out", aligned := out())
    show(f"`align` from phones, {size}", cost, "the audio", seconds)
    show(f"`review`, {size}", processes.phonekit("review", aligned))
    script = f"import phonekit_app; phonekit_app.align('{folder}', out='{out()}')"
    show(
        f"`phonekit_app.align`, {size}", processes.python("-c", script), "the command", cost.seconds
    )


def first_use() -> None:
    """After installing, numba has yet to compile."""
    with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=str(Path("kernels").absolute())):
        for when in ("the first time", "the second"):
            show(f"`align`, one file, {when}", processes.phonekit("align", "said", "--out", out()))


def runs() -> None:
    line = ("run", "hmm-front-ends", "--corpus", "tenth")
    first = show(f"`run`, {FILES // 10} files", processes.phonekit(*line, "--out", "first"))
    again = processes.phonekit(*line, "--out", "again", "--set", "classifier.hmm.mixtures=2")
    show("`run` again, with another classifier", again, "the first", first.seconds)
    show("`compare` of the two", processes.phonekit("compare", "first", "again"))
    script = "import phonekit; phonekit.load_results('first').table('items')"
    show("`phonekit.load_results`, with its items", processes.python("-c", script))
    script = "import phonekit; phonekit.run('hmm-front-ends', corpus='tenth')"
    show("`phonekit.run` again, with no report", processes.python("-c", script))
    show("`train`, the same files", processes.phonekit("train", *line[1:], "--out", out()))


if __name__ == "__main__":
    os.environ["PHONEKIT_TEST_DATA"] = str(harness.data())
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["PHONEKIT_CACHE"] = str(Path(scratch, "cache"))
        processes.phonekit("train", "hmm-front-ends", "--out", "phones.model")
        sizes = {
            "one": ("one file", speech.write_short_files(Path("one"), 1)),
            "many": (f"{FILES:,} files", speech.write_short_files(Path("many"), FILES)),
            "hour": ("an hour", speech.write_long_file(Path("hour/long.wav"), 60)),
        }
        start_up()
        _, many, hour = (commands(folder, *size) for folder, size in sizes.items())
        scaling(many, hour)
        runs()
        for folder, size in sizes.items():
            aligning(folder, *size)
        first_use()
