"""The class: letting people in, sorting them into rooms, watching all rooms, and sending everyone somewhere."""

import segno
import streamlit as st

from knobnet_dashboard.host.console import Console, pick
from knobnet_dashboard.host.room import HINTS, current_room, enter_room, new_room_form
from knobnet_dashboard.join import join_key
from knobnet_shared.commands.classroom import NewClass, SendClass, SetClass
from knobnet_shared.commands.rooms import SetHints
from knobnet_shared.views import MAIN_ROOM, Joining

_JOINING: dict[Joining, str] = {
    "together": "all go to the main room",
    "pick": "pick a team",
    "deal": "are dealt into the teams",
    "alone": "each get a room",
}
_GROUPINGS = {
    "keep": "In the rooms as they are",
    "teams": "In new teams",
    "alone": "Each alone",
    "together": "All together",
}
_VIEWS = ("Join screen", "People", "All rooms")


def show(console: Console) -> None:
    locked = console.follow(lambda: console.directory.locked)
    with st.container(horizontal=True, vertical_alignment="center"):
        view = st.segmented_control("View", _VIEWS, default=_VIEWS[0], required=True, label_visibility="collapsed")
        st.space("stretch")
        st.session_state["locked"] = locked
        st.toggle(
            "Lock", key="locked", on_change=console.do, args=(SetClass(locked=not locked),), help="Let nobody new in"
        )
        with st.popover("Joining"):
            _joining(console)
        with st.popover("New room"):
            new_room_form(console, enter=False)
        with st.popover("New class", key="new class open", on_change="rerun"):
            _new_class(console)
        with st.popover("Send the class", type="primary", key="send open", on_change="rerun"):
            _send_class(console)
    if view == "Join screen":
        console.live_view("welcome", invitation=invitation(console))
    elif view == "People":
        console.live_view("roster")
    elif opened := console.live_view("overview"):
        _open(console, opened)


def show_lessons(console: Console) -> None:
    if opened := console.live_view("lessons", room=current_room(console).id):
        _open(console, opened)


def _open(console: Console, room: str) -> None:
    enter_room(console, room)
    st.session_state["open room"] = True
    st.rerun()


def invitation(console: Console) -> dict[str, object]:
    """What the projector shows to let people in."""
    site = console.site
    address, code, key, locked = console.follow(
        lambda: (site.address(), console.directory.code, join_key(console.directory), console.directory.locked)
    )
    qr = qr_code(f"{address}/j/{code}?k={key}")
    return {"address": address, "code": code, "qr": qr, "locked": locked, "local": site.local_only}


def qr_code(url: str) -> str:
    return segno.make_qr(url).svg_data_uri(scale=8, border=2, light="white")


def _joining(console: Console) -> None:
    site = console.site
    joining = console.follow(lambda: console.directory.joining)
    console.setting("Newcomers", _JOINING, joining, lambda picked: console.give(SetClass(joining=picked)), width=340)
    addresses = {url: f"{url} ({adapter})" for url, adapter in console.follow(site.addresses).items()}
    console.setting("Address in the QR code", addresses, site.address(), lambda url: setattr(site, "picked", url))
    console.button("New join code", SetClass(new_code=True))


def _send_class(console: Console) -> None:
    def send() -> None:
        state = st.session_state
        command = SendClass(state["send challenge"], state["send grouping"], state["send size"])
        if console.give(command) is not None:
            console.give(SetHints(state["send hints"]), done="The class is on its way. Follow it under All rooms.")
            state["send open"] = False

    main, challenges = console.directory.rooms[MAIN_ROOM], console.challenges()
    with st.form("send", border=False, width=320):
        first = list(challenges).index(main.challenge) if main.challenge in challenges else 0
        pick("To the challenge", challenges, key="send challenge", index=first)
        pick("Working", _GROUPINGS, key="send grouping")
        st.number_input("Size of new teams", 2, 12, 4, key="send size")
        pick("With", HINTS, key="send hints", index=list(HINTS).index(main.hints))
        st.form_submit_button("Send", on_click=send, type="primary")


def _new_class(console: Console) -> None:
    def start() -> None:
        console.do(NewClass(st.session_state["erase names"]), done="Ready for a new class.")
        st.session_state["new class open"] = False

    with st.form("new class", border=False, width=320):
        st.write("This archives all rooms and contests, and ends every phone's seat. Wired boards go to the main room.")
        st.checkbox("Also erase the students' names, for good", key="erase names")
        st.form_submit_button("Start a new class", on_click=start)
