"""Graphs written by hand, with onnxruntime as the judge."""

import numpy as np
import onnx
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from knobnet_service.tasks.formats import decode, load
from knobnet_shared.errors import KnobnetError
from tests.formats.support import onnx_model, refusal, run_onnx

SPELT_NORM = """m = ReduceMean<axes=[{}]>(x) d = Sub(x, m) s = Mul(d, d) v = ReduceMean<axes=[{}]>(s)
w1 = Add(v, e) r = Sqrt(w1) y = Div(d, r)"""
NESTED = " ".join(f"a{n + 1} = Add(a{n}, x)" for n in range(5))


def assert_same(model):
    content = model.SerializeToString()
    network = decode(content, "model.onnx")
    rows = np.random.default_rng(1).normal(size=(3, network.input_size))
    np.testing.assert_allclose(network.predict(rows), run_onnx(content, rows), atol=1e-4)


@pytest.mark.parametrize(
    "model",
    [
        onnx_model("y = Gemm<alpha=2.0, beta=0.5>(x, w, b)", [3], w=(3, 2), b=(1,)),
        onnx_model("a = Gemm(x, w, b)\n y = Add(b, a)", [3], w=(3, 2), b=(2,)),
        onnx_model("a = MatMul(x, w)\n y = Add(a, b)", [4, 3], w=(3, 2), b=(4, 1)),
        onnx_model("a = MatMul(x, w)\n r = Relu(a)\n y = Add(r, b)", [3], w=(3, 2), b=(2,)),
        onnx_model("a = Sub(b, x)\n c = Div(a, b)\n t = Tanh(c)\n s = Sin(t)\n y = Neg(s)", [3], b=(3,)),
        onnx_model("y = Softmax<axis=1>(x)", [2, 3, 4], opset=11),
        onnx_model("y = Softmax<axis=1>(x)", [2, 3, 4], opset=13),
        onnx_model("t = Transpose<perm=[0,3,1,2]>(x)\n y = Mul(t, b)", [2, 3, 4], b=(4, 1, 3)),
        onnx_model("y = ReduceMean<axes=[1,3], keepdims=0>(x)", [2, 3, 4]),
        onnx_model("a = Conv(x, w)\n y = Add(a, b)", [1, 3, 3], w=(2, 1, 2, 2), b=(2,)),
        onnx_model('y = Conv<auto_pad="SAME_LOWER", strides=[2,1]>(x, w)', [1, 5, 4], w=(2, 1, 2, 2)),
        onnx_model("y = Conv<group=2, dilations=[2], pads=[1,0]>(x, w)", [4, 6], w=(2, 2, 2)),
        onnx_model("a = Relu(x)\n y = Add(a, x)", [3]),
        onnx_model("y = Add(x, x)", [3]),
        onnx_model(
            "a = MatMul(x, w)\n b = Add(a, x)\n c = Tanh(x)\n d = Sum(c, b)\n y = Add(d, e)", [3], w=(3, 3), e=(3,)
        ),
        onnx_model("t = Transpose<perm=[0,3,1,2]>(x)\n a = MatMul(t, w)\n y = Add(t, a)", [2, 3, 4], w=(3, 3)),
        onnx_model("t = Transpose<perm=[0,3,1,2]>(x)\n y = Add(t, x)", [2, 2, 2]),
        onnx_model("t = Transpose<perm=[0,3,1,2]>(x)\n y = PRelu(t, w)", [2, 3, 4], w=(4, 1, 3)),
        onnx_model("y = Conv<group=2, dilations=[2], pads=[1,0]>(x, w)", [2, 6], w=(6, 1, 2)),
        onnx_model("y = LayerNormalization<axis=2, epsilon=0.5>(x, w, b)", [2, 3, 4], w=(3, 4), b=(3, 4)),
        onnx_model(SPELT_NORM.format(1, 1), [4, 2, 3], e=np.float32(0.1)),
        onnx_model("unused = Erf(x)\n y = Relu(x)", [3]),
    ],
    ids=lambda model: "-".join(node.op_type for node in model.graph.node),
)
def test_operators_and_their_options(model):
    assert_same(model)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.sampled_from(["MaxPool", "AveragePool"]), st.booleans(), st.booleans(), st.data())
def test_pools_of_every_geometry(operator, ceil, counted, data):
    size, strides = (data.draw(st.lists(st.integers(1, 4), min_size=2, max_size=2)) for _ in range(2))
    pads = [data.draw(st.integers(0, n - 1)) for n in size * 2]
    options = f"kernel_shape={size}, strides={strides}, pads={pads}, ceil_mode={int(ceil)}"
    if operator == "AveragePool":
        assume(not (ceil and counted and any(pads)))
        options += f", count_include_pad={int(counted)}"
    assert_same(onnx_model(f"y = {operator}<{options}>(x)", [2, 7, 6], opset=22))


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("y = Erf(x)", "operator Erf"),
        ("y = com.example.Relu(x)", "com.example"),
        ("y = Relu<cap=6>(x)", "cap=6"),
        ("y = Gemm<transA=1>(x, w)", "transA=1"),
        ("a = Relu(x)\n y = Concat<axis=1>(a, x)", "Concat: it joins two branches"),
        ("a = Relu(x)\n y = Sub(a, x)", "two branches"),
        ("a = Sin(x)\n b = Add(a, x)\n c = Sin(a)\n y = Add(b, c)", "branches cross"),
        ("a = ReduceMean<axes=[1]>(x)\n y = Add(a, x)", "different shapes"),
        ("a = Sin(x)\n y = Sum(a, x, x)", "more than two"),
        (f"a0 = Sin(x) {NESTED} y = Sin(a5)", "at most 4 deep"),
        (SPELT_NORM.format(1, 2), "two branches"),
        ("a = Identity(b)\n b = Identity(a)\n y = Add(x, b)", "damaged"),
        ("y = Mul(x, x)", "two branches"),
        ("y = Softmax<axis=0>(x)", "across the cases"),
        ("y = ReduceMean(x)", "across the cases"),
        ("y = MatMul(w, x)", "first input"),
        ("y = Div(w, x)", "dividing"),
        ("a = Cast<to=7>(x)\n y = Cast<to=1>(a)", "whole numbers"),
        ("a = Cast<to=10>(x)\n y = Cast<to=1>(a)", "float16"),
        ("y = MaxPool<kernel_shape=[2], dilations=[2]>(x)", "dilations"),
        ("a = Pad(x, zeros)\n y = MaxPool<kernel_shape=[2]>(a)", "before a convolution"),
        ('y = Pad<mode="reflect">(x, zeros)', "mode=reflect"),
        ("big = ConstantOfShape(huge)\n y = Add(x, big)", "limit"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_by_name(body, named):
    model = onnx_model(body, [3, 3], w=(3, 3), e=0.1, zeros=[0, 0, 1, 0, 0, 1], huge=[10**6, 10**6])
    assert named in refusal(model.SerializeToString(), "model.onnx")


def test_a_tensor_used_again_and_again_counts_each_time():
    body = "\n".join(f"x{n + 1} = MatMul(x{n or ''}, w)" for n in range(200)) + "\n y = Relu(x200)"
    assert "past the limit" in refusal(onnx_model(body, [600], w=(600, 600)).SerializeToString(), "model.onnx")


def test_an_input_of_free_size_is_refused():
    assert "no fixed size" in refusal(onnx_model("y = Relu(x)", ["length"]).SerializeToString(), "model.onnx")


def with_external_weights(folder, location):
    model = onnx_model("y = MatMul(x, w)", [2], w=(2, 1))
    onnx.external_data_helper.set_external_data(model.graph.initializer[0], location)
    model.graph.initializer[0].ClearField("raw_data")
    folder.mkdir()
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    return folder / "model.onnx"


@pytest.mark.parametrize("location", ["../private", "{outside}", "link", "up/private", "C:\\private"])
def test_weights_outside_the_models_folder_are_not_read(tmp_path, location):
    outside = tmp_path / "private"
    np.float32([1, 2]).tofile(outside)
    model = with_external_weights(tmp_path / "model", location.format(outside=outside))
    (model.parent / "link").symlink_to(outside)
    (model.parent / "up").symlink_to(tmp_path)
    with pytest.raises(KnobnetError, match="outside the model's folder"):
        load(model)


def test_weights_beside_the_model_must_be_there_and_whole(tmp_path):
    model = with_external_weights(tmp_path / "model", "weights")
    with pytest.raises(KnobnetError, match="'weights', which must lie beside it"):
        load(model)
    np.float32([1]).tofile(model.parent / "weights")
    with pytest.raises(KnobnetError, match="weights is cut short"):
        load(model)
    np.float32([1, 2]).tofile(model.parent / "weights")
    assert load(model).predict([[3, 4]]) == 11
    assert "second file" in refusal(model.read_bytes(), "model.onnx")
