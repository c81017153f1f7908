"""The network as an ONNX graph, whose weights keep their names so that training can resume."""

from functools import partial
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from phonekit import Array
from phonekit_segmenters.network.module import Network, Residual

_OPSET, _IR_VERSION = 17, 8  # read by every onnxruntime that we support


def to_onnx(network: Network) -> bytes:
    """Return `Network.forward` for one recording, with probabilities in place of logits.

    The curves are (1, curves * STRIDE, 1, steps), and the states (1, 1, steps, STATES).
    """
    graph = _Graph(network)
    channels = {"bands": network.stem[0].in_channels}
    hidden = graph.layer(network.stem, "bands")
    if network.extra is not None:
        channels["extra"] = network.extra[1].in_channels
        hidden = graph.node("Add", hidden, graph.layer(network.extra, "extra"))
    hidden = graph.layer(network.blocks, graph.node("Relu", hidden))
    outputs = [graph.node("Sigmoid", graph.layer(network.head, hidden))]
    if network.states is not None:
        rows = graph.node("Transpose", graph.layer(network.states, hidden), perm=[0, 2, 3, 1])
        outputs.append(graph.node("Softmax", rows))
    body = helper.make_graph(
        graph.nodes,
        "network",
        [_tensor(name, [1, count, 1, None]) for name, count in channels.items()],
        [_tensor(name, [None] * 4) for name in outputs],
        graph.weights,
    )
    opsets = [helper.make_opsetid("", _OPSET)]
    model = helper.make_model(body, opset_imports=opsets, ir_version=_IR_VERSION)
    return bytes(model.SerializeToString())


def weights_of(graph: bytes) -> dict[str, Array]:
    """Return a graph's weights, named and shaped as in `Network.state_dict`."""
    tensors = onnx.load_from_string(graph).graph.initializer
    return {t.name: np.frombuffer(t.raw_data, "<f4").reshape(t.dims) for t in tensors}


def _tensor(name: str, shape: list[int | None]) -> Any:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)


class _Graph:
    def __init__(self, network: Network) -> None:
        self.names = {module: name for name, module in network.named_modules()}
        self.nodes: list[Any] = []
        self.weights: list[Any] = []

    def node(self, operator: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], name, **attributes))
        return output

    def layer(self, module: nn.Module, source: str) -> str:
        """Add a module's nodes, and return the name of its output."""
        arrays = {name: tensor.numpy() for name, tensor in module.state_dict().items()}
        node = partial(self.node, name=self.names[module])
        match module:
            case nn.Sequential():
                output = source
                for part in module:
                    output = self.layer(part, output)
                return node("Add", source, output) if isinstance(module, Residual) else output
            case nn.Conv2d(stride=strides, dilation=dilations, padding=pads):
                names = self._stored(module, arrays)
                return node(
                    "Conv", source, *names, strides=strides, dilations=dilations, pads=pads * 2
                )
            case nn.BatchNorm2d():
                del arrays["num_batches_tracked"]
                ones = np.ones(module.num_features, dtype=np.float32)
                names = self._stored(module, {"weight": ones, "bias": 0 * ones} | arrays)
                return node("BatchNormalization", source, *names, epsilon=module.eps)
            case nn.Upsample():
                scales = {"scales": np.array([1, 1, *module.scale_factor], dtype=np.float32)}
                return node("Resize", source, "", *self._stored(module, scales), mode="linear")
            case nn.ReLU():
                return node("Relu", source)
            case nn.Dropout2d():
                return source
        raise TypeError(f"{module} has no ONNX form.")

    def _stored(self, module: nn.Module, arrays: dict[str, Array]) -> list[str]:
        tensors = [
            numpy_helper.from_array(array, f"{self.names[module]}.{name}")
            for name, array in arrays.items()
        ]
        self.weights += tensors
        return [tensor.name for tensor in tensors]
