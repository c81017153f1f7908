"""Running the exported network over a recording of any length."""

import numpy as np
import onnxruntime

from phonekit import BLOCK_SECONDS, BlockStream, FloatArray, Frames, FrameStream
from phonekit_segmenters.boundaries.activity import (
    ACTIVITY_REACH,
    active_frames,
    gated,
    noise_floor,
)
from phonekit_segmenters.boundaries.filters import correlate, gaussian
from phonekit_segmenters.boundaries.spectrogram import speech_level
from phonekit_segmenters.network.inputs import STRIDE, compressed, sampled, step_times

NETWORK_REACH = 50 * STRIDE
"""No output depends on a frame further off than this."""

_HANGOVER = 40  # frames; the network has learned to be quiet in noise
_SMOOTHING = gaussian(1.0)  # joins a twin peak that stands for one boundary


class Runtime:
    """An ONNX graph from `export.to_onnx`, on one thread: files run in parallel instead."""

    def __init__(self, graph: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def probabilities(self, bands: FloatArray, extra: FloatArray | None = None) -> FloatArray:
        """(frames, bands) and (steps, dimensions) -> (frames,)."""
        given = {"bands": bands} if extra is None else {"bands": bands, "extra": extra}
        feed = {name: np.ascontiguousarray(rows.T)[None, :, None] for name, rows in given.items()}
        (output,) = self._session.run(None, feed)
        return np.asarray(output[0, :, 0].T.ravel())

    def curve(self, power: FrameStream, extra: FrameStream | None = None) -> Frames:
        """The probability of a boundary at each frame of a spectrogram; zero outside speech."""

        def block(start: int, stop: int) -> FloatArray:
            first = max(start - ACTIVITY_REACH, 0)
            around = power.chunk(first, stop + ACTIVITY_REACH).values
            active = active_frames(around, noise_floor(around), hangover=_HANGOVER)
            # The gate looks much further than the network, which is spared those frames.
            begin, end = max(start - NETWORK_REACH, 0), min(stop + NETWORK_REACH, power.grid.count)
            steps = power.grid.part(begin, end + (begin - end) % STRIDE)
            rows = np.minimum(np.arange(steps.count) + begin - first, len(around) - 1)
            values = self.probabilities(
                compressed(around[rows] / speech_level(around)[rows]),
                None if extra is None else sampled(extra, step_times(steps.times)),
            )
            values = gated(correlate(values, _SMOOTHING), active[rows])
            return values[start - begin : stop - begin, None]

        return BlockStream(power.grid, BLOCK_SECONDS, block).loaded()
