"""The form for a new contest."""

import itertools
import math
from collections import Counter
from dataclasses import replace

import streamlit as st

from knobnet_dashboard.host.forms import give, submit_button
from knobnet_dashboard.site import Site
from knobnet_shared import limits
from knobnet_shared.allowance import MOST_PARAMETERS
from knobnet_shared.commands.contests import CreateContest
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM, Directory, Hints, RankedBy

_TEAM_SIZE = 4
_TEAM_NAMES = ("Foxes", "Owls", "Otters", "Pandas", "Tigers", "Whales", "Geckos", "Ravens", "Koalas", "Wolves")
_WINNERS = {
    "time": "First to solve it",
    "moves": "Fewest moves",
    "lap": "Fastest lap",
    "training": "Best trained network",
}
_HINTS: dict[Hints, str] = {
    "off": "No hints",
    "warmer": "Hints: warmer or colder",
    "direction": "Hints: which way",
    "full": "Hints: which knob, how far",
}


def contest_form(site: Site) -> None:
    directory = site.uplink.known()
    taken = {contest.name for contest in directory.contests.values()}
    free_name = next(name for number in itertools.count(1) if (name := f"Contest {number}") not in taken)
    titles = _challenge_titles(directory)
    with st.form("new contest", width=900):
        left, right = st.columns([3, 2], gap="medium")
        with left:  # the keys keep what was typed, though the suggestions have changed by the time it is sent
            name = st.text_input("Name", free_name, key="name", max_chars=limits.NAME_LENGTH)
            rounds = st.multiselect("Rounds, in order", titles, ["xor"], titles.__getitem__, key="rounds")
            with st.container(horizontal=True):
                minutes = st.number_input("Minutes per round", 0.5, 180.0, 5.0, 1.0, "%g")
                winner = st.selectbox("Winner", _WINNERS, format_func=_WINNERS.__getitem__)
            with st.expander("More"):
                held = st.number_input("Freeze the leaderboard for the last minutes", 0.0, 180.0, 0.0, 1.0, "%g")
                hints = st.selectbox("Coach", _HINTS, format_func=_HINTS.__getitem__)
                rival = st.checkbox("Race gradient descent too (shown, never ranked)")
                st.caption("Each team's budget, if the best trained network wins")
                with st.container(horizontal=True):
                    parameters = st.number_input("Parameters", 1, MOST_PARAMETERS, None, 10, placeholder="To suit")
                    effort = st.number_input("Work, in usual trainings", 0.1, 100.0, 3.0, 1.0, "%g")
        with right:
            lines = st.text_area("Teams, one on each line", "\n".join(_suggest_teams(directory)), 250, key="teams")
            deal = st.checkbox("Deal everyone who is here into the teams", True)
        teams = tuple(filter(None, map(str.strip, lines.splitlines())))

        def create() -> str:
            scoring: RankedBy = "moves" if winner == "moves" else "lap" if winner == "lap" else "time"
            command = CreateContest(name, tuple(rounds), teams, minutes, scoring, held, hints, rival, deal)
            give(site, replace(command, training=winner == "training", parameters=parameters, effort=effort))
            return ""

        submit_button("Open the lobby", create)


def _challenge_titles(directory: Directory) -> dict[str, str]:
    """Streamlit tells options apart by their text, so twins also show their names."""
    titles = {one.name: one.title + ("" if one.ready else " (not ready)") for one in directory.challenges}
    uses = Counter(titles.values())
    return {name: title if uses[title] == 1 else f"{title} ({name})" for name, title in titles.items()}


def _suggest_teams(directory: Directory) -> list[str]:
    """The class's own teams if it has some; else enough new ones for those who are here.

    The room of a student who works alone bears that student's name, and is no team.
    """
    online = (board for board in directory.boards.values() if board.online and board.id != HOST_BOARD)
    boards = [board for board in online if directory.rooms[board.room].classroom == directory.classroom]
    rooms = {board.room for board in boards} - {MAIN_ROOM}
    students = {(board.room, board.name) for board in boards}
    teams = [
        room.name for room in directory.rooms.values() if room.id in rooms and (room.id, room.name) not in students
    ]
    if len(teams) >= 2:
        return teams
    count = max(2, math.ceil(len(boards) / _TEAM_SIZE)) if boards else _TEAM_SIZE
    return [*_TEAM_NAMES, *(f"Team {number + 1}" for number in range(len(_TEAM_NAMES), count))][:count]
