"""The rooms' feeds: what each one holds, when it is out of date, and how often it may go out."""

from pathlib import Path

from knobnet_service.network import Dataset, Network, measure
from knobnet_service.rooms.frame import frame
from knobnet_service.rooms.layout import room_layout
from knobnet_service.rooms.moves import sketch
from knobnet_service.rooms.room import Room
from knobnet_service.rooms.tensors import quantized
from knobnet_service.runtime.jobs import library_at
from knobnet_service.service.hub import Hub
from knobnet_service.tasks.challenges import Challenge
from knobnet_shared.views import History, Overview, RoomLayout, RoomMetrics, RoomSummary, SplitMetrics, Tensors

_STUCK_SECONDS = 60


def install(hub: Hub) -> None:
    hub.feeds.add("rooms/*/layout", _layout, _layout_stamp, 0.5)
    hub.feeds.add("rooms/*/frame", frame, _revision, _frame_interval)
    hub.feeds.add("rooms/*/history", _history, _history_stamp, 0.25)
    hub.feeds.add("rooms/*/metrics", _metrics, _weights_stamp, lambda room: 1.0 if room.run.is_heavy else 0.2)
    hub.feeds.add("rooms/*/tensors", _tensors, _weights_stamp, lambda room: 0.25 + room.run.network.size / 400_000)
    hub.feeds.add("overview", _overview, lambda _: int(2 * hub.clock.now()), 0.4)


def _revision(room: Room) -> object:
    return room.record.key, room.revision


def _weights_stamp(room: Room) -> object:
    return room.run.info.id, room.run.version


def _frame_interval(room: Room) -> float:
    """Each member adds to a frame, and gets each frame: a crowded room sends fewer, to spare the Wi-Fi."""
    return min(max(len(room.boards) / 240, 1 / 70), 1 / 8)


def _layout_stamp(room: Room) -> object:
    return room.run.info.id, room.record.name


def _layout(room: Room) -> RoomLayout:
    return room_layout(room.record, room.run.info.id, room.run.challenge, room.run.network)


def _race_seconds(room: Room) -> float:
    run = room.run
    if room.contest:
        return room.contest.record.elapsed
    return max(run.seconds, min(room.hub.clock.now() - run.rival.began, run.rival.curve[-1][0]) if run.rival else 0)


def _history_stamp(room: Room) -> object:
    return _weights_stamp(room), room.run.rival is None, int(2 * _race_seconds(room))


def _history(room: Room) -> History:
    run, seconds = room.run, _race_seconds(room)
    return History(run.info.id, seconds, run.curve.points, run.rival.until(seconds) if run.rival else None)


async def _metrics(room: Room) -> RoomMetrics:
    run, hub = room.run, room.hub
    if run.is_heavy:
        folder, name = hub.data.challenges, run.challenge.name
        return await hub.jobs.run("slow", _measure_by_name, folder, name, run.network.copy(), run.info.id)
    return _measure(run.challenge, run.network, run.info.id)


def _measure_by_name(folder: Path, name: str, network: Network, run: int) -> RoomMetrics:
    return _measure(library_at(folder).load(name), network, run)


def _measure(challenge: Challenge, network: Network, run: int) -> RoomMetrics:
    def split(dataset: Dataset) -> SplitMetrics:
        metrics = measure(network, dataset, challenge.loss)
        return SplitMetrics(
            metrics.loss, metrics.accuracy, None if metrics.confusion is None else metrics.confusion.tolist()
        )

    return RoomMetrics(run, split(challenge.train), None if challenge.test is None else split(challenge.test))


async def _tensors(room: Room) -> Tensors:
    run = room.run
    return await room.hub.jobs.run("thread", quantized, run.network.copy(), run.info.id, run.version)


def _overview(hub: Hub) -> Overview:
    return Overview([_summary(room) for room in hub.rooms.values()])


def _summary(room: Room) -> RoomSummary:
    run, tally = room.run, room.run.tally()
    idle = None if room.changed_at is None else room.hub.clock.now() - room.changed_at
    members = [board.name for board in room.boards.values() if board.online]
    no_better_for = run.seconds - tally.best_seconds + (idle or 0)
    return RoomSummary(
        id=room.id,
        name=room.record.name,
        title=run.challenge.title,
        loss=run.verdict.loss,
        best=tally.best,
        solved=run.verdict.solved,
        moves=run.count,
        members=members,
        idle_seconds=idle,
        stuck=bool(members) and not run.verdict.solved and not room.closed("knob") and no_better_for > _STUCK_SECONDS,
        curve=sketch(run.curve.points, 30),
    )
