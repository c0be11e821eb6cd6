"""Writes fixtures/: tiny models, and in cases.json what their own frameworks predict for them.

Run it by hand, where torch, onnxscript, keras, scikit-learn, skl2onnx and safetensors are installed:

    KERAS_BACKEND=torch python tests/formats/make_fixtures.py
"""

import argparse
import copy
import json
from collections import OrderedDict
from itertools import pairwise
from pathlib import Path

import keras
import numpy as np
import onnx
import torch
from keras import layers
from safetensors.torch import save_file
from skl2onnx import to_onnx
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from torch import nn

FOLDER = Path(__file__).parent / "fixtures"
rng = np.random.default_rng(0)
cases = {}


def inputs(*shape):
    return rng.integers(-8, 9, (2, *shape)).astype(np.float32) / 4


def note(name, x, y, activation=None):
    rows = {"inputs": np.reshape(x, (len(x), -1)).tolist(), "outputs": np.reshape(y, (len(x), -1)).tolist()}
    cases[name] = {"activation": activation, **rows}


def keras_case(name, shape, stack, *, functional=False, activation=None):
    if functional:
        source = value = keras.Input(shape)
        for layer in stack:
            value = layer(value)
        model = keras.Model(source, value)
    else:
        model = keras.Sequential([keras.Input(shape), *stack])
    for weight in model.weights:
        weight.assign(rng.uniform(0.5 if "variance" in weight.path else -1, 1, weight.shape))
    (model.save_weights if activation else model.save)(FOLDER / name)
    x = inputs(*shape)
    note(name, x, model.predict(x, verbose=0), activation)


def keras_cases():
    dense = layers.Dense
    keras_case("deep.keras", [2], [dense(2, "tanh", name=f"z{20 - n}") for n in range(12)])
    keras_case("dense.weights.h5", [2], [dense(3, "tanh"), layers.Dropout(0.5), dense(2)], activation="tanh")
    for extension in ("keras", "h5"):
        row = [dense(4, name="b"), layers.Dropout(0.5), layers.LeakyReLU(), dense(4, "leaky_relu", use_bias=False)]
        keras_case(f"functional.{extension}", [3], [*row, dense(3), layers.Softmax()], functional=True)
        inner = keras.Sequential([dense(4), layers.BatchNormalization(), layers.ReLU(), dense(3)])
        keras_case(f"nested.{extension}", [3], [layers.Normalization(mean=[1, 2, 3], variance=[1, 2, 4]), inner])
    image = [layers.Rescaling(0.5, 1), layers.Conv2D(3, (2, 3), strides=2, padding="same", activation="relu")]
    image += [layers.BatchNormalization(), layers.AveragePooling2D(2, padding="same"), layers.Flatten(), dense(2)]
    keras_case("same.keras", [6, 5, 2], image)
    image = [layers.ZeroPadding2D(((1, 0), (2, 1))), layers.Conv2D(2, 2, dilation_rate=2), layers.MaxPooling2D()]
    keras_case("global.keras", [5, 4, 1], [*image, layers.GlobalAveragePooling2D(), dense(2)])
    keras_case("causal.keras", [5, 2], [layers.Conv1D(2, 3, padding="causal"), layers.GlobalMaxPooling1D()])


class Small(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.norm, self.out = nn.Conv2d(1, 4, 3, padding=1), nn.BatchNorm2d(4), nn.Linear(24, 3)
        self.norm.running_mean.normal_()
        self.norm.running_var.uniform_(0.5, 2)

    def forward(self, x):
        x = torch.max_pool2d(self.norm(self.conv((x - 0.13) / 0.3)), 2).relu()
        return self.out(x.view(x.size(0), -1)).log_softmax(1)


def export_case(name, model, x, **options):
    torch.onnx.export(model.eval(), (torch.tensor(x[:1]),), FOLDER / name, **options)
    note(name, x, model(torch.tensor(x)).detach().numpy())


def state_case(name, model, wrap=lambda state: state, **options):
    save = save_file if name.endswith(".safetensors") else torch.save
    save(wrap(model.state_dict()), FOLDER / name, **options)
    x = inputs(3)
    note(name, x, copy.deepcopy(model).double()(torch.tensor(x).double()).detach().numpy(), "tanh")


def mlp(*sizes, names=()):
    modules = [module for pair in pairwise(sizes) for module in (nn.Linear(*pair), nn.Tanh())][:-1]
    return nn.Sequential(OrderedDict(zip(names, modules, strict=True))) if names else nn.Sequential(*modules)


def checkpoint(state):
    extras = {"epoch": 3, "loss": torch.tensor(0.1), "best": np.float64(0.9), "args": argparse.Namespace(rate=1)}
    return {**extras, "optimizer": {"state": {0: {"exp_avg": torch.ones(3)}}}, "model_state_dict": state}


def views(state):
    """Every tensor as a transposed view of one storage."""
    parts = torch.cat([value.t().flatten() for value in state.values()]).split([v.numel() for v in state.values()])
    return {name: part.view(state[name].shape[::-1]).t() for name, part in zip(state, parts, strict=True)}


def torch_cases():
    free = {"input_names": ["x"], "dynamic_axes": {"x": {0: "batch"}}}
    export_case("traced.onnx", Small(), inputs(1, 6, 5), dynamo=False, do_constant_folding=False, **free)
    export_case(
        "opset11.onnx", Small(), inputs(1, 6, 5), dynamo=False, opset_version=11, keep_initializers_as_inputs=True
    )
    padded = nn.Sequential(nn.ZeroPad2d((1, 0, 2, 1)), nn.Conv2d(2, 2, 2, groups=2), nn.AdaptiveAvgPool2d(1))
    export_case("padded.onnx", padded, inputs(2, 3, 3), dynamo=False)
    tokens = nn.Sequential(nn.Embedding(5, 3), nn.Linear(3, 2), nn.LeakyReLU(0.2))
    export_case("tokens.onnx", tokens, rng.integers(0, 5, (2, 4)), dynamo=False)
    for extension in ("pt", "safetensors"):
        state_case(f"deep.{extension}", mlp(*[3] * 13))
        state_case(f"half.{extension}", mlp(3, 4, 2).half())
        state_case(f"bfloat16.{extension}", mlp(3, 4, 2).bfloat16())
        state_case(f"named.{extension}", mlp(3, 3, 3, 3, names=["input", "a", "hidden", "b", "head"]).double())
    state_case("checkpoint.pt", mlp(3, 4, 2), checkpoint)
    state_case("views.pt", mlp(3, 4, 2), views, pickle_protocol=4)
    state_case("stream.pt", mlp(3, 4, 2), _use_new_zipfile_serialization=False)
    state_case("ends-in-sigmoid.pt", nn.Sequential(*mlp(3, 4, 1), nn.Sigmoid()))
    cases["ends-in-sigmoid.pt"]["activation"] = "tanh,sigmoid"
    torch.save(mlp(3, 2), FOLDER / "whole-module.pt")


def sklearn_cases():
    x = inputs(15, 3).reshape(-1, 3)
    small = {"hidden_layer_sizes": [4], "max_iter": 20, "random_state": 0}
    for name, model, y in [
        ("binary", MLPClassifier(**small), 1 * (x[:, 0] > 0)),
        ("classes", make_pipeline(StandardScaler(), MLPClassifier(**small)), np.array(list("abc"))[x.argmax(1)]),
        ("logistic", LogisticRegression(), x.argmax(1)),
        ("two-targets", make_pipeline(MinMaxScaler(), MLPRegressor(**small)), x[:, :2]),
    ]:
        model.fit(x, y)
        (FOLDER / f"{name}.onnx").write_bytes(to_onnx(model, x[:1]).SerializeToString())
        note(f"{name}.onnx", x[:4], getattr(model, "predict_proba", model.predict)(x[:4]))


class Residual(nn.Module):
    def __init__(self, *through, around=None):
        super().__init__()
        self.through, self.around = nn.Sequential(*through), around or nn.Identity()

    def forward(self, x):
        return self.around(x) + self.through(x)


def block_cases():
    """Skip connections, and the layers and activations that exporters spell in several ways."""
    inner = Residual(nn.SiLU(), nn.Conv2d(4, 4, 1))
    through = nn.Conv2d(2, 4, 3, 2, 1, groups=2), nn.PReLU(4), inner, nn.ReLU6()
    row = [Residual(*through, around=nn.Conv2d(2, 4, 1, 2)), nn.Hardswish(), nn.LayerNorm([2, 2]), nn.Flatten()]
    row.append(nn.Linear(16, 3))
    for module in (nn.GELU(), nn.GELU("tanh"), nn.SELU(), nn.Softplus(), nn.PReLU(), nn.LayerNorm(3, bias=False)):
        row += [module, nn.Linear(3, 3)]
    model = nn.Sequential(*row)
    for weight in model.parameters():
        nn.init.uniform_(weight, -1, 1)
    for dynamo, opset in [(False, 9), (False, 17), (True, 18)]:
        name = f"blocks-opset{opset}.onnx"
        export_case(name, model, 3 * inputs(2, 4, 3), dynamo=dynamo, opset_version=opset, external_data=False)
        exported = onnx.load(FOLDER / name)
        for node in exported.graph.node:
            del node.metadata_props[:]  # stack traces, with this computer's paths
        onnx.save(exported, FOLDER / name)

    def block(x):
        through = layers.DepthwiseConv2D(3, strides=2, padding="same", depth_multiplier=2, activation="hard_silu")(x)
        through = layers.Conv2D(3, 1, activation="relu6")(layers.PReLU(shared_axes=[1])(through))
        x = layers.Activation("gelu")(layers.Add()([layers.Conv2D(3, 1, strides=2)(x), through]))
        return x + layers.LayerNormalization(axis=[1, 2], center=False)(x)

    keras_case("blocks.keras", [4, 5, 2], [block, layers.Flatten(), layers.Dense(2, "selu")], functional=True)


if __name__ == "__main__":
    torch.manual_seed(0)
    keras_cases()
    torch_cases()
    sklearn_cases()
    block_cases()
    lines = [f"{json.dumps(name)}: {json.dumps(case)}" for name, case in cases.items()]
    (FOLDER / "cases.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
