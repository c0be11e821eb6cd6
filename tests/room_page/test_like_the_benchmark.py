"""The phones of `make bench ARGS=lecture` do on the socket what a real page does."""

import json

import pytest

from benchmarks.lecture.phone import LET_GO, TURN, feeds_for
from knobnet_service.service.patches import patch_between
from knobnet_shared.commands.rooms import SetHints
from knobnet_shared.commands.teaching import StartLesson
from tests.dashboard.web_client import WebClient
from tests.room_page.pages import drag, expect_lcd
from tests.support.browser import PHONE, on_classroom_network, web_folder
from tests.support.patches import take_in
from tests.support.waiting import wait_for


@pytest.mark.parametrize("challenge", ["06-xor", "circle", "digits-cnn"])
def test_a_real_phone_watches_and_sends_what_the_benchmarks_do(make_room, challenge):
    room = make_room("xor" if challenge == "06-xor" else challenge)
    if challenge == "06-xor":
        room.system.call(StartLesson(room.id, challenge))
    room.system.call(SetHints("full", room.id))
    page = room.play(on_classroom_network, **PHONE)
    sent, received, posts = [], [], []

    def follow(socket):
        socket.on("framesent", lambda text: sent.append(json.loads(text)))
        socket.on("framereceived", lambda text: received.append(text))

    page.on("websocket", follow)
    page.on("request", lambda request: request.method == "POST" and posts.append(request.post_data))
    page.reload()
    expect_lcd(page, "w1.")
    drag(page, page.get_by_test_id("knob-weight"), up=40)
    viewer = WebClient(room.system)
    live = viewer.live(viewer.open(room.link("viewer")))
    views = {name: live.watch(f"rooms/{room.id}/{name}") for name in ("layout", "frame", "lesson")}
    viewer.close()
    seen = {}
    take_in(seen, "\n".join(received))
    wanted = feeds_for(seen["status"], views, place=0)

    def watched_all():
        for card in page.locator(".room-network, .room-picture:visible, .guide-curve:visible").all():
            card.scroll_into_view_if_needed()
            page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return wanted <= {message.get("watch") for message in sent}

    wait_for(watched_all, what=lambda: f"{wanted} among {sent}")
    chart = f"rooms/{room.id}/history"  # scrolling may have passed it
    curve = f"rooms/{room.id}/curve/0"  # it may be asked for until the lesson, which hides it, has arrived
    given_up = {message.get("unwatch") for message in sent} & ({curve} - wanted)
    assert {message["watch"] for message in sent if "watch" in message} - {chart} - given_up == wanted
    turns = [message for message in sent if message.get("payload", {}).get("delta")]
    assert {json.dumps(turn | {"payload": turn["payload"] | {"delta": 1}}) for turn in turns} == {
        json.dumps(json.loads(TURN % 1))
    }
    assert json.loads(LET_GO) in sent
    assert posts == []


def test_the_page_applies_patches_as_the_service_means_them(make_room):
    page = make_room().view()
    views = [{"a": [1, 2, 3, 4], "b": {"c": None}}, {"a": [1, 2, 5, 4, 6], "b": {"c": {"d": []}, "e": [0]}}, {"a": []}]
    for old, new in zip(views, views[1:] + views[:1], strict=True):
        script = "async ([web, old, patch]) => [(await import(`${web}patches.js`)).patched(old, patch), old]"
        assert page.evaluate(script, [web_folder(page), old, json.loads(json.dumps(patch_between(old, new)))]) == [
            new,
            old,
        ]
