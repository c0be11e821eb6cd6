"""Sample files, and ways to make more."""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper

from knobnet_service.tasks.formats import decode
from knobnet_shared.errors import KnobnetError

FIXTURES = Path(__file__).parent / "fixtures"
SAMPLES = Path(__file__).parent / "samples"
CASES = {name: case for path in sorted(FIXTURES.glob("*.json")) for name, case in json.loads(path.read_text()).items()}


def refusal(content, filename, activation=None):
    with pytest.raises(KnobnetError) as caught:
        decode(content, filename, activation)
    return str(caught.value)


def run_onnx(content, rows):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(content, options)
    (source,) = session.get_inputs()
    (result,) = session.run(None, {source.name: np.float32(rows).reshape(-1, *source.shape[1:])})
    return result.reshape(len(rows), -1)


def onnx_model(body, shape, opset=17, **weights):
    """`body` is ONNX's own text form, leading from x to y. A weight given as a shape gets seeded values."""
    sizes = ",".join(map(str, ["batch", *shape]))
    model = onnx.parser.parse_model(f"<ir_version: 8> g (float[{sizes}] x) => (float[] y) {{ {body} }}")
    model.opset_import.append(helper.make_opsetid("", opset))
    rng = np.random.default_rng(0)
    for name, value in weights.items():
        array = np.float32(rng.uniform(0.1, 1, value)) if isinstance(value, tuple) else np.asarray(value)
        model.graph.initializer.append(numpy_helper.from_array(array, name))
    return model
