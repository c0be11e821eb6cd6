"""Learns wired parts: scans the buses, then watches every channel and pin while the maker turns and presses."""

import time
from collections import Counter, deque
from collections.abc import Iterable
from contextlib import ExitStack, closing
from functools import partial

from knobnet_edge import scan
from knobnet_edge.chips import driver
from knobnet_edge.converters import Converter
from knobnet_edge.doctor import CONTRAST
from knobnet_edge.hardware import I2C_PINS, SPI_PINS, SPI_SELECT_PINS, Hardware
from knobnet_edge.header import spi_pins
from knobnet_edge.parts import LCD_ADDRESSES, PINS, Encoder, Lcd, Pot
from knobnet_edge.pins import WatchedSwitch
from knobnet_edge.questions import learn_buttons, learn_knobs, pick, turn_right
from knobnet_shared.errors import KnobnetError

_SERIAL_PINS = (14, 15)  # a console may be on them
_LEAST_CLICKS = 3
_Channel = tuple[str, int, int, int]  # chip, channel, address, bus


class _PinWatch:
    """Notes the edges on many pins."""

    def __init__(self, pins: Iterable[int], stack: ExitStack) -> None:
        self._edges: deque[tuple[int, bool]] = deque(maxlen=10_000)
        refusals = []
        for pin in (pins := list(pins)):
            try:
                stack.enter_context(closing(WatchedSwitch(pin, partial(self._note, pin), bounce_seconds=None)))
            except KnobnetError as error:  # the system uses this pin
                refusals.append(error)
        if len(refusals) == len(pins):
            raise refusals[0]

    def _note(self, pin: int, down: bool) -> None:
        self._edges.append((pin, down))

    def edges(self) -> list[tuple[int, bool]]:
        """Each pin that went down (True) or up since the last call."""
        return [self._edges.popleft() for _ in range(len(self._edges))]


def learn_wiring(bus: int, spi: bool) -> Hardware:
    lcd = _learn_lcd(bus)
    candidates = [("I2C", bus, address) for address in scan.answering(bus, scan.converter_addresses())]
    candidates += [("SPI", 0, select) for select in range(len(SPI_SELECT_PINS)) if spi]
    if of_spi := sorted({*spi_pins(), *(SPI_PINS + SPI_SELECT_PINS if spi else ())}):
        print(f"SPI has GPIO {', '.join(map(str, of_spi))}, so buttons and encoders must be on other pins.")
    reserved = (*I2C_PINS, *_SERIAL_PINS, *of_spi)
    with ExitStack() as stack:
        channels: dict[_Channel, tuple[Converter, int]] = {}
        for interface, number, address in candidates:
            if chip := _name_chip(interface, number, address):
                converter = stack.enter_context(closing(driver(chip)(number, address)))
                channels |= {(chip, each, address, number): (converter, each) for each in range(converter.channels)}
        if not channels:
            print("No converter answers, so only encoders can be found. For an MCP3008, start again with --spi.")
        watch = _PinWatch((pin for pin in PINS if pin not in reserved), stack)
        taken: set[int] = set()
        knobs = learn_knobs(lambda: _learn_knob(channels, watch, taken))
        buttons = learn_buttons(lambda: [pin for pin, down in watch.edges() if down and pin not in taken])
    return Hardware(knobs, buttons, lcd)


def _learn_lcd(bus: int) -> Lcd | None:
    found = scan.answering(bus, LCD_ADDRESSES)
    from knobnet_edge.lcd import LcdPainter

    for address in reversed(found):
        size = pick(f"Found an LCD at 0x{address:02X}. What size is it?", ["16x2", "20x4", "none"])
        if size == "none":
            continue
        lcd = Lcd(address, bus, *map(int, size.split("x")))
        with closing(LcdPainter(lcd)) as painter:
            while True:
                painter.paint([f"Knobnet line {row + 1}" for row in range(lcd.rows)], time.monotonic())
                answer = pick(f'Does it say "Knobnet" on {lcd.rows} lines?', ["yes", "no", "skip"])
                if answer == "yes":
                    return lcd
                if answer == "skip":
                    break
                print(f"{CONTRAST} If it is dark, check its 5 V wire and the jumper on its back.")
    print("No LCD. The board works without one: watch the dashboard.")
    return None


def _name_chip(interface: str, bus: int, address: int) -> str | None:
    verdicts = scan.recognise(interface, bus, address)
    if sure := next((chip for chip, verdict in verdicts.items() if verdict), None):
        print(f"Found a converter: {sure.upper()} on {interface} at 0x{address:02X}.")
        return sure
    likeliest_first = sorted(verdicts, key=lambda chip: verdicts[chip] is not None)
    choices = [*likeliest_first, "none"] if interface == "I2C" else ["none", *likeliest_first]
    choice = pick(f"Which converter is on {interface} at 0x{address:02X}? It is printed on the chip.", choices)
    return None if choice == "none" else choice


def _learn_knob(
    channels: dict[_Channel, tuple[Converter, int]], watch: _PinWatch, taken: set[int]
) -> Pot | Encoder | str:
    """A pot that is found is removed from `channels`; an encoder's pins are added to `taken`."""
    try:
        left = scan.measure(channels)
        watch.edges()
        turn_right()
        right = scan.measure(channels)
    except OSError:
        return "A converter stopped answering. Push its wires in, and try again."
    if encoder := _encoder([edge for edge in watch.edges() if edge[0] not in taken]):
        taken |= {encoder.pin_a, encoder.pin_b}
        print(f"  an encoder on GPIO {encoder.pin_a} and {encoder.pin_b}")
        return encoder
    travels = {
        key: abs(right[key].middle - left[key].middle) / driver(key[0]).full_scale
        for key in channels
        if not any(end[key].floats(driver(key[0])) for end in (left, right))
    }
    if max(travels.values(), default=0) < 0.5:
        return "No new knob went from end to end. Its middle leg goes to the converter, the others to 3.3 V and ground."
    key = max(travels, key=travels.__getitem__)
    del channels[key]
    chip, channel, address, bus = key
    low, high = sorted((max(left[key].middle, 0), max(right[key].middle, 0)))
    noise = max(left[key].noise, right[key].noise)
    reverse = right[key].middle < left[key].middle
    print(f"  {chip.upper()} channel {channel}, from {left[key].middle} to {right[key].middle}")
    return Pot(chip, channel, address, bus, low, high, reverse, noise + 1 if noise > driver(chip).noise else None)


def _encoder(edges: list[tuple[int, bool]]) -> Encoder | None:
    """Turned right, an encoder closes A and then, while A is still closed, B."""
    closed: set[int] = set()
    orders: Counter[tuple[int, int]] = Counter()
    for pin, down in edges:
        if down and len(closed) == 1 and pin not in closed:
            orders[next(iter(closed)), pin] += 1
        closed = closed | {pin} if down else closed - {pin}
    return next((Encoder(*pins) for pins, clicks in orders.most_common(1) if clicks >= _LEAST_CLICKS), None)
