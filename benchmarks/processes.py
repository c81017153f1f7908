"""Timing a whole command, with the peak memory of all its processes together."""

import harness  # isort: skip

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def command(*arguments: object, cpus: int = 1) -> Cost:
    """Run a program as a user would: on so many CPUs, and with no limit set on its threads."""
    limits = ("_NUM_THREADS", "PYTHONDONTWRITEBYTECODE")
    environment = {name: value for name, value in os.environ.items() if not name.endswith(limits)}
    with tempfile.TemporaryFile() as said:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            list(map(str, arguments)),
            env=environment,
            stdout=said,
            stderr=subprocess.STDOUT,
            preexec_fn=lambda: os.sched_setaffinity(0, harness.ALL_CPUS[-cpus:]),
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(min(0.01 + (time.perf_counter() - started) / 50, 0.2))
        seconds = time.perf_counter() - started
        if process.returncode:
            said.seek(0)
            sys.exit(f"{arguments} failed:\n{said.read().decode()}")
    return Cost(seconds, peak / 1e6)


def python(*arguments: object, cpus: int = 1) -> Cost:
    return command(sys.executable, *arguments, cpus=cpus)


def phonekit(*arguments: object, cpus: int = 1) -> Cost:
    return python("-m", "phonekit", *arguments, cpus=cpus)
