"""The network as an ONNX graph, whose weights keep their names so that training can resume."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from phonekit import Array
from phonekit_segmenters.network.module import Network

_OPSET, _IR_VERSION = 17, 8  # read by every onnxruntime that we support


def to_onnx(network: Network) -> bytes:
    """`Network.forward` and a sigmoid, for one recording.

    The inputs are (1, channels, 1, time): onnxruntime has its fast kernels for images only.
    """
    graph = _Graph(network)
    inputs = {"bands": network.stem[0].in_channels}
    hidden = graph.layer(network.stem, "bands")
    if network.extra is not None:
        inputs["extra"] = network.extra[1].in_channels
        hidden = graph.node("Add", hidden, graph.layer(network.extra, "extra"))
    hidden = graph.node("Relu", hidden)
    for block in network.blocks:
        hidden = graph.node("Add", hidden, graph.node("Relu", graph.layer(block, hidden)))
    output = graph.node("Sigmoid", graph.layer(network.head, hidden))
    body = helper.make_graph(
        graph.nodes,
        "boundary-net",
        [_tensor(name, channels) for name, channels in inputs.items()],
        [_tensor(output, network.head.out_channels)],
        graph.weights,
    )
    opsets = [helper.make_opsetid("", _OPSET)]
    model = helper.make_model(body, opset_imports=opsets, ir_version=_IR_VERSION)
    return bytes(model.SerializeToString())


def weights_of(graph: bytes) -> dict[str, Array]:
    """A graph's weights, named and shaped as in `Network.state_dict`."""
    tensors = onnx.load_from_string(graph).graph.initializer
    arrays = {t.name: np.frombuffer(t.raw_data, "<f4").reshape(t.dims) for t in tensors}
    return {name: array[:, :, 0] if array.ndim == 4 else array for name, array in arrays.items()}


def _tensor(name: str, channels: int) -> Any:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, channels, 1, None])


class _Graph:
    def __init__(self, network: Network) -> None:
        self.names = {module: name for name, module in network.named_modules()}
        self.nodes: list[Any] = []
        self.weights: list[Any] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def layer(self, module: nn.Module, source: str) -> str:
        if isinstance(module, nn.Sequential):
            for part in module:
                source = self.layer(part, source)
            return source
        arrays = {name: tensor.numpy() for name, tensor in module.state_dict().items()}
        if isinstance(module, nn.Conv1d):
            arrays["weight"] = arrays["weight"][:, :, None]
            return self.node(
                "Conv",
                source,
                *self._stored(module, arrays),
                strides=[1, *module.stride],
                dilations=[1, *module.dilation],
                pads=[0, *module.padding] * 2,
            )
        del arrays["num_batches_tracked"]
        ones = np.ones(module.num_features, dtype=np.float32)
        names = self._stored(module, {"weight": ones, "bias": 0 * ones} | arrays)
        return self.node("BatchNormalization", source, *names, epsilon=module.eps)

    def _stored(self, module: nn.Module, arrays: dict[str, Array]) -> list[str]:
        tensors = [
            numpy_helper.from_array(array, f"{self.names[module]}.{name}")
            for name, array in arrays.items()
        ]
        self.weights += tensors
        return [tensor.name for tensor in tensors]
