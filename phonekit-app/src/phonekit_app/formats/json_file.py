"""JSON files, with an error of our own for a value that is not what its format says."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from phonekit import LabelFile


@contextmanager
def json_of(file: LabelFile, kind: str) -> Iterator[Any]:
    """Yield a file's value. A failure to take it apart becomes an error that names `kind`."""
    try:
        yield json.loads(file.text)
    except json.JSONDecodeError as error:
        raise file.error(f"This is not valid JSON ({error.msg}).", error.lineno) from None
    except KeyError as error:
        raise file.error(f"This is not {kind}: {error} is missing.") from None
    except (AttributeError, IndexError, TypeError, ValueError, OverflowError, RecursionError) as e:
        raise file.error(f"This is not {kind}: {e}.") from None


def as_number(value: Any) -> float:
    """Return a value as a finite number, or raise ValueError."""
    if not isinstance(value, int | float | str) or not math.isfinite(float(value)):
        raise ValueError(f"expected a number, not {value!r:.40}")
    return float(value)


def as_text(value: Any) -> str:
    """Return a value as text that can be written, or raise ValueError."""
    if not isinstance(value, int | str):
        raise ValueError(f"expected a text, not {value!r:.40}")
    return str(value).encode(errors="replace").decode()
