"""The Streamlit app: its settings, and the frame around its pages."""

from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.web.bootstrap import load_config_options

from knobnet_dashboard.host import boards, classroom, contests, links, room, workshop
from knobnet_dashboard.host.console import Console
from knobnet_dashboard.site import Site
from knobnet_shared import limits
from knobnet_shared.control import UNREACHABLE
from knobnet_shared.errors import KnobnetError

_SETTINGS = {
    "browser.gatherUsageStats": False,
    # The guard checks every Origin. Streamlit's own check asks a host on the internet for this machine's address,
    # and its XSRF cookie has the same name for every server on one machine.
    "server.enableCORS": False,
    "server.enableXsrfProtection": False,
    "server.baseUrlPath": "",
    "server.headless": True,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": limits.FILE_BYTES >> 20,
    "global.developmentMode": False,
    "runner.postScriptGC": False,  # a full collection after each run would stall the relay
    "client.toolbarMode": "viewer",
    "client.showErrorLinks": False,
    "logger.level": "error",
    "theme.font": "sans-serif",
    "theme.light.primaryColor": "#5b3fd1",
    "theme.dark.backgroundColor": "#0e1117",
    "theme.dark.secondaryBackgroundColor": "#232a39",
    "theme.dark.primaryColor": "#8068f0",
}
_HERE = Path(__file__).parent


def host_app(site: Site) -> st.App:
    app = st.App(partial(_show, site))
    load_config_options(_SETTINGS)
    return app


def _show(site: Site) -> None:
    st.set_page_config("Knobnet", _HERE.parent / "web" / "classroom" / "icon.svg", layout="wide")
    st.html(_HERE / "page.css")
    console = Console(site)
    shown = {
        "Room": room.show,
        "Class": classroom.show,
        "Lessons": classroom.show_lessons,
        "Contests": contests.show,
        "Workshop": workshop.show,
        "Boards": boards.show,
        "Links": links.show,
    }
    pages = [st.Page(partial(show, console), title=title, url_path=title.lower()) for title, show in shown.items()]
    page = st.navigation(pages, position="top")
    if st.session_state.pop("open room", False):
        st.switch_page(pages[0])
    try:
        page.run()
    except KnobnetError as error:
        console.note(str(error), problem=True)
    problem = console.directory.problem if site.uplink.ready else f"{UNREACHABLE} This page comes back by itself."
    if problem and not console.has_banner:
        console.note(problem, problem=True)
    console.show_note()
    console.keep_fresh()
