"""Writes ONNX, in single precision and with a free batch size, as every runtime expects."""

from collections.abc import Sequence
from math import prod, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from knobnet_service.network import (
    FEATURES,
    Attention,
    Dense,
    Embedding,
    Features,
    LastToken,
    Layer,
    Network,
    PReLU,
    Scale,
    Shape,
    Skip,
)
from knobnet_service.network.foreign import SUM
from knobnet_service.network.sequences import KEY, OUT, QUERY, VALUE
from knobnet_service.tasks.formats import own_format
from knobnet_shared.errors import KnobnetError

_OPSET, _IR_VERSION = 17, 8


def write(network: Network) -> bytes:
    content: bytes = build(network).SerializeToString()
    return content


def build(network: Network) -> ModelProto:
    """A network with image layers takes its images in their shape. Any other takes [batch, inputs]."""
    images = any(layer.takes_images for layer in network.every_layer)
    input_shape = network.input_shape if images else (network.input_size,)
    graph = _Graph(network)
    x = graph.reshape("input", input_shape, network.input_shape)
    x = graph.row(network.layers, x, network.input_shape)
    x = graph.reshape(x, network.output_shape, (network.output_size,))
    graph.nodes.append(helper.make_node("Identity", [x], ["output"]))
    inputs = [helper.make_tensor_value_info("input", TensorProto.FLOAT, ["batch", *input_shape])]
    outputs = [helper.make_tensor_value_info("output", TensorProto.FLOAT, ["batch", network.output_size])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "knobnet", inputs, outputs, graph.tensors),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="knobnet",
    )
    helper.set_model_props(model, own_format.metadata(network))
    return model


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, network: Network) -> None:
        self.nodes: list[NodeProto] = []
        self.tensors: list[TensorProto] = []
        self._parameters: dict[Layer, list[str]] = {layer: [] for layer in network.tunable}
        for number, kind, tensor in network.tensors():
            name = own_format.tensor_name(number, kind)
            self.tensors.append(numpy_helper.from_array(tensor.astype(np.float32), name))
            self._parameters[network.tunable[number]].append(name)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def constant(self, value: ArrayLike, dtype: type = np.float32) -> str:
        name = f"constant_{len(self.tensors)}"
        self.tensors.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def reshape(self, x: str, before: Sequence[int], after: Sequence[int]) -> str:
        return x if before == after else self.node("Reshape", x, self.constant([-1, *after], np.int64))

    def pick(self, x: str, index: ArrayLike, axis: int) -> str:
        return self.node("Gather", x, self.constant(index, np.int64), axis=axis)

    def affine(self, x: str, weight: str, *bias: str) -> str:
        product = self.node("MatMul", x, self.node("Transpose", weight))
        return self.node("Add", product, *bias) if bias else product

    def row(self, layers: Sequence[Layer], x: str, shape: Shape) -> str:
        for layer in layers:
            before, shape = shape, layer.output_shape(shape)
            x = self.activate(layer, self.sums(layer, x, before, shape))
        return x

    def sums(self, layer: Layer, x: str, before: Shape, after: Shape) -> str:
        parameters = self._parameters.get(layer, [])
        if operator := layer.onnx:
            return self.node(operator.name, x, *parameters, **operator.options)
        match layer:
            case Dense():
                return self.node("Gemm", x, *parameters, transB=1) if len(before) == 1 else self.affine(x, *parameters)
            case Embedding():
                rows = self.node("Gather", parameters[0], self.node("Cast", x, to=TensorProto.INT64))
                return rows if layer.bias is None else self.node("Add", rows, parameters[1])
            case Attention():
                return self.attention(x, parameters, *before)
            case Skip():
                return self.node("Add", *(self.row(path, x, before) for path in layer.paths))
            case PReLU():
                return self.node("PRelu", x, self.node("Reshape", *parameters, self.constant(layer.spread, np.int64)))
            case LastToken():
                return self.pick(x, before[0] - 1, axis=1)
            case Scale():
                return self.node("Add", self.node("Mul", x, self.constant(layer.scale)), self.constant(layer.shift))
            case Features():
                return self.node("Concat", *(self.feature(name, x) for name in layer.names), axis=1)
            case _ if layer.hands_on and prod(before) == prod(after):
                return self.reshape(x, before, after)
        raise KnobnetError(f"A {layer.kind} layer cannot be written as ONNX.")

    def attention(self, x: str, parameters: Sequence[str], positions: int, width: int) -> str:
        def project(part: int, source: str) -> str:
            return self.affine(source, *(self.pick(name, part, axis=0) for name in parameters))

        keys = self.node("Transpose", project(KEY, x), perm=[0, 2, 1])
        scores = self.node("Div", self.node("MatMul", project(QUERY, x), keys), self.constant(sqrt(width)))
        past = self.node("Where", self.constant(np.tri(positions), bool), scores, self.constant(-np.inf))
        mixed = self.node("MatMul", self.node("Softmax", past), project(VALUE, x))
        return self.node("Add", x, project(OUT, mixed))

    def feature(self, name: str, point: str) -> str:
        operator, *inputs = FEATURES[name].onnx
        columns = {letter: self.pick(point, ["xy".index(letter)], axis=1) for letter in dict.fromkeys(inputs)}
        return self.node(operator, *map(columns.__getitem__, inputs)) if operator else columns[name]

    def activate(self, layer: Layer, z: str) -> str:
        a = z
        for operator in layer.function.onnx:
            operands = [z if operand == SUM else self.constant(operand) for operand in operator.operands]
            leak = dict.fromkeys(operator.leak_options, layer.slope)
            a = self.node(operator.name, a, *operands, **operator.options, **leak)
        return a
