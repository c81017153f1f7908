"""The resources of the command that is running, which components use without being handed them."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any

from phonekit.data import Cache
from phonekit.errors import PhonekitError, missing_extra
from phonekit.plugins.registry import registry


@dataclass(frozen=True)
class Context:
    """The CPUs, workers and cache that the running command may use."""

    jobs: int | None = None
    """The CPUs to use. By default all, and worker processes only for work that repays them."""
    processes: bool = False
    """Whether `map` may hand work to other processes."""
    cluster: Any = None
    """A Dask client, if the work goes there."""
    cache: Cache | None = None
    show_progress: bool = False

    @contextmanager
    def entered(self) -> Iterator["Context"]:
        token = _CURRENT.set(self)
        try:
            yield self
        finally:
            _CURRENT.reset(token)


_CURRENT: ContextVar[Context | None] = ContextVar("phonekit_context", default=None)


def current() -> Context:
    """Return the running command's context. Outside a command there are no workers or cache."""
    return _CURRENT.get() or Context()


def threads() -> int:
    """Return how many threads a component may use now. Its numbers must not depend on that.

    >>> with running(jobs=1):
    ...     threads()
    1
    """
    return current().jobs or _cpus()


@cache
def _cpus() -> int:
    from loky import cpu_count

    return int(cpu_count())


@contextmanager
def running(
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = False,
    progress: bool = False,
    single_process: bool = False,
) -> Iterator[Context]:
    """Set up a command's workers, feature cache and progress bars, for a `with` block.

    Args:
        jobs: How many CPUs to use. By default all.
        scheduler: The address of a Dask scheduler whose workers do the work.
        cache: Whether features are kept on disk.
        progress: Whether to show progress bars.
        single_process: Keep all work in this process.

    >>> with running(jobs=1):
    ...     phonekit.parallel.map(abs, [-1, 2])
    [1, 2]
    """
    from threadpoolctl import threadpool_limits

    if jobs is not None and jobs < 1:
        raise PhonekitError(f"jobs must be 1 or more, not {jobs}. Leave it out to use all CPUs.")
    with ExitStack() as stack:
        store = None
        if cache:
            store = Cache()
            stack.callback(store.prune)
        cluster = stack.enter_context(_client(scheduler)) if scheduler else None
        # Threaded BLAS would fight the workers for cores, and round otherwise than they do.
        stack.enter_context(threadpool_limits(1))
        with Context(jobs, not single_process, cluster, store, progress).entered() as context:
            yield context


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("A scheduler", "cluster") from None
    try:
        return Client(address, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise PhonekitError(
            f"No Dask scheduler answers at {address} ({error}). Start one with 'dask scheduler'."
        ) from error


def progress_bar(title: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    """Yield a function to call with each count of steps done. A plugin draws the bar, if asked.

    >>> with progress_bar("Training", 10) as advance:
    ...     advance(10)
    """
    if not current().show_progress:
        return nullcontext(lambda _: None)
    bar: AbstractContextManager[Any] = registry().provider("progress bar")(title, total)
    return bar
