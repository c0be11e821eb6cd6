"""IDX, the file format of MNIST: a type, the sizes, and then one byte for each value."""

import gzip
import io
import struct
import zlib
from math import prod

import numpy as np
from numpy.typing import NDArray

from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError

GZIP = b"\x1f\x8b"
BYTES = b"\0\0\x08"  # how a file of unsigned bytes begins


def parse(content: bytes, axes: int) -> NDArray[np.uint8]:
    """The file may be gzipped. No more of it is unpacked than its header announces."""
    file = gzip.GzipFile(fileobj=io.BytesIO(content)) if content.startswith(GZIP) else io.BytesIO(content)
    try:
        if file.read(4) != BYTES + bytes([axes]):
            raise KnobnetError(f"this is not an IDX file of {'labels' if axes == 1 else 'images'}")
        shape = struct.unpack(f">{axes}I", file.read(4 * axes))
        if not 0 < prod(shape) <= limits.FILE_BYTES:
            raise KnobnetError(f"it announces {prod(shape):,} values, but 1 to {limits.FILE_BYTES:,} are allowed")
        values = file.read(prod(shape))
        if len(values) < prod(shape) or file.read(1):
            raise KnobnetError(f"it does not hold the {prod(shape):,} values that it announces")
    except (OSError, EOFError, zlib.error, struct.error) as error:
        raise KnobnetError("it is damaged or cut short") from error
    return np.frombuffer(values, np.uint8).reshape(shape)
