"""Photos, and networks that take them."""

import io
import zipfile

import numpy as np
from PIL import Image

from knobnet_service.network import AvgPool2D, Conv2D, Dense, DepthwiseConv2D, Flatten, Network, Skip, Transpose
from knobnet_service.tasks import formats
from tests.formats.support import SAMPLES

COLOURS = ["Red", "Green", "Blue", "Night", "Noon"]


def photo(colour, size=(640, 480), form="JPEG"):
    content = io.BytesIO()
    Image.new("RGB", size, colour).save(content, form)
    return content.getvalue()


def colour_reader(side=224):
    """A model file that takes pictures as Teachable Machine's do, and names the strongest of red, green and blue."""
    first = np.zeros((16, 3, 3, 3))
    first[:3] = np.eye(3)[:, :, None, None] / 9
    layers = [
        Transpose((2, 0, 1)),
        Conv2D(first, np.zeros(16), stride=4, padding=1, activation="relu6"),
        Skip([DepthwiseConv2D(np.full((16, 1, 3, 3), 0.1), padding=1)]),
        AvgPool2D(side // 4),
        Flatten(),
        Dense(3 * np.eye(5, 16), np.zeros(5), "softmax"),
    ]
    network = Network((side, side, 3), layers)
    network.classes, network.pixels = COLOURS, (-1, 1)
    return formats.encode(network, ".safetensors")


def teachable_machine():
    """The zip of a small one."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.write(SAMPLES / "models" / "keras2-mobile" / "keras_model.h5", "keras_model.h5")
        archive.writestr("labels.txt", "0 Cat\n1 Hot dog\n2 Bear\n")
    return content.getvalue()
