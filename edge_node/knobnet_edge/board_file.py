"""The board file: a board's account and hardware, in TOML. docs/board-file.md is the reference."""

import re
import ssl
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from knobnet_edge.chips import chip_names
from knobnet_edge.hardware import Hardware
from knobnet_edge.live_parts import OUTPUTS, PIN_SENSORS, Input, Output
from knobnet_edge.parts import Encoder, Knob, Lcd, Midi, MidiKnob, Pot, check_range
from knobnet_edge.tables import build, choose, convert, entries, within
from knobnet_shared.errors import KnobnetError
from knobnet_shared.ids import check_id
from knobnet_shared.messages import Binding, ButtonName, Layout, Param
from knobnet_shared.settings import Login
from knobnet_shared.trust import pinned_context

T = TypeVar("T")

VERSION = 2  # it adds inputs, outputs and the host's certificate
BOARD_FILE_BYTES = 64 * 1024
BOARD_LINE_LENGTH = 500  # the TOML reader's work grows with the square of a dotted key's length
_KEYS = ("version", "layout", "account", "lcd", "buttons", "knob", "midi", "binding", "input", "output")
_TWO_PAIRS = "Begin each {0} with `[[{0}]]`, in two pairs of brackets."


@dataclass(frozen=True)
class BoardFile:
    hardware: Hardware
    login: Login | None = None  # None until the board is paired
    instance: str = ""  # names the host that paired it, so that it is found again at another address


def read_board_file(path: Path) -> BoardFile:
    try:
        with path.open("rb") as file:
            content = file.read(BOARD_FILE_BYTES + 1)
    except FileNotFoundError:
        raise KnobnetError(f"There is no board file at {path}. `knobnet board setup` writes one.") from None
    with within(str(path)):
        return parse_board_file(content)


def parse_board_file(content: bytes) -> BoardFile:
    document = entries(_load(content))
    if "version" not in document:
        raise KnobnetError(f"`version` is missing. Make `version = {VERSION}` the first line.")
    if (version := convert("version", document["version"], int)) > VERSION:
        raise KnobnetError(f"`version` {version!s:.20} is from a newer Knobnet; this one reads {VERSION}. Upgrade it.")
    check_range("version", version, range(1, VERSION + 1))
    document = entries(document, _KEYS)
    if version < VERSION and document.keys() & {"input", "output"}:
        raise KnobnetError(f"`[[input]]` and `[[output]]` need `version = {VERSION}`. Change the first line.")

    def table(key: str, read: Callable[[object], T]) -> T | None:
        with within(f"[{key}]"):
            return read(document[key]) if key in document else None

    hardware = Hardware(
        knobs=_each("knob", document.get("knob", []), _knob),
        buttons=convert("buttons", document.get("buttons", {}), dict[ButtonName, int]),
        lcd=table("lcd", lambda found: build(Lcd, found)),
        midi=table("midi", lambda found: build(Midi, found)),
        layout=convert("layout", document.get("layout", "auto"), Layout),
        bindings=_each("binding", document.get("binding", []), _binding),
        inputs=_each("input", document.get("input", []), _input),
        outputs=_each("output", document.get("output", []), _output),
    )
    if hardware.outputs and not hardware.inputs:
        raise KnobnetError("An `[[output]]` shows what the network makes of the inputs. Add an `[[input]]` for each.")
    return BoardFile(hardware, *table("account", read_account) or (None, ""))


def read_account(table: object) -> tuple[Login, str]:
    """The login, and the host's instance."""
    found = entries(table)
    instance = convert("instance", found.pop("instance", ""), str)
    login = build(Login, {"port": 1883, **found})
    check_range("port", login.port, range(1, 65536))
    with within("`username`"):
        check_id(login.username, "board")
    if not re.fullmatch(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9a-fA-F]*:[0-9a-fA-F]*:[\w:.%]*", login.host, re.ASCII):
        raise KnobnetError('`host` must be a bare name or address, such as "192.168.1.20". The port goes in `port`.')
    if not re.fullmatch(r"[^+#\x00-\x1f]+", login.prefix):
        raise KnobnetError("`prefix` must be the start of a topic, without + or #.")
    if login.ca_file is not None and not login.ca_file.isprintable():
        raise KnobnetError("`ca_file` must be a file's path. On Windows, put it in 'single quotes'.")
    if login.certificate is not None:
        _check_certificate(login.certificate)
        if login.ca_file is not None:
            raise KnobnetError("`certificate` and `ca_file` both say whom to trust. Take one out.")
        login = replace(login, tls=True)
    return login, instance


def _check_certificate(certificate: str) -> None:
    try:
        pinned_context(certificate)
    except (ssl.SSLError, ValueError, TypeError):
        raise KnobnetError("`certificate` is damaged. Take `[account]` out, and pair the board again.") from None


def _load(content: bytes) -> object:
    if len(content) > BOARD_FILE_BYTES:
        raise KnobnetError(f"A board file has at most {BOARD_FILE_BYTES // 1024} kB. Is this the right file?")
    for number, line in enumerate(content.split(b"\n"), 1):
        if len(line) > BOARD_LINE_LENGTH:
            raise KnobnetError(f"Line {number} is longer than {BOARD_LINE_LENGTH} characters. Split it.")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise KnobnetError("This is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise KnobnetError("Its brackets are nested too deeply. A board file needs two levels.") from None
    except tomllib.TOMLDecodeError as error:
        cure = 'Lines read key = value, with text in "quotes".'
        if single := re.search(rb"^[ \t]*\[(knob|binding|input|output)\]", content, re.MULTILINE):
            cure = _TWO_PAIRS.format(single[1].decode())
        raise KnobnetError(f"This is not TOML: {error}. {cure}") from None


def _each(key: str, tables: object, read: Callable[[object], T]) -> list[T]:
    if not isinstance(tables, list):
        raise KnobnetError(_TWO_PAIRS.format(key))
    found = []
    for number, table in enumerate(tables):
        with within(f"{key} {number}"):
            found.append(read(table))
    return found


def _take_type(found: dict[str, object], types: list[str]) -> str:
    if "type" not in found:
        raise KnobnetError(f"`type` is missing. Use one of {', '.join(types)}.")
    return choose("type", found.pop("type"), types)


def _input(table: object) -> Input:
    found = entries(table)
    kind = _take_type(found, [*chip_names(), *PIN_SENSORS])
    own = {key: found.pop(key) for key in ("name", "range") if key in found}
    sensor = build(PIN_SENSORS[kind], found) if kind in PIN_SENSORS else build(Pot, found, chip=kind)
    return build(Input, own, sensor=sensor)


def _output(table: object) -> Output:
    found = entries(table)
    return build(OUTPUTS[_take_type(found, list(OUTPUTS))], found)


def _knob(table: object) -> Knob:
    found = entries(table)
    match _take_type(found, [*chip_names(), "encoder", "midi"]):
        case "encoder":
            return build(Encoder, found)
        case "midi":
            return build(MidiKnob, found)
        case chip:
            return build(Pot, found, chip=chip)


def _binding(table: object) -> Binding:
    found = entries(table, ("knob", "layer", "kind", "index"))
    knob = {"knob": found.pop("knob")} if "knob" in found else {}
    param = build(Param, found)
    if len(param.index) not in ((1,) if param.kind == "bias" else (2, 3, 4)):
        raise KnobnetError("`index` must be [unit] for a bias, and [unit, input] for a dense layer's weight.")
    return build(Binding, knob, param=param)
