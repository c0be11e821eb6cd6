"""Adds to fixtures/ what Keras 2 saves. Run it by hand under each of Keras 2.13, 2.14 and 2.15, with TensorFlow."""

import json
from pathlib import Path

import keras
import numpy as np
from keras import layers

FOLDER = Path(__file__).parent / "fixtures"
CASES = FOLDER / "cases-keras2.json"
VERSION = keras.__version__.rpartition(".")[0]
rng = np.random.default_rng(0)
cases = json.loads(CASES.read_text()) if CASES.exists() else {}


def case(name, model, activation=None):
    name = f"keras{VERSION}-{name}"
    for weight in model.weights:
        weight.assign(rng.uniform(0.5 if "variance" in weight.name else -1, 1, weight.shape))
    (model.save_weights if activation else model.save)(FOLDER / name)
    x = rng.integers(-8, 9, (2, *model.input_shape[1:])).astype(np.float32) / 4
    cases[name] = {"activation": activation, "inputs": x.reshape(2, -1).tolist(), "outputs": model(x).numpy().tolist()}


def nested():
    image = keras.Input((4, 3, 2))
    through = layers.ReLU(6.0)(layers.BatchNormalization()(layers.DepthwiseConv2D(3, padding="same")(image)))
    body = keras.Model(image, layers.PReLU(shared_axes=[1, 2])(layers.Add()([image, through])))
    head = keras.Sequential([layers.Dense(3, "swish"), layers.LayerNormalization(), layers.Dense(3, "gelu")])
    return keras.Sequential([body, layers.Flatten(), head, layers.Dense(3), layers.Dense(2)])


def plus():
    row = keras.Input((3,))
    return keras.Model(row, row + layers.Dense(3, "tanh")(row))


def plain():
    return keras.Sequential([keras.Input((3,)), layers.Dense(3, "tanh"), layers.Dropout(0.5), layers.Dense(2)])


if __name__ == "__main__":
    case("nested.keras", nested())
    if VERSION == "2.13":
        case("plus.h5", plus())
        case("plain.weights.h5", plain(), "tanh")
    lines = [f"{json.dumps(name)}: {json.dumps(each)}" for name, each in sorted(cases.items())]
    CASES.write_text("{\n" + ",\n".join(lines) + "\n}\n")
