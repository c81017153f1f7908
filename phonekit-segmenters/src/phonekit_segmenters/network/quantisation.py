"""The acoustic network's hidden layers in 8-bit integers, in which they run over twice as fast."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
from onnxruntime import quantization

from phonekit import FloatArray

_HIDDEN_LAYERS = "blocks."


def quantised(graph: bytes, samples: Iterable[dict[str, FloatArray]]) -> bytes:
    """Return a graph from `to_onnx` with integer hidden layers, scaled to fit the samples."""
    with TemporaryDirectory() as folder:
        given, folded, result = (Path(folder, f"{index}.onnx") for index in range(3))
        given.write_bytes(graph)
        quantization.quant_pre_process(given, folded, skip_symbolic_shape=True)
        names = [node.name for node in onnx.load(folded).graph.node]
        quantization.quantize_static(
            folded,
            result,
            _Samples(samples),
            quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Relu", "Add"],
            nodes_to_quantize=[name for name in names if name.startswith(_HIDDEN_LAYERS)],
            per_channel=True,
            reduce_range=True,  # or sums overflow on CPUs without VNNI
            activation_type=quantization.QuantType.QUInt8,
        )
        return result.read_bytes()


class _Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, samples: Iterable[dict[str, FloatArray]]) -> None:
        self._samples = iter(samples)

    def get_next(self) -> dict[str, FloatArray] | None:
        return next(self._samples, None)
