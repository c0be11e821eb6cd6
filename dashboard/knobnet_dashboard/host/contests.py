"""Contests: making one, the projector's view of it, and its results."""

import itertools
import math
from datetime import datetime

import streamlit as st

from knobnet_dashboard.host.classroom import invitation
from knobnet_dashboard.host.console import Console, labelled, pick
from knobnet_dashboard.host.room import HINTS
from knobnet_shared import limits
from knobnet_shared.commands.classroom import MakeLink
from knobnet_shared.commands.contests import CreateContest
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM, ContestEntry, Directory

_NEW = "+"  # no contest's id
_TEAM_SIZE = 4
_TEAM_NAMES = ("Foxes", "Owls", "Otters", "Pandas", "Tigers", "Whales", "Geckos", "Ravens", "Koalas", "Wolves")
_SCORING = {"time": "First to solve it", "moves": "Fewest moves"}


def show(console: Console) -> None:
    contests = console.follow(lambda: console.directory.contests)
    shown = _shown(contests)
    with st.container(horizontal=True, vertical_alignment="center"):
        options = {_NEW: "New contest…"} | {one.id: _describe(one) for one in reversed(contests.values())}
        console.setting(
            "Contest",
            options,
            shown,
            lambda picked: st.session_state.update(contest=picked),
            label_visibility="collapsed",
            width=340,
        )
        if shown in contests:
            st.space("stretch")
            with st.popover("Link for viewers"):
                _view_link(console, shown)
            console.link_button("Team reports", f"reports/{shown}")
            console.link_button("CSV", f"results/{shown}.csv")
            console.link_button("JSON", f"results/{shown}.json")
    if shown in contests:
        console.live_view("contest", contest=shown, invitation=invitation(console))
    else:
        _form(console)


def _shown(contests: dict[str, ContestEntry]) -> str:
    """The host's pick. A contest that has opened since, here or on the command line, takes its place."""
    state = st.session_state
    newest = next((one for one in reversed(contests.values()) if one.phase != "final"), None)
    if newest and newest.created != state.get("newest contest"):
        state["newest contest"], state["contest"] = newest.created, newest.id
    return str(state["contest"]) if state.get("contest") in contests else _NEW


def suggest_teams(directory: Directory) -> list[str]:
    """The class's own teams if it has some; else enough new ones for those who are here.

    The room of a student who works alone bears that student's name, and is no team.
    """
    boards = [board for board in directory.boards.values() if board.online and board.id != HOST_BOARD]
    rooms = {board.room for board in boards} - {MAIN_ROOM}
    students = {(board.room, board.name) for board in boards}
    teams = [
        room.name for room in directory.rooms.values() if room.id in rooms and (room.id, room.name) not in students
    ]
    if len(teams) >= 2:
        return teams
    count = max(2, math.ceil(len(boards) / _TEAM_SIZE)) if boards else _TEAM_SIZE
    return [*_TEAM_NAMES, *(f"Team {number + 1}" for number in range(len(_TEAM_NAMES), count))][:count]


def _describe(contest: ContestEntry) -> str:
    when = f"{datetime.fromtimestamp(contest.created):%d %b, %H:%M}"
    return f"{contest.name} ({when}{', over' if contest.phase == 'final' or contest.archived else ''})"


def _view_link(console: Console, contest: str) -> None:
    links = console.follow(lambda: [link for link in console.directory.links if link.contest == contest])
    if links:
        st.code(f"{console.site.address()}/v/{links[-1].token}", language=None)
    else:
        console.button("Make a read-only link", MakeLink("viewer", contest=contest))


def _form(console: Console) -> None:
    def create() -> None:
        state = st.session_state
        command = CreateContest(
            name=state["contest name"],
            challenges=tuple(state["contest rounds"]),
            teams=tuple(line.strip() for line in state["contest teams"].splitlines() if line.strip()),
            minutes=state["contest minutes"],
            scoring=state["contest scoring"],
            freeze_minutes=state["contest freeze"],
            hints=state["contest hints"],
            rival=state["contest rival"],
            deal=state["contest deal"],
        )
        console.give(command)

    directory, challenges = console.directory, console.challenges()
    taken = {contest.name for contest in directory.contests.values()}
    name = next(name for number in itertools.count(1) if (name := f"Contest {number}") not in taken)
    with st.form("new contest", width=900):
        left, right = st.columns([3, 2], gap="medium")
        with left:
            st.text_input("Name", name, key="contest name", max_chars=limits.NAME_LENGTH)
            st.multiselect(
                "Rounds, in order", challenges, ["xor"], format_func=labelled(challenges), key="contest rounds"
            )
            with st.container(horizontal=True):
                st.number_input("Minutes per round", 0.5, 180.0, 5.0, 1.0, "%g", key="contest minutes")
                pick("Winner", _SCORING, key="contest scoring")
            with st.expander("More"):
                st.number_input(
                    "Freeze the leaderboard for the last minutes", 0.0, 180.0, 0.0, 1.0, "%g", key="contest freeze"
                )
                pick("Coach", HINTS, key="contest hints")
                st.checkbox("Race gradient descent too (shown, never ranked)", key="contest rival")
        with right:
            st.text_area(
                "Teams, one on each line", "\n".join(suggest_teams(directory)), key="contest teams", height=250
            )
            st.checkbox("Deal everyone who is here into the teams", True, key="contest deal")
        st.form_submit_button("Open the lobby", on_click=create, type="primary")
