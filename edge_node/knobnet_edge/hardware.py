"""A board's parts taken together, and the checks that no single part can make."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

from knobnet_edge.live_parts import AnyOutput, Input, LightSensor, Output, Switch, type_of
from knobnet_edge.midi_presets import PRESETS
from knobnet_edge.parts import CLASSIC_BUTTONS, Encoder, Knob, Lcd, Midi, MidiKnob, Pot, check, check_pin
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Binding, ButtonName, KnobKind, Layout

# Beside real parts: a function that returns a position from 0 to 1, or the kind of a knob that a program turns.
AnyKnob = Knob | Callable[[], float | None] | KnobKind

I2C_PINS = (2, 3)
SPI_PINS = (9, 10, 11)
SPI_SELECT_PINS = (8, 7)


@dataclass(frozen=True)
class Hardware:
    """Knobs, inputs and outputs are each numbered from 0, in the order given."""

    knobs: Sequence[AnyKnob] = field(default_factory=list)
    buttons: Mapping[ButtonName, int] = field(default_factory=dict)  # BCM pins, each switched to ground
    lcd: Lcd | None = None
    midi: Midi | None = None
    layout: Layout = "auto"
    bindings: Sequence[Binding] = field(default_factory=list)
    inputs: Sequence[Input] = field(default_factory=list)  # one for each of the network's
    outputs: Sequence[AnyOutput] = field(default_factory=list)

    def __post_init__(self) -> None:
        count = len(self.all_knobs)
        if max(count, len(self.bindings)) > limits.KNOBS:
            raise KnobnetError(f"A board has at most {limits.KNOBS} knobs and bindings. Take some out.")
        if max(len(self.inputs), len(self.outputs)) > limits.LIVE_PARTS:
            raise KnobnetError(f"A board has at most {limits.LIVE_PARTS} inputs, and as many outputs. Take some out.")
        if not all(isinstance(each, Input) for each in self.inputs):
            raise KnobnetError("Each of `inputs` is an Input, such as Input(Switch(23)).")
        check("layout", self.layout, get_args(Layout), f"Use one of {', '.join(get_args(Layout))}.")
        needed = {"classic": 3, "single": 1}.get(self.layout, 0)
        if count < needed:
            raise KnobnetError(f'`layout` "{self.layout}" needs {needed} of `[[knob]]`. Add them, or use "auto".')
        for knob in self.knobs:
            if isinstance(knob, str):
                check("knobs", knob, get_args(KnobKind), 'A knob that a program turns is a "pot" or an "encoder".')
        for name, pin in self.buttons.items():
            check("buttons", name, CLASSIC_BUTTONS, f"Use {', '.join(CLASSIC_BUTTONS)}.")
            check_pin(name, pin)
        for binding in self.bindings:
            check("knob", binding.knob, range(count), f"A `[[binding]]` counts this board's {count} knobs from 0.")
        owners: dict[str, str] = {}
        for thing, user in self._claims():
            if owners.setdefault(thing, user) != user:
                raise KnobnetError(f"{owners[thing]} and {user} both use {thing}. Change one of them.")

    @property
    def all_knobs(self) -> list[AnyKnob]:
        """With those of the MIDI preset."""
        return [*self.knobs, *(PRESETS[self.midi.preset].knobs if self.midi and self.midi.preset else ())]

    @property
    def controller(self) -> Midi | None:
        """MIDI knobs with no `midi` listen to whichever controller is plugged in."""
        return self.midi or (Midi() if any(isinstance(knob, MidiKnob) for knob in self.knobs) else None)

    @property
    def kinds(self) -> tuple[KnobKind, ...]:
        return tuple("encoder" if _is_endless(knob) else "pot" for knob in self.all_knobs)

    @property
    def converters(self) -> dict[tuple[str, int, int], dict[int, Pot]]:
        """The pots, by their converter and then their knob number."""
        return _by_converter(self.knobs)

    @property
    def input_pots(self) -> dict[tuple[str, int, int], dict[int, Pot]]:
        """Like `converters`, for the inputs."""
        return _by_converter([each.sensor for each in self.inputs])

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(each.name or f"input {number + 1}" for number, each in enumerate(self.inputs))

    @property
    def output_names(self) -> tuple[str, ...]:
        return tuple(
            (each.name if isinstance(each, Output) else None) or f"{type_of(each)} {number + 1}"
            for number, each in enumerate(self.outputs)
        )

    def _pots(self) -> Iterator[tuple[Pot, str]]:
        for user, groups in (("knob", self.converters), ("input", self.input_pots)):
            yield from ((pot, f"{user} {number}") for pots in groups.values() for number, pot in pots.items())

    def _claims(self) -> Iterator[tuple[str, str]]:
        """Each thing that can have only one user, with a part that uses it."""
        yield from ((f"pin {pin}", user) for pin, user in self._pins())
        yield from ((f"knob {bound.knob}", f"binding {number}") for number, bound in enumerate(self.bindings))
        for number, knob in enumerate(self.all_knobs):
            if isinstance(knob, MidiKnob):
                yield f"MIDI `control` {knob.control} on channel {knob.channel or 'any'}", f"knob {number}"
        for pot, user in self._pots():
            chip, bus, address = pot.device
            location = f"`address` 0x{address:02X} of {pot.driver.interface} bus {bus}"
            yield location, f"the {chip}"
            yield f"`channel` {pot.channel} at {location}", user
        for user, names in (("input", self.input_names), ("output", self.output_names)):
            yield from ((f"the {user} `name` {name!r}", f"{user} {number}") for number, name in enumerate(names))

    def _pins(self) -> Iterator[tuple[int, str]]:
        """Each GPIO pin that is used, with its user."""
        devices = [(pot.driver.interface, *pot.device[1:]) for pot, _ in self._pots()]
        for interface, bus, address in devices + ([("I2C", self.lcd.bus, self.lcd.address)] if self.lcd else []):
            pins = {("I2C", 1): I2C_PINS, ("SPI", 0): (*SPI_PINS, SPI_SELECT_PINS[address % 2])}
            yield from ((pin, f"the {interface} bus") for pin in pins.get((interface, bus), ()))
        yield from ((pin, f"`{name}`") for name, pin in self.buttons.items())
        for number, knob in enumerate(self.knobs):
            if isinstance(knob, Encoder):
                yield knob.pin_a, f"knob {number}'s `pin_a`"
                yield knob.pin_b, f"knob {number}'s `pin_b`"
        for number, each in enumerate(self.inputs):
            if isinstance(each.sensor, Switch | LightSensor):
                yield each.sensor.pin, f"input {number}"
        yield from ((each.pin, f"output {n}") for n, each in enumerate(self.outputs) if isinstance(each, Output))


def _by_converter(parts: Sequence[object]) -> dict[tuple[str, int, int], dict[int, Pot]]:
    groups: dict[tuple[str, int, int], dict[int, Pot]] = {}
    for number, part in enumerate(parts):
        if isinstance(part, Pot):
            groups.setdefault(part.device, {})[number] = part
    return groups


def _is_endless(knob: AnyKnob) -> bool:
    return knob == "encoder" or isinstance(knob, Encoder) or (isinstance(knob, MidiKnob) and knob.relative is not None)


def classic() -> Hardware:
    """Three pots on an ADS7830 (weight, bias, mode), five buttons and a 16×2 LCD."""
    return Hardware([Pot("ads7830", channel, address=0x4B) for channel in range(3)], CLASSIC_BUTTONS, Lcd())
