"""The relay: seats' events on their way in, feeds on their way out, and parts that die."""

import asyncio
import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from websockets.exceptions import ConnectionClosed

from knobnet_dashboard.outbox import Outbox
from knobnet_dashboard.seat import Seat
from tests.support.waiting import wait_for

TURNS = some.tuples(
    some.just("knob"),
    some.fixed_dictionaries(
        {"knob": some.integers(0, 2), "delta": some.integers(-900, 900), "held": some.sampled_from([None, True, False])}
    ),
)
PRESSES = some.just(("button", {"button": "param_next"}))


def effect(events):
    """Each stretch of one kind of event, with its turning summed."""
    stretches = itertools.groupby(events, lambda each: (each[0], each[1].get("knob"), each[1].get("held")))
    return [(kind, sum(event.get("delta", 1) for _, event in stretch)) for kind, stretch in stretches]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(some.lists(TURNS | PRESSES, max_size=30))
def test_merging_loses_no_turn_and_keeps_the_order(events):
    published = []

    async def play():
        seat = Seat(lambda leaf, payload: published.append((leaf, json.loads(payload))), crowded=lambda: False)
        for leaf, event in events:
            seat.send(leaf, dict(event))
        seat.leave()
        while not (published and published[-1][0] == "status"):
            await asyncio.sleep(0.001)

    asyncio.run(play())
    assert effect(published[:-1]) == effect(events)
    assert [event["seq"] for _, event in published[:-1]] == list(range(1, len(published)))


def test_a_burst_of_turns_leaves_as_one_event_and_then_waits():
    published = []

    async def play():
        seat = Seat(lambda *message: published.append(message), crowded=lambda: True)
        for _ in range(900):
            seat.send("knob", {"knob": 0, "delta": 1})

    asyncio.run(play())
    assert len(published) == 1


def test_a_reader_who_stalls_is_owed_only_the_newest():
    sent = []

    async def play():
        outbox, reading = Outbox(), asyncio.Event()

        async def send(text):
            await reading.wait()
            sent.append(text)
            if text == "999":
                outbox.close("bye")

        draining = asyncio.create_task(outbox.drain(send))
        for number in range(1000):
            outbox.put("frame", str(number))
            await asyncio.sleep(0)
        reading.set()
        await draining

    asyncio.run(play())
    assert sent == ["0", "999", "bye"]


def test_thirty_phones_reach_fifty_viewers_past_one_who_never_reads(school, person):
    view = person().open(school.links["view"])
    person().dial(f"{view}/live", max_queue=1, close_timeout=0).send('{"watch": "rooms/main/frame"}')
    viewers = [person().live(view) for _ in range(50)]
    phones = [client.live(client.open(school.links["play"])) for client in (person() for _ in range(30))]
    for live in viewers:
        live.write(watch="rooms/main/frame")
    for number, phone in enumerate(phones):
        phone.send("cursor", param={"layer": 0, "kind": "bias", "index": [number % 2]})
    phones[0].send("tune", id="t", layer=0, kind="weight", index=[0, 0], value=2.125)

    def has_it_all(frame):
        on_a_bias = sum(member["online"] and member["cursor"]["kind"] == "bias" for member in frame["members"])
        return frame["weights"][0] == 2.125 and on_a_bias == 30

    with ThreadPoolExecutor(5) as pool:
        assert all(pool.map(lambda live: live.until("rooms/main/frame", has_it_all), viewers))


def test_a_seat_is_online_until_its_last_socket_closes(school, person, class_view):
    client = person()
    door = client.open(school.links["play"])
    first = client.live(door)
    board, start = first.seen["status"]["board"], first.until("lcd")
    second = client.live(door)
    assert next(iter(second.seen)) == "status"
    assert second.until("lcd")["lines"] == start["lines"]
    first.socket.close()
    for _ in range(10):
        second.send("knob", knob=0, delta=1)
    second.until("lcd", lambda lcd: lcd["value"] == pytest.approx(start["value"] + 10 * start["grid"][2]))
    assert class_view()["boards"][board]["online"]
    second.socket.close()
    class_view(lambda view: not view["boards"][board]["online"])


def test_a_held_knob_is_let_go_when_its_socket_closes_though_the_seat_has_another(school, person, main):
    client = person()
    door = client.open(school.links["play"])
    holder, other = client.live(door), client.live(door)
    holder.send("knob", knob=0, delta=1, held=True)
    other.until("lcd", lambda lcd: lcd["seq"] == 1)
    holder.socket.close()
    other.until("lcd", lambda lcd: lcd["seq"] == 2)
    main("frame", lambda frame: frame["moves"] == 1 and not any(member["holding"] for member in frame["members"]))


@pytest.mark.parametrize(
    "message",
    [
        "not json",
        "[" * 100_000,
        "x" * 300_000,
        '{"watch": "rooms/#"}',
        '{"watch": "rooms/main/made-up"}',
        '{"send": "status", "payload": {"online": false}}',
        '{"send": "../host/knob", "payload": {"knob": 0, "delta": 1}}',
        '{"send": "knob", "payload": {"knob": 2, "position": NaN}}',
    ],
    ids=lambda message: message[:30],
)
def test_a_message_that_no_page_sends_closes_only_that_socket(school, person, message):
    client = person()
    door = client.open(school.links["play"])
    live, other = client.live(door), client.live(door)
    with pytest.raises(ConnectionClosed):
        live.socket.send(message) or live.until("nothing")
    assert other.watch("rooms/main/frame")["moves"] == 0


def test_pages_are_told_when_the_service_is_gone_and_carry_on_after(school, person):
    client = person()
    live = client.live(client.open(school.links["play"]))
    live.watch("rooms/main/frame")
    school.kill("service", wait=False)
    live.until("status", lambda status: status["link"] == "no-service")
    live.until("status", lambda status: status["link"] == "ready")
    live.send("knob", knob=0, delta=3)
    live.until("rooms/main/frame", lambda frame: frame["moves"] == 1)


def test_seats_outlive_the_dashboard_and_absent_ones_go_offline(school, person, host):
    stays, leaves = person(), person()
    door = stays.open(school.links["play"])
    leaves.open(school.links["play"])
    boards = [
        client.live(door).until("lcd") and client.live(door).seen["status"]["board"] for client in (stays, leaves)
    ]
    school.kill("dashboard")
    assert stays.live(door).seen["status"]["board"] == boards[0]
    live = host.live("/host")
    wait_for(lambda: [live.watch("class")["boards"][board]["online"] for board in boards] == [True, False])


def test_a_command_that_is_sent_again_is_applied_once_also_after_a_restart(school, host, class_view):
    first = host.call("/host", "MakeRoom", command_id="once", name="Twin")
    assert host.call("/host", "MakeRoom", command_id="once", name="Twin") == first
    school.kill("service")
    assert host.call("/host", "MakeRoom", command_id="once", name="Twin") == first
    made = host.call("/host", "MakeRoom", name="Last")[1]["result"]["room"]
    assert len(class_view(lambda view: made in view["rooms"])["rooms"]) == 3


def test_the_same_id_from_another_visitor_is_another_command(school, person, class_view):
    names = {}
    for name in ("Ada", "Bo"):
        client = person()
        door = client.open(school.links["play"])
        board = client.live(door).seen["status"]["board"]
        assert client.call(door, "RenameBoard", command_id="1", room="main", board=board, name=name)[0] == 200
        names[board] = name
    class_view(lambda view: all(view["boards"][board]["name"] == name for board, name in names.items()))


def test_a_page_must_name_the_run_that_it_replaces(host, main):
    run = main("layout")["run"]
    assert host.call("/host", "StartOver", room="main")[0] == 400
    assert host.call("/host", "StartOver", room="main", seen=run)[0] == 200
    assert host.call("/host", "StartOver", room="main", seen=run)[1]["kind"] == "stale"
