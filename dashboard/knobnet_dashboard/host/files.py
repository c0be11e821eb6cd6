"""The workshop's way in and out: data and models up, the network down."""

from pathlib import PurePath

import streamlit as st

from knobnet_dashboard.host.building import ACTIVATIONS, UNITS_PROBLEM, read_units
from knobnet_dashboard.host.console import Console, pick
from knobnet_shared.commands.rooms import SwitchChallenge
from knobnet_shared.commands.workshop import AddChallenge, ImportModel
from knobnet_shared.names import new_id
from knobnet_shared.views import RoomLayout

FORMATS = {
    "safetensors": "safetensors",
    "onnx": "ONNX",
    "py": "A numpy script",
    "dbl": ".dbl (the ReLU lab)",
}


def show(console: Console, layout: RoomLayout) -> None:
    with st.expander("Download the network", expanded=True):
        extension = pick("Format", FORMATS)
        console.link_button("Download", f"networks/{layout.room}.{extension}")
    with st.expander("Upload data"), st.form("data", border=False):
        st.file_uploader("A CSV, Excel or challenge (TOML) file", key="data file")
        st.text_input("Columns to predict", key="data targets", help="Names or numbers, with commas between")
        st.text_input("Units in each hidden layer", key="data hidden", placeholder="chosen for you")
        st.text_input("Name of the challenge", key="data name", placeholder="the file's name")
        st.form_submit_button("Make it the challenge", on_click=_add_data, args=(console, layout.room), type="primary")
    with st.expander("Upload a model"), st.form("model", border=False):
        st.file_uploader("ONNX, Keras, PyTorch, safetensors or .dbl", key="model file")
        st.selectbox("Activation, if the file has only weights", ACTIVATIONS, None, key="model activation")
        st.form_submit_button("Load it", on_click=_add_model, args=(console, layout.room), type="primary")


def _add_data(console: Console, room: str) -> None:
    state = st.session_state
    file, hidden = state["data file"], read_units(state["data hidden"])
    if file is None or hidden is None:
        console.note("Choose a file first." if file is None else UNITS_PROBLEM, problem=True)
        return
    taken = {challenge.name for challenge in console.directory.challenges}
    name = new_id(state["data name"] or PurePath(file.name).stem, taken, "data")
    targets = tuple(filter(None, map(str.strip, state["data targets"].split(","))))
    if added := console.give(AddChallenge(name, file.name, targets, hidden or None), file.getvalue()):
        done = f"Read {added['rows']} rows: {', '.join(added['targets'])} from {len(added['inputs'])} inputs."
        console.give(SwitchChallenge(room, added["challenge"]), done=done)


def _add_model(console: Console, room: str) -> None:
    if file := st.session_state["model file"]:
        command = ImportModel(room, file.name, st.session_state["model activation"])
        console.give(command, file.getvalue(), f"Loaded {file.name}.")
    else:
        console.note("Choose a file first.", problem=True)
