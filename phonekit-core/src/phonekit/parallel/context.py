"""The resources of the command that is running, which components use without being handed them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from phonekit.errors import PhonekitError, missing_extra

if TYPE_CHECKING:
    from rich.progress import Progress

    from phonekit.data import Cache


@dataclass(frozen=True)
class Context:
    jobs: int | None = None
    """The CPUs to use. By default all, and worker processes only for work that repays them."""
    processes: bool = False
    """Whether `map` may hand work to other processes."""
    cluster: Any = None
    """A Dask client, if the work goes there."""
    cache: "Cache | None" = None
    show_progress: bool = False

    @contextmanager
    def entered(self) -> Iterator["Context"]:
        token = _CURRENT.set(self)
        try:
            yield self
        finally:
            _CURRENT.reset(token)


_CURRENT: ContextVar[Context | None] = ContextVar("phonekit_context", default=None)
_BARS: ContextVar["Progress | None"] = ContextVar("phonekit_bars", default=None)


def current() -> Context:
    return _CURRENT.get() or Context()


def threads() -> int:
    """How many threads a component may use now. Its numbers must not depend on that."""
    if jobs := current().jobs:
        return jobs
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
    """Set up a command's workers, feature cache and progress bars."""
    from threadpoolctl import threadpool_limits

    if jobs is not None and jobs < 1:
        raise PhonekitError(f"jobs must be 1 or more, not {jobs}. Leave it out to use all CPUs.")
    with ExitStack() as stack:
        store = None
        if cache:
            from phonekit.data import Cache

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


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield the function that advances a bar on standard error. The outermost bar stays."""
    outer = _BARS.get()
    if not current().show_progress:
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with ExitStack() as stack:
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        bars = outer or stack.enter_context(
            Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
        )
        stack.callback(_BARS.reset, _BARS.set(bars))
        task = bars.add_task(title, total=total)
        if outer:
            stack.callback(bars.remove_task, task)
        yield lambda done: bars.advance(task, done)
