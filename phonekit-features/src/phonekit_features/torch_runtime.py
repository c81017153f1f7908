"""Where torch computes, and on how many threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from phonekit import PhonekitError

Device = Annotated[str, "Where torch computes: cpu, cuda, cuda:1, mps. auto takes a GPU if any."]
"""The type of a component's `device` setting, whose default should be "auto"."""


def torch_device(name: str = "auto") -> str:
    """Return the name of a device that torch can use, for `tensor.to(...)`.

    Args:
        name: "auto" for the GPU if there is one and else the CPU, or one of torch's names.

    Raises:
        PhonekitError: If torch does not know the device, or this machine lacks it.

    >>> torch_device("cpu")  # doctest: +SKIP
    'cpu'
    """
    import torch

    if name == "auto":
        if torch.cuda.is_available():
            return "cuda"
        return "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        torch.zeros(1, device=name)
    except (AssertionError, ImportError, RuntimeError) as error:
        reason = str(error).splitlines()[0]
        raise PhonekitError(f"torch cannot use the device '{name}': {reason}") from error
    return name


@contextmanager
def one_torch_thread() -> Iterator[None]:
    """Make torch compute on one CPU thread inside the `with` block.

    The rounding of a sum depends on the number of threads, and results should not. Files and
    folds run in parallel instead.
    """
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
