"""A large network's weights at a byte each, which is enough for a heat map."""

from base64 import b64encode

import numpy as np

from knobnet_service.network import Network
from knobnet_shared.views import Tensors


def quantized(network: Network, run: int, version: int) -> Tensors:
    tensors = [tensor for *_, tensor in network.tensors()]
    scales = [float(np.abs(tensor).max()) or 1.0 for tensor in tensors]
    parts = (
        np.rint(tensor / scale * 127).astype(np.int8).tobytes() for tensor, scale in zip(tensors, scales, strict=True)
    )
    return Tensors(run, version, scales, b64encode(b"".join(parts)).decode())
