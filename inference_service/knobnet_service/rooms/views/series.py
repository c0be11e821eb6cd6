"""Numbers over time, packed small. The browser's series.js unpacks them."""

from base64 import b64encode

import numpy as np

from knobnet_service.network import Array
from knobnet_shared.world_views import Series

_LARGEST = 1e30  # a browser keeps them in single precision


def packed(rows: Array, bits: int, samples: int | None = None) -> Series:
    """`rows` is [moment, channel]. With fewer `samples` than moments, it is read between them."""
    channels = np.nan_to_num(np.asarray(rows, np.float64).T).clip(-_LARGEST, _LARGEST)
    if samples is not None and (samples := max(samples, 2)) < len(rows):
        places, moments = np.linspace(0, len(rows) - 1, samples), np.arange(len(rows))
        channels = np.array([np.interp(places, moments, channel) for channel in channels])
    scales = np.array([float(f"{size:.5g}") for size in np.abs(channels).max(axis=1)])
    shares = (channels / np.where(scales > 0, scales, 1)[:, None]).clip(-1, 1)
    integers = np.rint(shares * (2 ** (bits - 1) - 1)).astype(f"<i{bits // 8}")
    return Series(scales.tolist(), bits, b64encode(integers.tobytes()).decode())
