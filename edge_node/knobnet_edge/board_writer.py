"""Writes board files. They hold a password, so only their owner may read them."""

from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import tomlkit

from knobnet_edge.board_file import VERSION, BoardFile
from knobnet_edge.hardware import classic
from knobnet_edge.live_parts import Input, Output, type_of
from knobnet_edge.parts import Encoder, MidiKnob, Pot
from knobnet_shared.files import write_atomically
from knobnet_shared.settings import Login


def render(board: BoardFile) -> str:
    hardware = board.hardware
    midi = hardware.midi and _settings(hardware.midi)
    sections = {
        "layout": None if hardware.layout == "auto" else hardware.layout,
        "account": board.login and _account(board.login, board.instance),
        "lcd": hardware.lcd and _with_hex(asdict(hardware.lcd)),
        "buttons": dict(hardware.buttons),
        "midi": midi and {key: value for key, value in midi.items() if value},
        "knob": [_knob(knob) for knob in hardware.knobs if isinstance(knob, Pot | Encoder | MidiKnob)],
        "binding": [{"knob": binding.knob, **asdict(binding.param)} for binding in hardware.bindings],
        "input": [_input(each) for each in hardware.inputs],
        "output": [{"type": type_of(each), **_settings(each)} for each in hardware.outputs if isinstance(each, Output)],
    }
    is_pinned = board.login and board.login.certificate
    version = (
        VERSION if hardware.inputs or is_pinned else 1
    )  # the lowest that will do, for a board with an older Knobnet
    return tomlkit.dumps({"version": version, **{key: section for key, section in sections.items() if section}})


def write_board_file(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(path, text.encode(), private=True)


def save_account(path: Path, login: Login, instance: str = "") -> None:
    """Change only the account: the rest of the file keeps its comments. A new file gets the classic wiring."""
    text = path.read_text("utf-8-sig") if path.exists() else ""
    document = tomlkit.parse(text or render(BoardFile(classic(), login)))
    keys = {key.lower(): key for key in document}
    document[keys.get("account", "account")] = _account(login, instance)
    if login.certificate:
        document[keys.get("version", "version")] = VERSION
    write_board_file(path, document.as_string())


def _account(login: Login, instance: str) -> dict[str, Any]:
    account = _settings(login) | ({"instance": instance} if instance else {})
    if certificate := account.pop("certificate", None):
        account["certificate"] = tomlkit.string(certificate, multiline=True)
    return account


def _knob(knob: Pot | Encoder | MidiKnob) -> dict[str, Any]:
    settings = _settings(knob)
    kind = settings.pop("chip", "encoder" if isinstance(knob, Encoder) else "midi")
    return {"type": kind, **_with_hex(settings)}


def _input(part: Input) -> dict[str, Any]:
    settings = {"type": type_of(part.sensor), **_settings(part), **_with_hex(_settings(part.sensor))}
    return {key: value for key, value in settings.items() if key not in ("sensor", "chip")}


def _settings(part: Any) -> dict[str, Any]:
    """The fields that differ from their defaults."""
    values = asdict(part)
    return {field.name: values[field.name] for field in fields(part) if values[field.name] != field.default}


def _with_hex(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: tomlkit.value(f"0x{value:02X}") if key == "address" else value for key, value in settings.items()}
