"""The workshop: the host's tools for a room's network, beside the live room."""

import streamlit as st

from knobnet_dashboard.host import building, files, training
from knobnet_dashboard.host.console import Console
from knobnet_dashboard.host.room import current_room, room_picker
from knobnet_shared.views import RoomLayout

_TOOLS = {
    "Build": building.build,
    "Freeze": building.freeze,
    "Train": training.train,
    "Snapshots": training.snapshots,
    "Files": files.show,
}


def show(console: Console) -> None:
    room = current_room(console)
    bench, live = st.columns([3, 13])  # on a small projector, the room is just wide enough to fit on one screen
    with live:
        console.live_view("room", room=room.id, workshop=True)
    with bench:
        room_picker(console, room)
        tool = st.pills("Tool", list(_TOOLS), default="Build", required=True, label_visibility="collapsed", wrap=True)
        layout = console.wait(console.site.uplink.peek(f"rooms/{room.id}/layout", RoomLayout))
        _TOOLS[tool](console, layout)
