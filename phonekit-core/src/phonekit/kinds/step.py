"""What all feature steps share.

A step computes on one chunk. If it declares how much context an output depends on, long input
is fed to it in blocks, and the result equals the whole file's. Otherwise it gets the whole file.
"""

from typing import Any, ClassVar

import numpy as np

from phonekit.data import FloatArray
from phonekit.kinds.component import Component
from phonekit.kinds.learner import untrained_parts


class Step(Component):
    """One link of a chain: a `SignalStep`, a `FrontEnd` or a `Transform`."""

    kind: ClassVar[str] = "feature"

    @property
    def learns(self) -> bool:
        """Whether it must be fitted first. Features are cached up to the first such step."""
        return bool(untrained_parts(self))

    def checked(self, values: Any, *, rows: int, ndim: int) -> FloatArray:
        """Return its output as float32, having checked the shape and that it is finite."""
        array = np.asarray(values, dtype=np.float32)
        if array.ndim != ndim or len(array) != rows:
            wanted = f"({rows},)" if ndim == 1 else f"({rows}, dimensions)"
            raise self.fault(f"returned the shape {array.shape} where {wanted} was due")
        if not np.isfinite(array).all():
            raise self.fault("returned NaN or infinity")
        return array
