"""Loops compiled by numba, which a new process loads without setting up the compiler."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

F = TypeVar("F", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[F], F]:
    """Return numba's `njit` with these options, a cache on disk, and the GIL released.

    Division by zero gives infinity, as in NumPy. Where no cache folder can be written, each
    process compiles anew.

    >>> import math
    >>> @phonekit.kernel(fastmath=True)
    ... def norm(x, y):
    ...     return math.sqrt(x * x + y * y)
    >>> norm(3.0, 4.0)
    5.0
    """

    def compiled(function: F) -> F:
        dispatcher: Any = njit(nogil=True, error_model="numpy", **options)(function)
        with suppress(RuntimeError):  # numba found no folder
            dispatcher._cache = _Cache(function)
        return dispatcher  # type: ignore[no-any-return]

    return compiled


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba's own first imports all that it can compile, and SciPy: a third of a short
        # command's time. Code that is compiled already needs only the memory allocator.
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)
