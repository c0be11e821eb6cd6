"""Following the coach as the page shows it."""

from knobnet_shared.commands.classroom import Watch
from knobnet_shared.messages import Param


def hint(rig, board="pi"):
    return rig.feed(f"rooms/main/coach/{board}")["hint"]


def curve_of(rig, param, room="main"):
    """None if the service sends none."""
    feed = f"rooms/{room}/curve/{rig.room(room).run.places.place(param)}"
    rig.feeds.pop(feed, None)
    rig.give(Watch((feed,)))
    rig.wait(0.5)
    return rig.feeds.get(feed)


def advised(said):
    return Param(said["param"]["layer"], said["param"]["kind"], tuple(said["param"]["index"]))


def obey(rig, boards, most=30):
    """Gives who turned what."""
    turned = []
    for _ in range(most):
        for board in boards:
            if (said := hint(rig, board.id))["param"]:
                board.dial(advised(said), said["target"])
                turned.append((board.id, advised(said)))
            rig.wait(1.25)
            if board.lcd["solved"]:
                return turned
    raise AssertionError(f"Not solved after {turned}")
