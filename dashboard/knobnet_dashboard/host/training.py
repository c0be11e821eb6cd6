"""The workshop's tools that set all weights at once: the trainers, and snapshots."""

from datetime import datetime
from typing import Any, Literal

import streamlit as st

from knobnet_dashboard.host.console import Console, pick
from knobnet_shared import limits
from knobnet_shared.commands.rooms import ListSnapshots
from knobnet_shared.commands.workshop import Race, RestoreSnapshot, SaveSnapshot, Train
from knobnet_shared.views import Frame, History, RoomLayout

_METHODS = {"sgd": "Gradient descent", "adam": "Adam", "swap": "Swap wires at random"}
_SETTINGS = {  # each one's label, lowest and highest value, step, and the methods that use it
    "rate": ("Learning rate", 1e-6, 1000.0, 0.01, ("sgd", "adam")),
    "momentum": ("Momentum", 0.0, 0.999, 0.1, ("sgd",)),
    "batch": ("Batch size", 1, 1_000_000, 1, ("sgd", "adam")),
    "epochs": ("Epochs", 1, 1_000_000, 10, tuple(_METHODS)),
    "l1": ("L1", 0.0, 1000.0, 0.001, ("sgd", "adam")),
    "l2": ("L2", 0.0, 1000.0, 0.001, ("sgd", "adam")),
    "target": ("Stop at loss", 0.0, 1e6, 0.001, tuple(_METHODS)),
}


def train(console: Console, layout: RoomLayout) -> None:
    room, uplink, key = layout.room, console.site.uplink, f"train {layout.room} {layout.challenge}"

    def state() -> tuple[bool, str | None]:
        training = console.wait(uplink.peek(f"rooms/{room}/frame", Frame)).training
        return (training.playing, training.problem) if training else (False, None)

    def run(action: Literal["play", "pause", "step", "undo"]) -> None:
        given = {name: f"{key} {name}" for name in ("method", *_SETTINGS) if f"{key} {name}" in st.session_state}
        console.give(Train(room, action, {name: st.session_state[field] for name, field in given.items()}))

    playing, problem = console.follow(state)
    with st.container(horizontal=True, gap="xxsmall"):
        st.button("Pause" if playing else "Play", on_click=run, args=("pause" if playing else "play",), type="primary")
        st.button("One step", on_click=run, args=("step",))
        st.button("Undo", on_click=run, args=("undo",), help="Take back the last spell of training")
    if problem:
        st.text(problem)
    changed: dict[str, Any] = {"on_change": run, "args": ("play",)} if playing else {}
    method = pick(
        "Trainer", _METHODS, key=f"{key} method", index=list(_METHODS).index(layout.recipe["method"]), **changed
    )
    columns = st.columns(2, gap="xsmall")
    used = [(name, setting) for name, setting in _SETTINGS.items() if method in setting[-1]]
    for place, (name, (label, low, high, step, _)) in enumerate(used):
        value = layout.recipe.get(name)
        value, digits = None if value is None else type(step)(value), "%d" if isinstance(step, int) else "%g"
        columns[place % 2].number_input(label, low, high, value, step, digits, key=f"{key} {name}", **changed)
    racing = st.session_state["race"] = console.wait(uplink.peek(f"rooms/{room}/history", History)).rival is not None
    st.toggle(
        "Race gradient descent",
        key="race",
        on_change=console.do,
        args=(Race(room, not racing),),
        help="It starts where the room did, on a copy of the network, and is drawn on the same loss chart.",
    )


def snapshots(console: Console, layout: RoomLayout) -> None:
    room = layout.room
    with st.form("snapshot", clear_on_submit=True, border=False):
        st.text_input("Name these weights", key="snapshot name", max_chars=limits.NAME_LENGTH)
        st.form_submit_button(
            "Keep a snapshot",
            type="primary",
            on_click=lambda: console.do(SaveSnapshot(room, st.session_state["snapshot name"])),
        )
    for one in console.follow(lambda: console.ask(ListSnapshots(room))["snapshots"]):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            when = f"{datetime.fromtimestamp(one['at']):%d %b, %H:%M}"
            st.text(f"{one['name']}\n{one['challenge']}, loss {one['loss']:.4g}\n{when}", width="stretch")
            console.button("Restore", RestoreSnapshot(room, one["id"]), key=f"restore {one['id']}")
