"""The first difference that flattens the spectrum of speech."""

from typing import Annotated

from annotated_types import Interval

from phonekit import Audio, FloatArray, SignalStep


def preemphasis(samples: FloatArray, *, coefficient: float) -> FloatArray:
    """Return `y[n] = x[n] - coefficient * x[n - 1]`, with silence before the first sample."""
    result = samples.copy()
    result[1:] -= coefficient * samples[:-1]
    return result


class Preemphasis(SignalStep):
    """Lift the high frequencies with the filter 1 - a/z."""

    coefficient: Annotated[float, Interval(ge=0, le=1), "The filter's a."] = 0.97

    @property
    def context_ms(self) -> float:
        return 1.0  # one sample, at any rate of speech

    def compute(self, chunk: Audio) -> FloatArray:
        return preemphasis(chunk.samples, coefficient=self.coefficient)
