"""Timing ours beside a peer in one process, on one core. Import this before NumPy."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

for _name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[_name] = "1"

ALL_CPUS = sorted(os.sched_getaffinity(0))
os.sched_setaffinity(0, ALL_CPUS[-1:])


def data() -> Path:
    """The folder of real speech. Without it the benchmark is skipped."""
    if not (folder := os.environ.get("PHONEKIT_TEST_DATA")):
        print("Skipped: set PHONEKIT_TEST_DATA to the folder of real speech.")
        sys.exit(0)
    return Path(folder).absolute()


def best(call: Callable[[], object], *, budget: float = 1.0, warm_up: bool = True) -> float:
    """The least CPU time of a call in seconds, over as many calls as fit the budget."""
    if warm_up:
        call()
    times: list[float] = []
    while sum(times) < budget:
        started = time.process_time()
        call()
        times.append(time.process_time() - started)
    return min(times)


def report(
    what: str, ours: float, peer: str = "", theirs: float = 0.0, *, goal: float | None = None
) -> None:
    """Print one row of a Markdown table. For a speed against real time, the peer is the audio."""
    cells = [what, _duration(ours), "", "", ""]
    if peer:
        ratio = theirs / ours
        verdict = "" if goal is None else f"{goal:g}×" + (" MISSED" if ratio < goal else "")
        shown = f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.2f}×"
        cells[2:] = f"{peer}, {_duration(theirs)}", shown, verdict
    print(f"| {' | '.join(cells)} |", flush=True)


def _duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:,.0f} s" if seconds >= 100 else f"{seconds:.3g} s"
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.3g} µs"
