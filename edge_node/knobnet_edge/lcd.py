"""Keeps an LCD showing the newest text, through loose wires and noise."""

import logging
import re
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from knobnet_edge.backpack import Backpack
from knobnet_edge.i2c import open_bus
from knobnet_edge.parts import Lcd

log = logging.getLogger(__name__)

CHECK_SECONDS = 0.25
REFRESH_SECONDS = 10.0  # noise can garble the display without any error
OTHER_ADDRESS = {0x27: 0x3F, 0x3F: 0x27}  # backpacks that look alike are sold with either


def fit(lines: Sequence[str], columns: int, rows: int) -> list[str]:
    """Exactly a screenful, of characters that the usual A00 display has."""
    padded = [*lines, *[""] * rows][:rows]
    return [re.sub(r"[^ -}]|\\", "?", line[:columns]).ljust(columns) for line in padded]


def changed_runs(old: str, new: str) -> Iterator[tuple[int, str]]:
    """Column and text of each stretch that differs."""
    marks = "".join(" " if before == after else "x" for before, after in zip(old, new, strict=True))
    for run in re.finditer("x+", marks):
        yield run.start(), new[run.start() : run.end()]


class LcdPainter:
    """Draws only what has changed. After any error it starts the display again, as one lost write garbles all later."""

    def __init__(self, lcd: Lcd) -> None:
        self._lcd = lcd
        self.address: int | None = None  # where it has answered
        self._bus = open_bus(lcd.bus)
        self._backpack: Backpack | None = None
        self._shown: list[str] = []
        self._refresh_at = 0.0
        self.error: OSError | None = None

    def paint(self, lines: Sequence[str], now: float) -> None:
        """Never raises for a loose wire: it sets `error`, and the next call tries again."""
        try:
            self._paint(fit(lines, self._lcd.columns, self._lcd.rows), now)
            self.error = None
        except OSError as error:
            self._backpack, self.error = None, error

    def close(self) -> None:
        self._bus.close()

    def _paint(self, frame: list[str], now: float) -> None:
        idle = frame == self._shown
        if self._backpack is None or self._backpack.lost_power():
            self._backpack = Backpack(self._bus, replace(self._lcd, address=self._find()))
            self._redraw_all(now)
        elif idle and now >= self._refresh_at:
            self._backpack.resynchronise()
            self._redraw_all(now)
        for row, (old, new) in enumerate(zip(self._shown, frame, strict=True)):
            for column, text in changed_runs(old, new):
                self._backpack.put(row, column, text)
        self._shown = frame

    def _find(self) -> int:
        """Once the file's address has answered, silence there is a loose wire, and any other display is not ours."""
        named = self._lcd.address
        if self.address == named:
            return named
        try:
            self._bus.read_byte(named)
            self.address = named
        except OSError:
            if named not in OTHER_ADDRESS:
                raise
            other = OTHER_ADDRESS[named]
            self._bus.read_byte(other)
            if self.address is None:
                log.info("The LCD is at 0x%02X, not at 0x%02X.", other, named)
            self.address = other
        return self.address

    def _redraw_all(self, now: float) -> None:
        self._shown = ["\0" * self._lcd.columns] * self._lcd.rows
        self._refresh_at = now + REFRESH_SECONDS


class LcdScreen:
    """Paints on one thread of its own, so the converter gets the bus between any two writes."""

    def __init__(self, lcd: Lcd) -> None:
        self.size = (lcd.columns, lcd.rows)
        self._address = lcd.address
        self._painter = LcdPainter(lcd)
        self._lines: Sequence[str] = ()
        self._wake = threading.Event()
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="lcd", daemon=True)
        self._thread.start()

    def show(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._wake.set()

    def close(self) -> None:
        """The text stays on the display."""
        self._closing = True
        self._wake.set()
        self._thread.join()
        self._painter.paint(self._lines, time.monotonic())
        self._painter.close()

    def _run(self) -> None:
        while not self._closing:
            was_working = self._painter.error is None
            self._painter.paint(self._lines, time.monotonic())
            if was_working and (error := self._painter.error):
                address = self._painter.address
                cure = "Check its wires." if address else "Run `knobnet board doctor`."
                log.warning(
                    "The LCD at 0x%02X does not answer (%s). %s", address or self._address, error.strerror, cure
                )
            self._wake.wait(CHECK_SECONDS)
            self._wake.clear()
