"""The workshop's tools that shape a network: its layers, and which of its parameters may be turned."""

import itertools
import re

import streamlit as st

from knobnet_dashboard.host.console import Console, pick
from knobnet_shared.commands.rooms import FreezeParams
from knobnet_shared.commands.workshop import BuildNetwork
from knobnet_shared.messages import Param
from knobnet_shared.names import label
from knobnet_shared.views import HOST_BOARD, Frame, RoomLayout

ACTIVATIONS = ("relu", "leaky-relu", "relu-20", "tanh", "sigmoid", "sine", "step", "linear")
FEATURES = ("x", "y", "x^2", "y^2", "xy", "sin x", "sin y")
LOSSES = {"mse": "Mean squared error", "mae": "Mean absolute error", "cross-entropy": "Cross-entropy"}
UNITS_PROBLEM = "Give the hidden layers as whole numbers, such as 4, 2."
_MOST_LISTED = 300  # parameters; in a larger network they are picked with the cursor


def read_units(text: str) -> tuple[int, ...] | None:
    """Typed as 4, 2 or 4 2 or 4-2, that is two layers, and nothing at all is none. None if it is not such a list."""
    if not re.fullmatch(r"\s*(\d{1,6}([\s,;x×-]+\d{1,6})*)?[\s,]*", text):
        return None
    return tuple(map(int, re.findall(r"\d+", text)))


def build(console: Console, layout: RoomLayout) -> None:
    layers = layout.architecture["layers"]
    dense = [layer for layer in layers if layer["kind"] == "dense"] or [{"activation": "linear"}]
    features = next((layer["names"] for layer in layers if layer["kind"] == "features"), ["x", "y"])
    plane = layout.display == "plane"
    key = f"build {layout.room} {layout.run}"

    def submit() -> None:
        form = {
            name.removeprefix(key + " "): value
            for name, value in st.session_state.to_dict().items()
            if name.startswith(key + " ")
        }
        hidden = read_units(form["hidden"])
        if hidden is None:
            console.note(UNITS_PROBLEM, problem=True)
            return
        picked = tuple(form["features"]) if plane and list(form["features"]) != list(features) else None
        split = None if form["split"] is None else form["split"] / 100
        console.give(
            BuildNetwork(
                layout.room, hidden, form["activation"], form["output"], picked, form.get("noise"), split, form["loss"]
            )
        )

    def choose(title: str, name: str, options: dict[str, str], current: str) -> None:
        options = options | {current: options.get(current, current)}
        pick(title, options, key=f"{key} {name}", index=list(options).index(current))

    activations = dict(zip(ACTIVATIONS, ACTIVATIONS, strict=True))
    with st.form(key, border=False):
        units = ", ".join(str(layer["weight"][0]) for layer in dense[:-1])
        st.text_input("Units in each hidden layer", units, key=f"{key} hidden", placeholder="none, or such as 4, 2")
        left, right = st.columns(2, gap="xsmall")
        with left:
            choose("Activation", "activation", activations, dense[0]["activation"] if dense[:-1] else "relu")
        with right:
            choose("Output", "output", activations | {"softmax": "softmax"}, dense[-1]["activation"])
        if plane:
            st.multiselect("Input features", FEATURES, features, key=f"{key} features")
        left, right = st.columns(2, gap="xsmall")
        if plane:
            right.number_input("Noise", 0.0, 1.0, None, 0.05, key=f"{key} noise", placeholder="as it is")
        left.number_input("% for testing", 0, 90, None, 10, key=f"{key} split", placeholder="as it is")
        choose("Loss", "loss", LOSSES, layout.loss_name)
        st.form_submit_button("Build it", on_click=submit, type="primary")


def freeze(console: Console, layout: RoomLayout) -> None:
    def frame() -> Frame:
        return console.wait(console.site.uplink.peek(f"rooms/{layout.room}/frame", Frame))

    def apply(extra: list[Param]) -> None:
        params = dict.fromkeys([*st.session_state["frozen params"], *extra])
        console.give(FreezeParams(layout.room, tuple(params), tuple(st.session_state["frozen layers"])))

    now = frame()
    st.session_state["frozen params"], st.session_state["frozen layers"] = now.frozen, now.frozen_layers
    layers = {tensor.layer: f"Layer {tensor.layer + 1} ({tensor.type})" for tensor in layout.tensors}
    params = now.frozen if layout.size > _MOST_LISTED else _every_param(layout)
    st.caption("No knob and no trainer moves what is frozen.")
    st.multiselect(
        "Frozen layers", layers, format_func=layers.__getitem__, key="frozen layers", on_change=apply, args=([],)
    )
    st.multiselect("Frozen parameters", params, format_func=label, key="frozen params", on_change=apply, args=([],))
    st.button(
        "Freeze the one under my cursor",
        on_click=lambda: apply([member.cursor for member in frame().members if member.id == HOST_BOARD]),
    )
    console.button("Thaw all", FreezeParams(layout.room), disabled=not (now.frozen or now.frozen_layers))


def _every_param(layout: RoomLayout) -> list[Param]:
    return [
        Param(tensor.layer, tensor.kind, index)
        for tensor in layout.tensors
        for index in itertools.product(*map(range, tensor.shape))
    ]
