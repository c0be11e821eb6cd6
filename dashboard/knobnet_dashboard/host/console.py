"""What every page of the host's app works with: the directory, commands, notes and the live views.

Streamlit reads labels, captions and alerts as Markdown. So whatever a person named goes only into `st.text`,
`st.code`, a select box's options, or escaped into `st.html`.
"""

import asyncio
import html
from collections import Counter
from collections.abc import Callable, Coroutine, Mapping
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from knobnet_dashboard.site import Site
from knobnet_dashboard.visitors import host_actor
from knobnet_shared.commands import Command
from knobnet_shared.errors import KnobnetError
from knobnet_shared.views import Directory

T = TypeVar("T")
_BRIDGE = Path(__file__).with_name("bridge.js").read_text(encoding="utf-8")

START_ON_LAN = "Start again with `make run ARGS=--lan` or `knobnet up --lan`."


class Console:
    """Made anew for each run of a page."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.has_banner = False  # whether a live view on the page tells of the service's troubles itself
        self._followed: list[tuple[Callable[[], object], object]] = []
        self.follow(lambda: (site.uplink.ready, self.directory.problem))

    @property
    def directory(self) -> Directory:
        return self.site.uplink.known()

    def wait(self, job: Coroutine[Any, Any, T]) -> T:
        """Pages run on threads of their own; the uplink lives on the server's loop."""
        return asyncio.run_coroutine_threadsafe(job, self.site.uplink.loop).result()

    def ask(self, command: Command) -> dict[str, Any]:
        """For a command that changes nothing."""
        return self.wait(
            self.site.uplink.submit(type(command).__name__, vars(command), host_actor(self.directory))
        ).result

    def give(self, command: Command, file: bytes = b"", done: str = "") -> dict[str, Any] | None:
        """The command's result; or None, and then the page says why."""
        answer = self.attempt(self.site.uplink.give(command, host_actor(self.directory), file), done)
        return answer.result if answer else None

    def do(self, command: Command, done: str = "") -> None:
        """For a widget's callback."""
        self.give(command, done=done)

    def attempt(self, job: Coroutine[Any, Any, T], done: str = "") -> T | None:
        try:
            outcome = self.wait(job)
        except KnobnetError as error:
            self.note(str(error), problem=True)
            return None
        self.note(done)
        return outcome

    def button(self, label: str, command: Command, done: str = "", **looks: Any) -> None:
        """A button for a command that no field on the page feeds."""
        st.button(label, on_click=self.do, args=(command, done), **looks)

    def setting(
        self, label: str, options: Mapping[T, str], current: T, change: Callable[[T], object], **looks: Any
    ) -> None:
        """A select box that shows what the service has, whoever set it, and calls `change` with a new choice."""
        st.session_state[label] = current if current in options else None
        pick(label, options, key=label, on_change=lambda: change(st.session_state[label]), **looks)

    def note(self, text: str, problem: bool = False) -> None:
        st.session_state["note"] = (text, problem)

    def show_note(self) -> None:
        text, problem = st.session_state.pop("note", ("", False))
        place = st.empty()  # always there, so that what follows keeps its place
        if text:
            place.html(f'<div class="host-note" role="{"alert" if problem else "status"}">{html.escape(text)}</div>')

    def follow(self, look: Callable[[], T]) -> T:
        """What `look` sees now. The page is built again when it sees something else."""
        seen = look()
        self._followed.append((look, seen))
        return seen

    def keep_fresh(self) -> None:
        @st.fragment(run_every=1)
        def compare() -> None:
            try:
                changed = any(look() != seen for look, seen in self._followed)
            except KnobnetError:
                changed = True
            if changed:
                st.rerun()

        with st.container(key="pulse"):
            compare()

    def live_view(self, view: str, **options: object) -> str | None:
        """One of the views in web/classroom/embed.js. Returns a room that the host clicked on in it."""
        bridge = st.components.v2.component("knobnet_view", js=_BRIDGE, isolate_styles=False)
        self.has_banner = view in ("room", "welcome", "contest")
        data = {"base": self.site.base, "view": view, "options": options}
        opened: str | None = bridge(key=f"view-{view}", data=data, on_opened_change=lambda: None).opened
        return opened

    def link_button(self, label: str, path: str, **looks: Any) -> None:
        st.link_button(label, f"{self.site.base}/host/{path}", **looks)

    def rooms(self) -> dict[str, str]:
        return self.follow(lambda: {room.id: room.name for room in self.directory.rooms.values()})

    def challenges(self) -> dict[str, str]:
        return self.follow(
            lambda: {one.name: one.title + ("" if one.ready else " (not ready)") for one in self.directory.challenges}
        )


def pick(label: str, options: Mapping[T, str], **looks: Any) -> T:
    """A select box of named things. Streamlit tells options apart by their text, so twins also show their ids."""
    chosen: T = st.selectbox(label, list(options), format_func=labelled(options), **looks)
    return chosen


def labelled(options: Mapping[T, str]) -> Callable[[T], str]:
    uses = Counter(options.values())
    return lambda key: options[key] if uses[options[key]] == 1 else f"{options[key]} ({key})"


def strong(text: str) -> None:
    st.html(f'<div class="host-strong">{html.escape(text)}</div>')
