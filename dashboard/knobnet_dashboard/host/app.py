"""The Streamlit app: its settings and its pages. All that is live on them is a module of web/host."""

from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from streamlit.web.bootstrap import load_config_options

from knobnet_dashboard.host.contest_form import contest_form
from knobnet_dashboard.host.file_forms import file_forms
from knobnet_dashboard.host.forms import show_text
from knobnet_dashboard.site import Site
from knobnet_dashboard.web_files import WEB
from knobnet_shared import limits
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
    "runner.fastReruns": False,  # a form's command is answered before the page runs again
    "client.toolbarMode": "viewer",
    "client.showErrorLinks": False,
    "logger.level": "error",
    "theme.font": "sans-serif",
    "theme.light.primaryColor": "#5b3fd1",
    "theme.dark.backgroundColor": "#0e1117",
    "theme.dark.secondaryBackgroundColor": "#232a39",
    "theme.dark.primaryColor": "#7457e8",
}
_HERE = Path(__file__).parent
_BRIDGE = (_HERE / "bridge.js").read_text(encoding="utf-8")
_TITLES = ("Room", "Class", "Lessons", "Contests", "Workshop", "Boards", "Links")


def host_app(site: Site) -> st.App:
    app = st.App(partial(_show, site))
    load_config_options(_SETTINGS)
    return app


async def _frontend_settings(_request: Request) -> Response:
    """In place of Streamlit's own. Its dialog about a lost server blames the internet, and covers the page's banner."""
    return JSONResponse({"allowedOrigins": [], "useExternalAuthToken": False, "blockErrorDialogs": True})


FRONTEND_SETTINGS = Route("/_stcore/host-config", _frontend_settings)


def _show(site: Site) -> None:
    st.set_page_config("Knobnet", WEB / "classroom" / "icon.svg", layout="wide")
    st.html(_HERE / "page.css")
    pages = [st.Page(partial(_page, site, title.lower()), title=title, url_path=title.lower()) for title in _TITLES]
    page = st.navigation(pages, position="top")
    if st.session_state.pop("open room", False):
        st.switch_page(pages[0])
    try:
        page.run()
    except KnobnetError as error:
        show_text(str(error), problem=True)


def _page(site: Site, name: str) -> None:
    if name == "workshop":
        tools, room = st.columns([3, 13])  # on a small projector, the room is just wide enough to fit on one screen
        with room:
            _embed(site, "workshop-room")
        with tools, st.container(key="tools"):
            if shown := _embed(site, "workshop"):
                file_forms(site, shown["room"], shown["imported_as"])
    elif _embed(site, name):
        contest_form(site)


def _embed(site: Site, view: str) -> dict[str, Any] | None:
    """Show a view of web/host/embed.js. While it asks for the page's forms, gives what it has told them."""
    bridge = st.components.v2.component("knobnet_view", js=_BRIDGE, isolate_styles=False)
    data = {"web": site.base + site.files.path, "view": view}
    state = bridge(key=f"view-{view}", data=data, on_opened_change=lambda: None, on_forms_change=lambda: None)
    if state.opened:
        st.session_state["open room"] = True
        st.rerun()
    forms: dict[str, Any] | None = state.forms
    return forms
