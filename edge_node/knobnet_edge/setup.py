"""`knobnet board setup`: learns a board by asking, and writes its file."""

import secrets
from dataclasses import replace
from pathlib import Path

from knobnet_edge.board_file import BoardFile, read_board_file
from knobnet_edge.board_writer import render, write_board_file
from knobnet_edge.hardware import Hardware
from knobnet_edge.learn_midi import learn_midi
from knobnet_edge.learn_wiring import learn_wiring
from knobnet_edge.systemd import UNIT
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import write_atomically


def set_up(path: Path, *, bus: int, spi: bool, midi: bool) -> None:
    """An existing file is saved aside. Its account, inputs and outputs stay, and the bindings of remaining knobs."""
    try:
        hardware = learn_midi() if midi else learn_wiring(bus, spi)
    except EOFError:
        raise KnobnetError("Setup was cut short. Nothing was written.") from None
    if not hardware.all_knobs:
        raise KnobnetError("No knob was found, so nothing was written. `knobnet board doctor` checks the wiring.")
    board = BoardFile(hardware)
    if path.exists():
        kept = path.with_name(f"{path.name}.{secrets.token_hex(2)}.old")
        try:
            old = read_board_file(path)
            bindings = [binding for binding in old.hardware.bindings if binding.knob < len(hardware.all_knobs)]
            board = replace(old, hardware=_with_live_parts(replace(hardware, bindings=bindings), old.hardware))
        except KnobnetError as error:
            print(f"The old file cannot be read, so its account is not carried over. {error}")
        write_atomically(kept, path.read_bytes(), private=True)
        print(f"The old file is kept as {kept}.")
    write_board_file(path, render(board))
    print(f"Wrote {path}. Start the board: `sudo systemctl start {UNIT}`, or `knobnet board run --config {path}`.")


def _with_live_parts(hardware: Hardware, old: Hardware) -> Hardware:
    try:
        return replace(hardware, inputs=old.inputs, outputs=old.outputs)
    except KnobnetError as error:
        print(f"The old file's inputs and outputs are not carried over. {error}")
        return hardware
