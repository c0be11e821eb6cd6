"""The feeds that the dashboard makes itself."""

import math
from collections.abc import Callable
from functools import partial

from knobnet_dashboard.guessing import key_for
from knobnet_dashboard.site import Site
from knobnet_shared.dashboard_views import ClassView, Invitation, PairingView, SharingView
from knobnet_shared.feeds import CLASS, INVITATION, PAIRING, SHARING


def view_makers(site: Site) -> dict[str, Callable[[], object]]:
    makers = ((CLASS, _class), (INVITATION, _invitation), (PAIRING, _pairing), (SHARING, _sharing))
    return {feed.pattern: partial(make, site) for feed, make in makers}


def _class(site: Site) -> ClassView:
    known = site.uplink.known()
    rooms = {room.id: room for room in known.rooms.values() if room.classroom == known.classroom}
    return ClassView(
        classroom=known.classroom,
        classes=known.classes,
        locked=known.locked,
        joining=known.joining,
        permits=known.permits,
        budget=known.budget,
        students={board: each for board, each in known.students.items() if each.classroom == known.classroom},
        boards={board.id: board for board in known.boards.values() if board.room in rooms},
        rooms=rooms,
        contests={contest.id: contest for contest in known.contests.values() if not contest.archived},
        challenges=known.challenges,
    )


def _invitation(site: Site) -> Invitation:
    directory, address = site.uplink.known(), site.address()
    paths = {"player": "p", "viewer": "v"}
    links = {f"{address}/{paths[link.role]}/{link.token}": link for link in directory.links if link.role != "host"}
    join_url = f"{address}/j/{directory.code}?k={key_for(directory.code, directory)}"
    return Invitation(address, site.addresses(), site.local_only, directory.code, join_url, links)


def _pairing(site: Site) -> PairingView:
    waiting = [(one.code, one.name, one.address) for one in site.pairing.waiting()]
    view = partial(PairingView, minutes_left=math.ceil(site.pairing.seconds_left / 60), waiting=waiting)
    if site.uplink.settings.kind == "external":
        return view("external-broker")
    if site.uplink.settings.kind == "embedded":
        return view("embedded-broker")
    return view(None if site.on_network else "local-only")


def _sharing(site: Site) -> SharingView:
    reach, waiting = site.sharing.reach, [(one.number, one.command.name) for one in site.admissions.waiting()]
    return SharingView(
        offered=site.public_url is None,
        on=reach.shared,
        server=reach.server,
        address=reach.address,
        is_open=reach.is_open,
        problem=reach.problem,
        moves=site.sharing.moves,
        waiting=waiting,
    )
