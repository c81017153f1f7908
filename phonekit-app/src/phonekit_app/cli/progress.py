"""Progress bars on standard error."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

_BARS: ContextVar[Progress | None] = ContextVar("phonekit_bars", default=None)


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield the function that advances a new bar. Only the outermost bar stays on the screen."""
    outer = _BARS.get()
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
