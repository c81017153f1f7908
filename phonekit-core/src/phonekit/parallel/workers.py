"""Batches on local processes or a Dask cluster, surviving a worker's death."""

import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import cloudpickle
from threadpoolctl import threadpool_limits

from phonekit.errors import PhonekitError
from phonekit.parallel.context import Context, current, threads
from phonekit.plugins.registry import registry

_BATCH_SECONDS = 600.0
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def on_workers(
    function: Callable[[Any], Any], items: Sequence[Any], seconds: Sequence[float] | None
) -> Iterator[tuple[int, Any]]:
    """Yield each item's index and result, or an error if the item keeps killing its worker.

    A death fails every batch in flight. Their items are suspects, and are tried once more at the
    end, one at a time, so that only the guilty one fails.
    """
    workers = _Workers(current())
    payload = cloudpickle.dumps(function)
    queue, suspects = deque(_batches(len(items), seconds, workers.count)), deque[list[int]]()
    flying: dict[Future[bytes], list[int]] = {}
    try:
        while queue or suspects or flying:
            alone = not queue and not flying
            while (queue and len(flying) < 2 * workers.count) or (alone and not flying):
                batch = (suspects if alone else queue).popleft()
                flying[workers.submit(payload, [items[index] for index in batch])] = batch
            for future in wait(flying, return_when=FIRST_COMPLETED).done:
                batch = flying.pop(future)
                if not isinstance(future.exception(), workers.death):
                    yield from zip(batch, pickle.loads(future.result()), strict=True)
                elif alone:
                    yield batch[0], PhonekitError(_KILLED)
                else:
                    suspects.extend([index] for index in batch)
    finally:
        if flying:
            workers.stop(list(flying))


_KILLED = (
    "Its worker process died each time it was tried. "
    "A plugin may have crashed, or memory ran out: try fewer --jobs."
)


def _batches(count: int, seconds: Sequence[float] | None, workers: int) -> Iterator[list[int]]:
    """Batches that shrink towards the end, so that the workers finish together."""
    if seconds is None:
        yield from ([index] for index in range(count))
        return
    batch, size, remaining = [], 0.0, sum(seconds)
    for index in range(count):
        batch.append(index)
        size += seconds[index]
        if size >= min(_BATCH_SECONDS, remaining / workers / 3) or index == count - 1:
            yield batch
            batch, size, remaining = [], 0.0, remaining - size


class _Workers:
    """Local or remote, behind the standard library's executor interface."""

    death: type[Exception]

    def __init__(self, context: Context) -> None:
        self._context = context
        if context.cluster is None:
            from loky import BrokenProcessPool

            self.count, self.death = threads(), BrokenProcessPool
        else:
            from distributed import KilledWorker

            self.count, self.death = max(sum(context.cluster.nthreads().values()), 2), KilledWorker

    def _executor(self) -> Executor:
        executor: Executor
        if self._context.cluster is not None:
            executor = self._context.cluster.get_executor(pure=False)
        else:
            from loky import get_reusable_executor

            # It hands back the running pool, or a new one after a death.
            executor = get_reusable_executor(
                self.count, timeout=300, initializer=_start_worker, env=_ONE_THREAD
            )
        return executor

    def submit(self, function: bytes, items: list[Any]) -> Future[bytes]:
        inside = Context(jobs=1, cache=self._context.cache)
        job = (inside, registry().files, function, cloudpickle.dumps(items))
        try:
            return self._executor().submit(_run_batch, *job)
        except self.death:  # the pool broke just now
            return self._executor().submit(_run_batch, *job)

    def stop(self, futures: list[Future[bytes]]) -> None:
        if self._context.cluster is None:
            self._executor().shutdown(wait=True, kill_workers=True)  # type: ignore[call-arg]
        else:
            for future in futures:
                future.cancel()


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _run_batch(context: Context, plugins: list[Path], function: bytes, items: bytes) -> bytes:
    # All travels as bytes, since plugin files must be loaded before their classes unpickle.
    for plugin in plugins:
        registry().register_file(plugin)
    call, batch = _unpickled(function, threading.get_ident()), pickle.loads(items)
    _limit_threads(len(sys.modules))
    with context.entered():
        return bytes(cloudpickle.dumps([call(item) for item in batch]))


@lru_cache(maxsize=2)
def _unpickled(function: bytes, thread: int) -> Any:
    """Kept from batch to batch, with whatever its components set up on first use.

    `thread` gives each of a Dask worker's threads its own copy.
    """
    return pickle.loads(function)


@cache
def _limit_threads(modules: int) -> None:
    """For a cluster's workers. Only an import can load a library that is not limited yet."""
    threadpool_limits(1)
