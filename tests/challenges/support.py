"""Files for the tests of challenges, made on the spot."""

import gzip
import io
import struct

import numpy as np
import openpyxl
import pytest

from knobnet_service.network import Scorer
from knobnet_service.tasks.array_file import content_hash
from knobnet_service.tasks.challenges.library import BUILT_IN
from knobnet_shared.errors import KnobnetError

XOR = (BUILT_IN / "xor.toml").read_text("utf-8")


def refusal(action, *arguments, **options):
    with pytest.raises(KnobnetError) as caught:
        action(*arguments, **options)
    return str(caught.value)


def is_solved(challenge, network):
    return challenge.solved(Scorer(network, challenge.train, challenge.loss))


def trained(challenge):
    network = challenge.start()
    challenge.trainer(network, challenge.recipe).run()
    return network


def csv_file(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]).encode()


def workbook(*sheets, active=0):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.active = active
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def idx_file(array):
    return bytes([0, 0, 8, array.ndim]) + struct.pack(f">{array.ndim}I", *array.shape) + array.astype("u1").tobytes()


def mnist_files(train=400, test=100):
    """Four files like MNIST's. An image is noise, with a bright band whose height gives the label."""
    files, rng = {}, np.random.default_rng(0)
    for part, count in (("train", train), ("t10k", test)):
        labels = np.arange(count) % 10
        images = rng.integers(0, 60, (count, 28, 28))
        images[np.arange(count), 4 + 2 * labels] = 255
        files[f"{part}-images-idx3-ubyte.gz"] = gzip.compress(idx_file(images), 1)
        files[f"{part}-labels-idx1-ubyte.gz"] = gzip.compress(idx_file(labels))
    return files


def write_folder(folder, files):
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def facts(challenge):
    """All that a player can notice of a challenge, but its name and title."""
    network = challenge.start(3)
    words = ("goal", "rule", "par", "loss", "recipe", "display", "input_names", "output_names", "classes", "tokens")
    parts = (challenge.train, challenge.test, challenge.hidden)
    return {
        **{word: getattr(challenge, word) for word in words},
        "sets": [part and content_hash({"inputs": part.inputs, "targets": part.targets}) for part in parts],
        "start": (network.architecture(), network.vector().tolist(), challenge.start().vector().tolist()),
        "grid": challenge.grid(network, 0, "weight"),
    }
