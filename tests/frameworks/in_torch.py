"""A network that Knobnet saved as safetensors, run by PyTorch from the file alone."""

import json
from itertools import count

import safetensors
import torch
from torch.nn import functional

ACTIVATIONS = {
    "linear": lambda z: z,
    "relu-20": lambda z: functional.relu(z / 20),
    "hard-swish": functional.hardswish,
    "gelu-tanh": lambda z: functional.gelu(z, approximate="tanh"),
    "step": lambda z: (z > 0) + 0 * z,
    "sine": torch.sin,
    "softmax": lambda z: z.softmax(-1),
    "log-softmax": lambda z: z.log_softmax(-1),
}


class InTorch:
    def __init__(self, path):
        with safetensors.safe_open(path, "pt") as file:
            self.description = json.loads(file.metadata()["knobnet"])
            self.tensors = {name: file.get_tensor(name).requires_grad_() for name in file.keys()}  # noqa: SIM118

    def __call__(self, rows):
        x = torch.tensor(rows, dtype=torch.float64).reshape(-1, *self.description["input_shape"])
        return self._row(self.description["layers"], x, count()).flatten(1)

    def _row(self, layers, x, numbers):
        for layer in layers:
            z, name = self._sums(layer, x, numbers), layer["activation"]
            if name == "leaky-relu":
                x = functional.leaky_relu(z, layer["slope"])
            else:
                x = (ACTIVATIONS.get(name) or getattr(functional, name))(z)
        return x

    def _sums(self, layer, x, numbers):
        if "weight" in layer:
            number = next(numbers)
            weight, bias = self.tensors[f"{number}.weight"], self.tensors.get(f"{number}.bias")
        match layer["kind"]:
            case "dense":
                return functional.linear(x, weight, bias)
            case "conv2d" | "depthwise-conv2d":
                groups = x.shape[1] // weight.shape[1]
                return functional.conv2d(_padded(x, layer, 0), weight, bias, layer["stride"], groups=groups)
            case "layer-norm":
                return functional.layer_norm(x, weight.shape, weight, bias, layer["epsilon"])
            case "prelu":
                return functional.prelu(x.movedim(layer["axis"], 1), weight).movedim(1, layer["axis"])
            case "skip":
                return self._row(layer["layers"], x, numbers) + self._row(layer["shortcut"], x, numbers)
            case "max-pool2d":
                return functional.max_pool2d(_padded(x, layer, -torch.inf), layer["size"], layer["stride"])
            case "avg-pool2d":
                both = _padded(x, layer, 0), _padded(torch.ones_like(x), layer, layer["count_include_pad"])
                total, counted = (functional.avg_pool2d(each, layer["size"], layer["stride"]) for each in both)
                return total / counted
            case "embedding":
                return functional.embedding(x.long(), weight) + (0 if bias is None else bias)
            case "attention":
                biases = [None] * 4 if bias is None else bias
                query, key, value = (functional.linear(x, weight[part], biases[part]) for part in range(3))
                mixed = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
                return x + functional.linear(mixed, weight[3], biases[3])
            case "last-token":
                return x[:, -1]
            case "scale":
                return x * x.new_tensor(layer["scale"]) + x.new_tensor(layer["shift"])
            case "features":
                x, y = x.T
                made = {"x": x, "y": y, "x^2": x * x, "y^2": y * y, "xy": x * y, "sin x": x.sin(), "sin y": y.sin()}
                return torch.stack([made[name] for name in layer["names"]], dim=1)
            case "transpose":
                return x.permute(0, *(axis + 1 for axis in layer["axes"]))
            case "flatten" | "reshape":
                return x.reshape(len(x), *layer.get("shape", [-1]))
            case "activation":
                return x
        raise NotImplementedError(layer["kind"])


def _padded(images, layer, fill):
    top, left, bottom, right = layer["padding"]
    return functional.pad(images, (left, right, top, bottom), value=float(fill))
