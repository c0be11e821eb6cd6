"""What the Streamlit forms share. They act only on submit, and show no live state.

Streamlit reads labels, captions and alerts as Markdown. So whatever a person named goes only into a select box's
options, or escaped into `st.html`.
"""

import asyncio
import html
import time
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from knobnet_dashboard.site import Site
from knobnet_dashboard.visitors import host_actor
from knobnet_shared.commands import Command
from knobnet_shared.errors import KnobnetError

R = TypeVar("R")

_SECOND_PRESS_SECONDS = 1.5


def give(site: Site, command: Command[R]) -> R:
    """Pages run on threads of their own; the uplink lives on the server's loop.

    A second press waits until the first is answered, and then runs the page again. It gets the first one's result.
    """
    given: dict[type, tuple[object, float, R]] = st.session_state.setdefault("given", {})
    content = vars(command)
    last = given.get(type(command))
    if last and last[0] == content and time.monotonic() - last[1] < _SECOND_PRESS_SECONDS:
        return last[2]
    asking = site.uplink.ask(command, host_actor(site.uplink.known()))
    result = asyncio.run_coroutine_threadsafe(asking, site.uplink.loop).result()
    given[type(command)] = content, time.monotonic(), result
    return result


def submit_button(label: str, act: Callable[[], str]) -> None:
    """`act` says what it has done. That, or why it was refused, stays under the button while the form is shown."""
    if label not in st.session_state:
        st.session_state[f"outcome of {label}"] = {"text": ""}
    # Changed in place: any call to Streamlit after `act` may end this run, because the command has changed the page.
    outcome: dict[str, Any] = st.session_state[f"outcome of {label}"]
    if st.form_submit_button(label, key=label, type="primary"):
        try:
            outcome.update(text=act(), problem=False)
        except KnobnetError as error:
            outcome.update(text=str(error), problem=True)
    show_text(**outcome)


def show_text(text: str, problem: bool = False) -> None:
    if text:
        st.html(f'<div class="form-outcome" role="{"alert" if problem else "status"}">{html.escape(text)}</div>')
