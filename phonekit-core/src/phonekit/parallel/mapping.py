"""`map`: in this process while that is quicker, otherwise in batches on workers."""

import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import TypeVar

from phonekit.errors import PhonekitError
from phonekit.parallel.context import current, progress_bar, threads

T = TypeVar("T")
R = TypeVar("R")

_TRIAL_SECONDS = 0.1  # of work in this process, to learn how long the rest would take
_WORKER_START_SECONDS = 1.0
_LONG_AUDIO_SECONDS = 300.0


def map(
    function: Callable[[T], R],
    items: Sequence[T],
    *,
    seconds: Sequence[float] | None = None,
    title: str = "Working",
) -> list[R]:
    """Return `[function(item) for item in items]`, computed on the workers if there are any.

    The function and the items must pickle. `seconds` is each item's amount of audio, by which
    small items are batched; without it, each item is taken to be a big task.

    >>> map(abs, [-1, 2], seconds=[3.0, 4.5])
    [1, 2]
    """
    results: dict[int, R] = {}
    with closing(attempt(function, items, seconds=seconds, title=title)) as outcomes:
        for index, result in outcomes:
            if isinstance(result, PhonekitError):
                raise result
            results[index] = result
    return [results[index] for index in range(len(items))]


def attempt(
    function: Callable[[T], R],
    items: Sequence[T],
    *,
    seconds: Sequence[float] | None = None,
    title: str = "Working",
) -> Generator[tuple[int, R | PhonekitError]]:
    """Like `map`, but yield each item's index and its result or error, as soon as it is there.

    >>> list(attempt(abs, [-1, 2]))
    [(0, 1), (1, 2)]
    """
    guarded = partial(_guarded, function)
    with progress_bar(title, len(items)) as advance:
        done, warm, spent, sampled, remaining = 0, False, 0.0, 0.0, sum(seconds or ())
        while done < len(items):
            forecast = spent * remaining / sampled if spent > _TRIAL_SECONDS and sampled else 0.0
            big = seconds is None or seconds[done] > _LONG_AUDIO_SECONDS
            if _use_workers(
                len(items) - done, worth_it=big or forecast > 2 * _WORKER_START_SECONDS
            ):
                break
            started = time.perf_counter()
            result = guarded(items[done])
            if seconds is not None:
                remaining -= seconds[done]
                if warm:  # the first item pays for imports and compiling
                    spent, sampled = spent + time.perf_counter() - started, sampled + seconds[done]
            yield done, result
            done, warm = done + 1, True
            advance(1)
        if done < len(items):
            from phonekit.parallel.workers import on_workers

            for index, outcome in on_workers(guarded, items[done:], seconds and seconds[done:]):
                yield done + index, outcome
                advance(1)


def in_threads(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`map` on threads, for work inside a fit that releases the GIL.

    >>> in_threads(abs, [-1, 2])
    [1, 2]
    """
    with ThreadPoolExecutor(threads()) as pool:
        return list(pool.map(function, items))


def _use_workers(count: int, *, worth_it: bool) -> bool:
    context = current()
    if not context.processes:
        return False
    if context.cluster is not None:
        return True
    return count > 1 and (worth_it or context.jobs is not None) and threads() > 1


def _guarded(function: Callable[[T], R], item: T) -> R | PhonekitError:
    try:
        return function(item)
    except PhonekitError as error:
        return error
