"""The values in an ONNX graph that do not depend on its input: weights, and the arithmetic on shapes."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from pathlib import PureWindowsPath
from typing import IO, Any

import numpy as np
import onnx
from numpy.typing import NDArray

from knobnet_service.network.arrays import require
from knobnet_service.tasks.formats.containers import Budget, ModelFile
from knobnet_service.tasks.formats.options import Options
from knobnet_shared.errors import KnobnetError

Constant = NDArray[Any]

UNSUPPORTED = "Knobnet has no such operator."
ARITHMETIC = {"Add": np.add, "Sub": np.subtract, "Mul": np.multiply, "Div": np.divide}


class OperatorError(KnobnetError):
    """It names the operator already."""


@contextmanager
def reading(node: onnx.NodeProto) -> Iterator[Options]:
    """The operator's options, which must all be read. A refusal names the operator."""
    try:
        options = Options(attributes(node))
        yield options
        options.finish()
    except OperatorError:
        raise
    except KnobnetError as error:
        raise OperatorError(f"operator {node.op_type[:60]}: {error}") from error
    except KeyError as error:
        raise OperatorError(f"operator {node.op_type[:60]}: its input {error} is not supported.") from error


def attributes(node: onnx.NodeProto) -> dict[str, Any]:
    values = {attribute.name: onnx.helper.get_attribute_value(attribute) for attribute in node.attribute}
    return {name: it.decode(errors="replace") if isinstance(it, bytes) else it for name, it in values.items()}


class Constants:
    """Each is worked out when it is first asked for, because some follow from the shape that the data has by then."""

    def __init__(self, file: ModelFile) -> None:
        self.values: dict[str, Constant] = {}
        self.makers: dict[str, onnx.NodeProto] = {}  # the operator of each constant that is not stored
        self.shapes: dict[str, tuple[int, ...]] = {}  # of the values that do depend on the input, so far
        self._folder, self._companions = file.folder, file.companions
        self._stored, self._made = Budget(), Budget()

    def __getitem__(self, name: str) -> Constant:
        waiting = [name]
        while name not in self.values:
            node = self.makers[waiting[-1]]
            used = [each for each in value_inputs(node) if each]
            if missing := [each for each in used if each not in self.values]:
                require(len(waiting) <= len(self.makers), "its graph is damaged.")
                waiting.append(missing[0])
                continue
            with reading(node) as options:
                self.values[waiting.pop()] = self._result(node, options)
        return self.values[name]

    def get(self, name: str) -> Constant | None:
        """None if it cannot be worked out, or not yet."""
        try:
            return self[name]
        except (KeyError, KnobnetError):
            return None

    def _result(self, node: onnx.NodeProto, options: Options) -> Constant:
        if node.op_type != "Shape":
            return self.compute(
                node.op_type, [self.values[name] if name else None for name in value_inputs(node)], options
            )
        source = node.input[0]
        shape = self.shapes[source] if source in self.shapes else self[source].shape
        return np.array(shape[options.take("start") : options.take("end")])

    def tensor(self, tensor: onnx.TensorProto) -> Constant:
        self._stored.spend(list(tensor.dims))
        if tensor.data_location != onnx.TensorProto.EXTERNAL:
            return onnx.numpy_helper.to_array(tensor)
        where = {entry.key: entry.value for entry in tensor.external_data}
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type).newbyteorder("<")
        size = prod(tensor.dims) * dtype.itemsize
        with self._beside(where["location"]) as file:
            file.seek(int(where.get("offset", 0)))
            content = file.read(size)
        require(len(content) == size == int(where.get("length", size)), f"{where['location']} is cut short.")
        return np.frombuffer(content, dtype).reshape(tensor.dims)

    def compute(self, operator: str, inputs: list[Any], options: Options) -> Constant:
        """An operator's result. Whatever takes memory is counted before it is made."""
        x = inputs[0] if inputs else None
        if x is not None and operator not in ("Identity", "Squeeze", "Unsqueeze"):
            self._made.spend([sum(part.size for part in inputs if part is not None)])
        return np.asarray(self._compute(operator, x, inputs[1:], options))

    def _compute(self, operator: str, x: Any, more: list[Any], options: Options) -> Any:
        match operator:
            case "Constant":
                (name,) = options.unread
                value = options.take(name)
                return self.tensor(value) if name == "value" else value
            case "Identity":
                return x
            case "Cast":
                options.ignore("saturate", "round_mode")
                return x.astype(onnx.helper.tensor_dtype_to_np_dtype(options.take("to")))
            case "Transpose":
                return x.transpose(options.take("perm"))
            case "Reshape" | "Flatten" | "Squeeze" | "Unsqueeze":
                return x.reshape(reshaped(operator, x.shape, more, options))
            case "Concat":
                return np.concatenate([x, *more], options.take("axis"))
            case "Gather":
                axis = options.take("axis", 0)
                self._made.spend([more[0].size, x.size // x.shape[axis]])
                return x.take(more[0], axis)
            case "Slice" if more:
                starts, ends, axes, steps = filled(more, 4)
                index = [slice(None)] * x.ndim
                for n, axis in enumerate(range(len(starts)) if axes is None else axes):
                    index[axis] = slice(starts[n], ends[n], 1 if steps is None else steps[n])
                return x[tuple(index)]
            case "ConstantOfShape":
                self._made.spend(x.tolist())
                value = options.take("value")
                return np.full(x, np.float32(0) if value is None else self.tensor(value).ravel()[0])
            case "Sqrt":
                return np.sqrt(x)
            case name if name in ARITHMETIC:
                self._made.spend(np.broadcast_shapes(x.shape, more[0].shape))
                return ARITHMETIC[name](x, more[0]).astype(x.dtype)
        raise KnobnetError(UNSUPPORTED)

    def _beside(self, location: str) -> IO[bytes]:
        if (name := PureWindowsPath(location).name) in self._companions:
            return io.BytesIO(self._companions[name])
        if self._folder is None:
            raise KnobnetError(f"its weights are in a second file, {location[:80]!r}. Add that one too.", "incomplete")
        outside = f"its weights are in {location[:80]!r}, which is outside the model's folder."
        require(not PureWindowsPath(location).anchor, outside)  # before resolving, which would contact a \\server
        path = (self._folder / location).resolve()
        require(path.is_relative_to(self._folder.resolve()), outside)
        require(path.is_file(), f"its weights are in {location[:80]!r}, which must lie beside it.")
        return path.open("rb")


def value_inputs(node: onnx.NodeProto) -> list[str]:
    """The inputs whose numbers it reads."""
    return [] if node.op_type == "Shape" else list(node.input)


def axes_of(more: list[Any], options: Options) -> list[int] | None:
    """Axes were an attribute in early opsets, and are an input now."""
    axes: list[int] | None = more[0].tolist() if more and more[0] is not None else options.take("axes")
    return axes


def reshaped(operator: str, shape: tuple[int, ...], more: list[Any], options: Options) -> tuple[int, ...]:
    """The shape after one of the four operators that change nothing else."""
    phantom = np.broadcast_to(False, shape)  # takes no memory
    match operator:
        case "Flatten":
            axis = options.take("axis", 1)
            return prod(shape[:axis]), prod(shape[axis:])
        case "Squeeze":
            axes = axes_of(more, options)
            return phantom.squeeze(tuple(axes) if axes else None).shape
        case "Unsqueeze":
            return np.expand_dims(phantom, tuple(axes_of(more, options) or ())).shape
    keep_zeros = options.take("allowzero")
    return phantom.reshape([n if n or keep_zeros else shape[axis] for axis, n in enumerate(more[0].tolist())]).shape


def filled(inputs: list[Any], count: int) -> list[Any]:
    """An operator's first `count` inputs, with None for the optional ones at the end that are left out."""
    return (inputs + [None] * count)[:count]
