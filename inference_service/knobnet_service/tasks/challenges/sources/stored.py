"""Arrays that Knobnet has read once and keeps in the challenges' folder, so that loading is quick."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knobnet_service.tasks.challenges.cases import Cases
from knobnet_service.tasks.challenges.spec import Data
from knobnet_shared.errors import KnobnetError

VERSION = 1


def pack(**arrays: Any) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, version=VERSION, **arrays)
    return buffer.getvalue()


def unpack(path: Path, *names: str) -> list[NDArray[Any]]:
    if not path.is_file():
        raise KnobnetError(f"its file {path.name} is missing")
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            if (version := int(archive["version"])) > VERSION:
                raise KnobnetError(
                    f"{path.name} is version {version}, but this Knobnet reads {VERSION}; update Knobnet"
                )
            return [archive[name] for name in names]
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError) as error:
        raise KnobnetError(f"{path.name} is damaged, or was not written by Knobnet") from error


def read(data: Data, folder: Path) -> Cases:
    inputs, targets = unpack(folder / str(data.file), "inputs", "targets")
    return Cases(inputs, targets, data.inputs, data.outputs, data.classes, data.tokens, data.image)
