"""Damages a model file in a seeded way, and reads it."""

import io
import zipfile
from pathlib import Path

import numpy as np

from knobnet_service.tasks.formats import decode
from tests.support.fuzzing import damage


def damage_inside(content, rng):
    """A zip's checksums would otherwise stop nearly everything at the door."""
    repacked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(repacked, "w") as target:
        for name in source.namelist():
            target.writestr(name, damage(source.read(name), rng) if name.endswith(".pkl") else source.read(name))
    return repacked.getvalue()


def model_file(rng, path, activation=None):
    content = Path(path).read_bytes()
    damaged = (damage_inside if rng.random() < 0.75 and content.startswith(b"PK") else damage)(content, rng)
    network = decode(damaged, Path(path).name, activation)
    assert np.isfinite(network.predict(np.zeros((1, network.input_size)))).all()
