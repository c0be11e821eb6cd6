"""Links: making them, and taking them back."""

import html

import streamlit as st

from knobnet_dashboard.host.classroom import qr_code
from knobnet_dashboard.host.console import START_ON_LAN, Console, pick, strong
from knobnet_shared.commands.classroom import MakeLink, RevokeLink
from knobnet_shared.views import Link


def show(console: Console) -> None:
    rooms = console.rooms()
    contests = console.follow(lambda: {one.id: one.name for one in console.directory.contests.values()})
    offers = {f"play in {room}": (f"Play in {name}", MakeLink("player", room)) for room, name in rooms.items()}
    offers |= {f"watch {room}": (f"Watch {name}", MakeLink("viewer", room)) for room, name in rooms.items()}
    offers |= {
        f"follow {contest}": (f"Watch the contest {name}", MakeLink("viewer", contest=contest))
        for contest, name in contests.items()
    }
    with st.container(width=1000):
        st.caption("Anyone who has a link gets in without the code. Revoking it also closes the pages that it opened.")
        if console.site.local_only:
            st.warning(f"These links work only on this computer. {START_ON_LAN}")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            pick("A new link to", {key: title for key, (title, _) in offers.items()}, key="offer")
            st.button("Make link", type="primary", on_click=lambda: console.do(offers[st.session_state["offer"]][1]))
        for link in console.follow(lambda: console.directory.links):
            if link.role != "host":
                target = rooms.get(link.room or "") or f"the contest {contests.get(link.contest or '', '')}"
                _row(console, link, f"{'Play in' if link.role == 'player' else 'Watch'} {target}")
        with st.container(border=True):
            strong("The host link")
            st.caption("It is never shown here, as this screen may be projected. `knobnet status` prints it.")
            st.html(  # a plain form, since the answer must set this browser's cookie
                f'<form method="post" action="{html.escape(console.site.base)}/host/renew">'
                '<button class="host-button">Replace it, and sign out every other browser</button></form>'
            )


def _row(console: Console, link: Link, title: str) -> None:
    url = f"{console.site.address()}/{'p' if link.role == 'player' else 'v'}/{link.token}"
    with st.container(border=True):
        strong(title)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.code(url, language=None)
            with st.popover("QR code"):
                st.image(qr_code(url), width=300)
            console.button("Revoke", RevokeLink(link.token), "The link is revoked.", key=f"revoke {link.token}")
