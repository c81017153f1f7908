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
_RECOUNT_SECONDS = 1.0  # a cluster's workers may arrive at any time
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
    queue, suspects = deque(range(len(items))), deque[int]()
    remaining = sum(seconds or ())
    flying: dict[Future[bytes], list[int]] = {}
    try:
        while queue or suspects or flying:
            if not flying:
                alone = not queue
            count = workers.count()
            while (queue and len(flying) < 2 * count) or (alone and not flying):
                if alone or seconds is None:
                    batch = [(suspects if alone else queue).popleft()]
                else:
                    # Batches shrink towards the end, so that the workers finish together.
                    batch = _take(queue, seconds, min(_BATCH_SECONDS, remaining / count / 3))
                    remaining -= sum(seconds[index] for index in batch)
                flying[workers.submit(payload, [items[index] for index in batch])] = batch
            for future in wait(flying, _RECOUNT_SECONDS, FIRST_COMPLETED).done:
                batch = flying.pop(future)
                if not isinstance(future.exception(), workers.death):
                    yield from zip(batch, pickle.loads(future.result()), strict=True)
                elif alone:
                    yield batch[0], PhonekitError(_KILLED)
                else:
                    suspects.extend(batch)
    finally:
        if flying:
            workers.stop(list(flying))


_KILLED = (
    "Its worker process died each time it was tried. "
    "A plugin may have crashed, or memory ran out: try fewer --jobs."
)


def _take(queue: deque[int], seconds: Sequence[float], wanted: float) -> list[int]:
    """Remove and return the next items, up to the one that makes `wanted` seconds."""
    batch = [queue.popleft()]
    while queue and (wanted := wanted - seconds[batch[-1]]) > 0:
        batch.append(queue.popleft())
    return batch


class _Workers:
    """Local or remote, behind the standard library's executor interface."""

    death: type[Exception]

    def __init__(self, context: Context) -> None:
        self._context = context
        if context.cluster is None:
            from loky import BrokenProcessPool

            self.death = BrokenProcessPool
        else:
            from distributed import KilledWorker

            self.death = KilledWorker

    def count(self) -> int:
        """Return how many batches can run side by side just now."""
        cluster = self._context.cluster
        return threads() if cluster is None else max(sum(cluster.nthreads().values()), 2)

    def _executor(self) -> Executor:
        executor: Executor
        if self._context.cluster is not None:
            executor = self._context.cluster.get_executor(pure=False)
        else:
            from loky import get_reusable_executor

            # It hands back the running pool, or a new one after a death.
            executor = get_reusable_executor(
                self.count(), timeout=300, initializer=_start_worker, env=_ONE_THREAD
            )
        return executor

    def submit(self, function: bytes, items: list[Any]) -> Future[bytes]:
        inside = Context(jobs=1, cache=self._context.cache)
        # A cluster's workers are shared, so their working directory is not ours to change.
        folder = Path.cwd() if self._context.cluster is None else None
        job = (inside, folder, list(registry().files), function, cloudpickle.dumps(items))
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


def _run_batch(
    context: Context, folder: Path | None, plugins: list[Path], function: bytes, items: bytes
) -> bytes:
    if folder is not None:
        os.chdir(folder)
    # All travels as bytes, since plugin files must be loaded before their classes unpickle.
    for plugin in plugins:
        registry().register_file(plugin)
    call, batch = (
        _unpickled(function, threading.get_ident(), *registry().files.values()),
        pickle.loads(items),
    )
    _limit_threads(len(sys.modules))
    with context.entered():
        return bytes(cloudpickle.dumps([call(item) for item in batch]))


@lru_cache(maxsize=2)
def _unpickled(function: bytes, thread: int, *plugins: bytes) -> Any:
    """Return the function, kept from batch to batch with what its components have set up.

    `thread` gives each of a Dask worker's threads its own copy, and an edit to `plugins` a new one.
    """
    return pickle.loads(function)


@cache
def _limit_threads(modules: int) -> None:
    """For a cluster's workers. Only an import can load a library that is not limited yet."""
    threadpool_limits(1)
