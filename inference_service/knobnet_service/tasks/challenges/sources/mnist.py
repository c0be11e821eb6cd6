"""MNIST, which is too big to ship: it is downloaded once, or read from a folder."""

import hashlib
import re
import urllib.request
from collections.abc import Callable, Mapping
from http.client import HTTPException
from math import prod
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from knobnet_service.tasks import array_file
from knobnet_service.tasks.challenges.cases import Cases, one_hot
from knobnet_service.tasks.challenges.sources import idx
from knobnet_service.tasks.challenges.sources.digits import DIGITS
from knobnet_service.tasks.challenges.spec import Data
from knobnet_service.tasks.challenges.spec_file import blame
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError

STORE = "mnist.npz"
ADDRESS = "https://ossci-datasets.s3.amazonaws.com/mnist/"
CHECKSUMS = {  # MD5
    "train-images-idx3-ubyte.gz": "f68b3c2dcbeaaa9fbdd348bbdeb94873",
    "train-labels-idx1-ubyte.gz": "d53e105ee54ea40749a09fcbcd1e9432",
    "t10k-images-idx3-ubyte.gz": "9fb629c4189551a2d022fa330f9573f3",
    "t10k-labels-idx1-ubyte.gz": "ec29112dd5afa0611ce80d1b7f02629c",
}
SHAPE = (28, 28)
PATIENCE = 30  # seconds of silence from the server

Progress = Callable[[str, int, int | None], None]  # a file's name, its bytes so far, and its size if known
Bytes = NDArray[np.uint8]


def read(data: Data, folder: Path) -> Cases:
    if not (folder / STORE).exists():
        raise KnobnetError("MNIST is not on this computer yet. It must be fetched once.", "no mnist")
    stored = array_file.read(folder / STORE, "images", "labels", "training")
    pixels, targets = stored["images"].reshape(-1, prod(SHAPE)), one_hot(stored["labels"], len(DIGITS))
    tested = len(pixels) - int(stored["training"][0])
    return Cases(pixels, targets, classes=DIGITS, image=SHAPE, tested=tested, divisor=255)


def download(address: str, progress: Progress | None) -> bytes:
    """What to store, from a server that has the four official files."""
    files = {}
    for name, checksum in CHECKSUMS.items():
        files[name] = _get(address, name, progress)
        if hashlib.md5(files[name], usedforsecurity=False).hexdigest() != checksum:
            raise KnobnetError(f"{name} arrived with the wrong checksum, and nothing was kept. Try again.")
    return _pack(files)


def collect(folder: Path) -> bytes:
    """What to store, from a folder with the training pair of IDX files, the test pair, or both."""
    files = {}
    for path in sorted(folder.iterdir()):
        if re.fullmatch(r"(train|t10k)-(images|labels)[-.]idx\d-ubyte(\.gz)?", path.name.lower()) and path.is_file():
            with path.open("rb") as file:
                files[path.name] = file.read(limits.FILE_BYTES + 100)
    if not files:
        raise KnobnetError(f"{folder} has none of {', '.join(CHECKSUMS)}")
    return _pack(files)


def _get(address: str, name: str, progress: Progress | None) -> bytes:
    if not address.startswith(("http://", "https://")):
        raise KnobnetError(f"{address} is not a web address; it must start with https:// or http://")
    content = bytearray()
    try:
        with urllib.request.urlopen(f"{address.rstrip('/')}/{name}", timeout=PATIENCE) as response:
            size = response.length
            while len(content) <= limits.FILE_BYTES and (chunk := response.read(2**16)):
                content += chunk
                if progress:
                    progress(name, len(content), size)
    except (OSError, HTTPException, ValueError) as error:
        raise KnobnetError(
            f"Could not download {name} from {address} ({getattr(error, 'reason', error)}). Without internet, "
            "copy the files to this computer and use: knobnet challenge fetch mnist --from FOLDER"
        ) from error
    return bytes(content)


def _pack(files: Mapping[str, bytes]) -> bytes:
    parts = [part for part in ("train", "t10k") if any(name.lower().startswith(part) for name in files)]
    images = [_array(files, f"{part}-images", 3) for part in parts]
    labels = [_array(files, f"{part}-labels", 1) for part in parts]
    for part, pictures, digits in zip(parts, images, labels, strict=True):
        if pictures.shape != (len(digits), *SHAPE) or digits.max() >= len(DIGITS):
            raise KnobnetError(f"The {part} files must hold images of 28×28 pixels, and a label from 0 to 9 for each.")
    return array_file.pack(images=np.concatenate(images), labels=np.concatenate(labels), training=[len(labels[0])])


def _array(files: Mapping[str, bytes], prefix: str, axes: int) -> Bytes:
    for name, content in files.items():
        if name.lower().startswith(prefix):
            with blame(name):
                return idx.parse(content, axes)
    raise KnobnetError(f"{prefix}-idx{axes}-ubyte.gz is missing; images and labels come in pairs.")
