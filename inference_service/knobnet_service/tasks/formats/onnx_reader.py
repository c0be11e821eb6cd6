"""Reads ONNX: finds the one row of operators that leads from the input to the scores, and follows it."""

from typing import Any

import numpy as np
import onnx
from onnx import GraphProto, ModelProto, NodeProto, TensorProto

from knobnet_service.network import Network
from knobnet_service.network.arrays import require
from knobnet_service.tasks.formats import onnx_writer, own_format
from knobnet_service.tasks.formats.containers import ModelFile
from knobnet_service.tasks.formats.onnx_constants import Constants
from knobnet_service.tasks.formats.onnx_operators import FLOATS, Flow
from knobnet_service.tasks.formats.options import Options
from knobnet_shared.errors import KnobnetError

MOST_NODES = 20_000
_STANDARD = ("", "ai.onnx")
_BRANCH = "it joins two branches, as a skip connection does. Knobnet holds layers in one row."


def read(file: ModelFile) -> Network:
    model = onnx.load_model_from_string(file.content)
    graph = model.graph
    require(graph.output and model.opset_import, "it is cut short, or no ONNX model.")
    require(max(len(graph.node), len(graph.initializer)) <= MOST_NODES, f"it has over {MOST_NODES:,} operators.")
    constants = Constants(file.folder)
    constants.values = {tensor.name: constants.tensor(tensor) for tensor in graph.initializer}
    return _own_network(model, constants) or _follow(model, constants)


def _own_network(model: ModelProto, constants: Constants) -> Network | None:
    """Our description is believed only if it leads to this very graph, which another tool may have edited."""
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    try:
        network = own_format.restore(metadata, constants.values.__getitem__)
    except (KeyError, KnobnetError):
        return None
    return network if onnx_writer.build(network).graph == model.graph else None


def _follow(model: ModelProto, constants: Constants) -> Network:
    inputs = [value for value in model.graph.input if value.name not in constants.values]
    require(len(inputs) == 1, f"it has {len(inputs)} inputs; Knobnet's networks have one.")
    opset = max((entry.version for entry in model.opset_import if entry.domain in _STANDARD), default=0)
    flow, known = Flow(inputs[0], opset), constants.values
    output = _scores(model.graph)
    nodes = _leading_to(output, model.graph)
    shapes = {inputs[0].name: flow.shape}  # of each value that depends on the input
    current, previous = inputs[0].name, ""
    for node in nodes:
        operator = node.op_type
        try:
            require(node.domain in (*_STANDARD, "ai.onnx.ml"), f"the domain {node.domain[:60]!r} is not supported.")
            options = Options({attribute.name: _value(attribute) for attribute in node.attribute})
            flowing = [name for name in node.input if name in shapes]
            arguments = [known[name] if name and name not in shapes else None for name in node.input]
            if not flowing:
                known[node.output[0]] = constants.compute(operator, arguments, options)
            elif operator == "Shape":
                shape = shapes[flowing[0]][options.take("start") : options.take("end")]
                known[node.output[0]] = np.array(shape)
            else:
                if operator == "Concat" and list(node.input) == [current, previous]:
                    flow.add_complement(options)
                else:
                    require(flowing == [current], _BRANCH)
                    flow.apply(operator, arguments, list(node.input).index(current), options, last=node is nodes[-1])
                previous, current = current, node.output[1 if operator == "LinearClassifier" else 0]
                shapes[current] = flow.shape
            options.finish()
        except KnobnetError as error:
            raise KnobnetError(f"operator {operator[:60]}: {error}") from error
        except KeyError as error:
            raise KnobnetError(f"operator {operator[:60]}: its input {error} is not supported.") from error
    require(current == output, f"its output {output[:60]!r} is not the result of its last operator.")
    return flow.network()


def _value(attribute: onnx.AttributeProto) -> Any:
    value = onnx.helper.get_attribute_value(attribute)
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _scores(graph: GraphProto) -> str:
    """A classifier also gives the winner's label, which follows from its scores."""
    outputs = list(graph.output)
    scores = [value for value in outputs if value.type.tensor_type.elem_type in (*FLOATS, TensorProto.UNDEFINED)]
    names = [value.name for value in scores or outputs]
    require(len(names) == 1, f"it has several outputs ({', '.join(names[:5])}); Knobnet's networks have one.")
    return str(names[0])


def _leading_to(output: str, graph: GraphProto) -> list[NodeProto]:
    needed, nodes = {output}, []
    for node in reversed(graph.node):
        if needed.intersection(node.output):
            needed.update(filter(None, node.input))
            nodes.append(node)
    return nodes[::-1]
