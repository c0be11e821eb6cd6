"""The scenes in which phones drag, and their goals."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from benchmarks.lecture.scene import Figures, play
from benchmarks.report import Row
from knobnet_shared.commands import Command
from knobnet_shared.commands.classroom import SendClass

KB_PER_SECOND, UPDATES_PER_SECOND = 30, 4
CIRCLE, CNN = SendClass("circle", "teams", 4), SendClass("digits-cnn", "teams", 4)


@dataclass(frozen=True)
class Scene:
    """Its goals are in milliseconds: the p99 for a move, the last hint, and the median for a curve and a join."""

    title: str
    phones: int
    send: Command[Any] | None = None
    broker: str = "mosquitto"
    lcd: int | None = None
    picture: int | None = None
    hint: int | None = None
    curve: int | None = None
    join: int | None = None


SCENES = {
    "lesson-300": Scene("300 alone in lesson 6", 300, lcd=100, picture=250, hint=5000, join=1000),
    "circle-30": Scene("30 in teams on circle", 30, CIRCLE, hint=2000),
    "circle-100": Scene("100 in teams on circle", 100, CIRCLE, lcd=50, picture=250),
    "circle-300": Scene("300 in teams on circle", 300, CIRCLE, lcd=150, picture=750, hint=5000),
    "cnn-30": Scene("30 in teams on digits-cnn", 30, CNN, curve=1000, hint=2000),
    "cnn-100": Scene("100 in teams on digits-cnn", 100, CNN, lcd=100),
    "cnn-300": Scene("300 in teams on digits-cnn", 300, CNN),
    "embedded-100": Scene("Embedded broker, 100 in teams on circle", 100, CIRCLE, "embedded", lcd=100),
}


def rows(names: tuple[str, ...] = tuple(SCENES)) -> Iterator[Row]:
    for scene in (SCENES[name] for name in names):
        yield from _judge(scene, play(scene.phones, scene.send, scene.broker))


def _judge(scene: Scene, seen: Figures) -> Iterator[Row]:
    def row(what: str, ms: float, goal: int | None, beside: str = "", right: bool = True) -> Row:
        met = right and ms <= goal if goal else None
        return Row(f"{scene.title}: {what}", f"{ms:.0f} ms", beside, f"{goal} ms" if goal else "", met)

    median = "median {:.0f} ms".format
    yield row("move to LCD", seen.to_lcd.percentile(0.99), scene.lcd, median(seen.to_lcd.percentile(0.5)))
    yield row("to the network", seen.to_frame.percentile(0.99), scene.picture, median(seen.to_frame.percentile(0.5)))
    yield row(
        "to all pictures", seen.to_picture.percentile(0.99), scene.picture, median(seen.to_picture.percentile(0.5))
    )
    yield row("every phone has a hint", seen.hints.percentile(1), scene.hint)
    if scene.send:  # lesson 6 shows none
        yield row("a loss curve, median", seen.curves.percentile(0.5), scene.curve)
    if scene.join:
        traffic = f"{seen.join_bytes / 1000:.0f} kB on a socket at most; goal 100"
        yield row("joining, median", seen.joins.percentile(0.5), scene.join, traffic, seen.join_bytes <= 100_000)
    kb, updates = seen.bytes_per_second / 1000, seen.updates_per_second
    yield Row(
        f"{scene.title}: the worst phone",
        f"{kb:.1f} kB/s, {updates:.1f} updates a second; {seen.lost} moves lost in all",
        seen.cost,
        f"{KB_PER_SECOND} kB/s, {UPDATES_PER_SECOND} updates, none lost",
        kb <= KB_PER_SECOND and updates >= UPDATES_PER_SECOND and not seen.lost,
    )
