"""Wired boards: pairing new ones, and what each one's knobs do."""

import asyncio
import math

import streamlit as st

from knobnet_dashboard.host.console import START_ON_LAN, Console, pick, strong
from knobnet_dashboard.pairing import OPEN_SECONDS, Applicant
from knobnet_shared.commands.classroom import MoveBoard, RemoveBoard
from knobnet_shared.views import BoardEntry, Frame


def show(console: Console) -> None:
    with st.container(width=1000):
        _pairing(console)
        boards = console.follow(lambda: [board for board in console.directory.boards.values() if board.wired])
        knobs = console.follow(lambda: console.wait(_knobs(console, {board.room for board in boards if board.online})))
        for board in boards:
            _board(console, board, knobs.get(board.id, []))
        if not boards:
            st.caption("No wired boards yet. Phones are on the Class page.")


def _pairing(console: Console) -> None:
    pairing, settings = console.site.pairing, console.site.uplink.settings
    with st.container(border=True):
        strong("Pair a board")
        if settings.kind == "external":
            st.write("This Knobnet uses an existing broker, whose keeper makes the accounts. See `knobnet acl`.")
            return
        if console.site.local_only:
            st.warning(f"A Pi on the network cannot reach this computer. {START_ON_LAN}")
        elif settings.kind == "embedded":
            st.warning(f"Boards on the network need Mosquitto: install it. {START_ON_LAN}")
        if minutes := console.follow(lambda: math.ceil(pairing.seconds_left / 60)):
            st.write(f"Open for {minutes} more min. Switch a new board on, and its code appears here.")
            st.button("Close pairing", on_click=pairing.close)
        else:
            st.button(f"Open pairing for {OPEN_SECONDS // 60} minutes", on_click=pairing.open, type="primary")
        for applicant in console.follow(pairing.waiting):
            _applicant(console, applicant)


def _applicant(console: Console, applicant: Applicant) -> None:
    pairing, key = console.site.pairing, f"applicant {applicant.code}"

    def approve() -> None:
        console.attempt(pairing.approve(applicant, st.session_state[key]), f"{applicant.name} is paired.")

    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.metric("Is this the code on its LCD?", applicant.code, width=200)
        st.text(f"{applicant.name}\n{applicant.address}", width="stretch")
        pick("Room", console.rooms(), key=key, label_visibility="collapsed", width=180)
        st.button("Approve", key=f"approve {key}", on_click=approve, type="primary")
        st.button("Deny", key=f"deny {key}", on_click=pairing.deny, args=(applicant,))


async def _knobs(console: Console, rooms: set[str]) -> dict[str, list[str]]:
    frames = await asyncio.gather(*(console.site.uplink.peek(f"rooms/{room}/frame", Frame) for room in rooms))
    wired = {board.id for board in console.directory.boards.values() if board.wired}
    return {member.id: member.knobs for frame in frames for member in frame.members if member.id in wired}


def _board(console: Console, board: BoardEntry, knobs: list[str]) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            strong(board.name)
            st.badge("online" if board.online else "offline", color="green" if board.online else "gray")
            console.setting(
                f"Room of {board.id}",
                console.rooms(),
                board.room,
                lambda room: console.give(MoveBoard(board.id, room)),
                label_visibility="collapsed",
                width=180,
            )
            console.link_button("Print labels", f"labels/{board.id}", disabled=not knobs)
            with st.popover("Remove"):
                console.button("Delete its account", RemoveBoard(board.id), key=f"remove {board.id}")
        if board.problem:
            st.text(board.problem)
        with st.container(horizontal=True):
            for number, knob in enumerate(knobs, 1):
                st.text(f"Knob {number}: {knob or 'unused'}", width=200)
