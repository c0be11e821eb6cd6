"""What a Teachable Machine image model's file leaves out: its classes' names, and the range of its pixels."""

import re
from pathlib import PurePosixPath
from typing import Any

from knobnet_service.network import Network
from knobnet_service.network.arrays import require
from knobnet_service.tasks.formats.containers import Archive, ModelFile, read_file

MODEL, LABELS = "keras_model.h5", "labels.txt"
PIXELS = (-1.0, 1.0)
MOST_LABEL_BYTES = 2**20

_CURE = "Of zip files, Knobnet reads Teachable Machine's. Export the model there as Tensorflow, and then Keras."


def unpack(archive: Archive) -> tuple[bytes, bytes | None]:
    """The model and its labels, from the zip as it was downloaded, or zipped again with its folder."""
    models = [name for name in archive.names if PurePosixPath(name).name == MODEL]
    require(len(models) == 1, f"it holds {'more than one' if models else 'no'} {MODEL}. {_CURE}")
    labels = models[0].removesuffix(MODEL) + LABELS
    return archive.read(models[0]), archive.read(labels) if labels in archive.names else None


def labels_beside(file: ModelFile) -> bytes | None:
    if LABELS in file.companions:
        return file.companions[LABELS]
    return read_file(file.folder / LABELS) if file.folder and (file.folder / LABELS).is_file() else None


def made(model: dict[str, Any], network: Network) -> bool:
    """Whether the model has its form: a pooled MobileNet that takes colour pixels as they are, then a dense head."""
    outline = [(part["class_name"], [layer["class_name"] for layer in _held(part)]) for part in _held(model)]
    head = ("Sequential", ["Dense", "Dense"])
    bodies = [("Sequential", [inner, "GlobalAveragePooling2D"]) for inner in ("Functional", "Model")]
    takes_pixels = network.input_shape[2:] == (3,) and all(layer.kind != "scale" for layer in network.layers[:2])
    return takes_pixels and outline in [[body, head] for body in bodies]


def class_names(labels: bytes, classes: int) -> list[str]:
    """From lines such as "0 Cat"."""
    require(len(labels) <= MOST_LABEL_BYTES, f"its {LABELS} is past the limit of {MOST_LABEL_BYTES // 2**20} MB.")
    lines = [line.strip() for line in labels.decode("utf-8-sig", errors="replace").split("\n") if line.strip()]
    require(len(lines) == classes, f"it has {classes} classes, but the {LABELS} with it names {len(lines)}.")
    numbered = [re.fullmatch(r"(\d{1,9})\s+(.+)", line) for line in lines]
    names = {int(match[1]): match[2] for match in numbered if match}
    return [names[number] for number in range(classes)] if set(names) == set(range(classes)) else lines


def _held(model: dict[str, Any]) -> list[dict[str, Any]]:
    return [layer for layer in model["config"].get("layers", ()) if layer["class_name"] != "InputLayer"]
