"""A large network's weights at a byte each, which is enough for a heat map."""

from base64 import b64encode

import numpy as np

from knobnet_service.network import Network
from knobnet_shared.views import Tensors

_PIECE = 512  # characters


def quantized(network: Network, run: int, version: int) -> Tensors:
    tensors = [tensor for *_, tensor in network.tensors()]
    scales = [float(np.abs(tensor).max()) or 1.0 for tensor in tensors]
    parts = (
        np.rint(tensor / scale * 127).astype(np.int8).tobytes() for tensor, scale in zip(tensors, scales, strict=True)
    )
    text = b64encode(b"".join(parts)).decode()
    return Tensors(run, version, scales, [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)])
