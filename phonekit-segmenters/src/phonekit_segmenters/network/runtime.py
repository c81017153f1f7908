"""The exported network on onnxruntime."""

import numpy as np
import onnxruntime

from phonekit import BoolArray, FloatArray, FrameStream
from phonekit_segmenters.boundaries.filters import correlate, gaussian, moving_max, moving_mean
from phonekit_segmenters.boundaries.spectrogram import BANDS, LEVEL_REACH, speech_level
from phonekit_segmenters.network.inputs import (
    CONTEXT_STRIDE,
    STRIDE,
    compressed,
    graph_inputs,
    sampled,
    step_times,
)
from phonekit_segmenters.network.phone_set import NON_SPEECH

NETWORK_REACH = 192
"""No output depends on a frame of the input further off than this."""

_SMOOTHING = gaussian(1.0)  # joins a twin peak that stands for one boundary
_DRONE_REACH = 380  # frames: further than the network sees, and than most held vowels last
_DRONE_RANGE = 10 ** (3 / 10)
_WIDE_BANDS = np.eye(BANDS // 8, dtype=np.float32).repeat(8, axis=0)


class Runtime:
    """An ONNX graph from `export.to_onnx`, on one thread: files run in parallel instead."""

    def __init__(self, graph: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self.acoustic = len(self._session.get_outputs()) == 2
        """Whether it scores phone states too."""

    def forward(
        self, bands: FloatArray, extra: FloatArray | None = None
    ) -> tuple[FloatArray, FloatArray]:
        """Return the probabilities of boundaries, (frames, curves), and of states, (steps, states).

        Args:
            bands: (frames, bands), from `compressed`.
            extra: (steps, dimensions), if it was trained with further features.
        """
        curves, *states = self._session.run(None, graph_inputs(bands, extra))
        steps = curves.shape[-1]
        frames = curves.reshape(-1, STRIDE, steps).T.reshape(STRIDE * steps, -1)
        return frames, states[0][0, 0] if states else np.empty((steps, 0), np.float32)

    def block(
        self, power: FrameStream, extra: FrameStream | None, start: int, stop: int
    ) -> tuple[FloatArray, FloatArray]:
        """Return `forward` for a range of a spectrogram's frames, with the curves smoothed.

        The result does not depend on how a recording is cut into ranges. `start` and `stop` are
        multiples of `STRIDE`, or `stop` is the recording's end.
        """
        multiple = STRIDE * CONTEXT_STRIDE if self.acoustic else STRIDE
        begin = max(start - start % multiple - NETWORK_REACH, 0)
        end = min(stop + NETWORK_REACH, power.grid.count)
        grid = power.grid.part(begin, end + (begin - end) % multiple)
        first = max(begin - LEVEL_REACH - multiple, 0)
        around = power.chunk(first, end + LEVEL_REACH + multiple).values
        rows = np.minimum(np.arange(grid.count) + begin - first, len(around) - 1)
        curves, states = self.forward(
            compressed(around[rows] / speech_level(around)[rows]),
            None if extra is None else sampled(extra, step_times(grid.times)),
        )
        if self.acoustic:
            drone = _droning(around)[rows[::STRIDE]]
            states[drone] = np.eye(states.shape[1])[NON_SPEECH]
        steps = slice((start - begin) // STRIDE, (stop - begin + 1) // STRIDE)
        return correlate(curves, _SMOOTHING)[start - begin : stop - begin], states[steps]


def _droning(power: FloatArray) -> BoolArray:
    """Return which frames lie amid seconds of unchanging sound: (frames, bands) -> (frames,).

    Within its own reach, the network cannot always tell a buzz from a held vowel.
    """
    if len(power) <= _DRONE_REACH:
        return np.full(len(power), (power == power[0]).all())  # digital silence
    wide = moving_mean(power @ _WIDE_BANDS, reach=10)
    wide[:10], wide[-10:] = wide[10], wide[-11]  # where the mean rests on too few pulses
    highest, lowest = moving_max(wide, reach=_DRONE_REACH), -moving_max(-wide, reach=_DRONE_REACH)
    return np.asarray((highest < _DRONE_RANGE * lowest).all(axis=1))
