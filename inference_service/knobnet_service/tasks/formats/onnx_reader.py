"""Reads ONNX: finds the operators that lead from the input to the scores, and follows them."""

from collections.abc import Sequence

import onnx
from onnx import GraphProto, ModelProto, NodeProto, TensorProto

from knobnet_service.network import Network
from knobnet_service.network.arrays import require
from knobnet_service.tasks.formats import graph, onnx_spellings, onnx_writer, own_format
from knobnet_service.tasks.formats.containers import ModelFile
from knobnet_service.tasks.formats.graph import Part, Step
from knobnet_service.tasks.formats.onnx_constants import Constants, reading, value_inputs
from knobnet_service.tasks.formats.onnx_operators import FLOATS, Flow
from knobnet_service.tasks.formats.options import Options
from knobnet_shared.errors import KnobnetError

MOST_NODES = 20_000
_STANDARD = ("", "ai.onnx")


def read(file: ModelFile) -> Network:
    model = onnx.load_model_from_string(file.content)
    require(model.graph.output and model.opset_import, "it is cut short, or no ONNX model.")
    require(
        max(len(model.graph.node), len(model.graph.initializer)) <= MOST_NODES, f"it has over {MOST_NODES:,} operators."
    )
    constants = Constants(file)
    constants.values = {tensor.name: constants.tensor(tensor) for tensor in model.graph.initializer}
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
    flow, output = Flow(inputs[0], opset), _scores(model.graph)
    flowing, steps = {inputs[0].name}, []
    for node in _leading_to(output, model.graph):
        domain = f"operator {node.op_type[:60]}: the domain {node.domain[:60]!r} is not supported."
        require(node.domain in (*_STANDARD, "ai.onnx.ml"), domain)
        if sources := [name for name in value_inputs(node) if name in flowing]:
            steps.append(Step(sources, node.output[1 if node.op_type == "LinearClassifier" else 0], node))
            flowing.add(steps[-1].result)
        else:
            constants.makers[node.output[0]] = node
    require(output in flowing, f"its output {output[:60]!r} is not the result of its last operator.")
    constants.shapes[inputs[0].name] = flow.shape
    _Reader(constants, output).follow(flow, inputs[0].name, graph.leading_to(output, steps))
    return flow.network()


class _Reader:
    def __init__(self, constants: Constants, output: str) -> None:
        self._constants, self._output = constants, output

    def follow(self, flow: Flow, start: str, steps: Sequence[Step]) -> None:
        row, done = list(graph.parts(start, steps)), 0
        while done < len(row):
            done += self._take(flow, row[done : done + onnx_spellings.MOST_STEPS])
            self._constants.shapes[row[done - 1].last.result] = flow.shape

    def _take(self, flow: Flow, row: Sequence[Part]) -> int:
        """Read as many of the first parts as make one layer or activation, and return their number."""
        part, node = row[0], row[0].last.work
        if norm := onnx_spellings.layer_norm(row, self._constants, flow.shape):
            with reading(node):
                flow.layer_norm(norm.axes, norm.gain, norm.bias, norm.epsilon)
            return norm.parts
        if activation := onnx_spellings.activation(row, self._constants, flow.shape):
            flow.activate(activation.function)
            return activation.parts
        with reading(node) as options:
            if not part.forks:
                self._apply(flow, part.last, options)
            elif _is_complement(part):
                self.follow(flow, part.start, part.steps[:1])
                flow.add_complement(options)
            else:
                require(node.op_type in ("Add", "Sum") and len(node.input) == len(part.last.sources), graph.JOINS)
                branches, paths = part.branches(), flow.fork()
                for path, branch in zip(paths, branches, strict=True):
                    self.follow(path, part.start, branch)
                flow.join(*paths)
        return 1

    def _apply(self, flow: Flow, step: Step, options: Options) -> None:
        names = list(step.work.input)
        arguments = [self._constants[name] if name and name not in step.sources else None for name in names]
        flow.apply(
            step.work.op_type, arguments, names.index(step.sources[0]), options, last=step.result == self._output
        )


def _is_complement(part: Part) -> bool:
    """Whether it has the form of a two-class model's [1 − p, p]."""
    operators = [step.work.op_type for step in part.steps]
    return operators == ["Sub", "Concat"] and list(part.last.work.input) == [part.steps[0].result, part.start]


def _scores(whole: GraphProto) -> str:
    """A classifier also gives the winner's label, which follows from its scores."""
    outputs = list(whole.output)
    scores = [value for value in outputs if value.type.tensor_type.elem_type in (*FLOATS, TensorProto.UNDEFINED)]
    names = [value.name for value in scores or outputs]
    require(len(names) == 1, f"it has several outputs ({', '.join(names[:5])}); Knobnet's networks have one.")
    return str(names[0])


def _leading_to(output: str, whole: GraphProto) -> list[NodeProto]:
    needed, nodes = {output}, []
    for node in reversed(whole.node):
        if needed.intersection(node.output):
            needed.update(filter(None, node.input))
            nodes.append(node)
    return nodes[::-1]
