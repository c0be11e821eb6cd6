"""Draws the manual's wiring diagrams from the board files here: python -m edge_node.wiring.diagram"""

from pathlib import Path
from typing import NamedTuple

from knobnet_edge.board_file import read_board_file
from knobnet_edge.hardware import Hardware
from knobnet_edge.live_parts import Led, PwmLed

# The position of each BCM pin on the 40-pin header.
HEADER = dict(enumerate((27, 28, 3, 5, 7, 29, 31, 26, 24, 21, 19, 23, 32, 33, 8, 10, 36, 11, 12, 35, 38, 40, 15, 16)))
HEADER |= {24: 18, 25: 22, 26: 37, 27: 13}

LOW, HIGH, GROUND, SDA, SCL, SIGNAL = "#d97a00", "#cc2222", "#222222", "#1f66c1", "#14854f", "#7a3fb0"
ROW, WIDTH, PITCH = 24, 190, 290
# By the board file's name: the picture's name in docs/images, and its title. An input is drawn as a photoresistor.
DIAGRAMS = {"classic": ("wiring", "the classic board"), "night-light": ("wiring-night-light", "the night light")}


class Wire(NamedTuple):
    """From a box to the one on its right."""

    row: int
    colour: str
    left: str
    right: str


class Drawing:
    """Boxes in three columns, joined by straight wires, so that no two cross."""

    def __init__(self) -> None:
        self.shapes: list[str] = []

    def box(self, column: int, first: int, last: int, title: str) -> None:
        """The title has row `first`."""
        x, y = 20 + column * PITCH, first * ROW
        size = f'width="{WIDTH}" height="{(last - first + 1) * ROW + 4}"'
        self.shapes.insert(0, f'<rect x="{x}" y="{y - 14}" {size} rx="6" fill="#f3f5f8" stroke="#7d8794"/>')
        self.text(x + WIDTH // 2, y + 4, title, 'text-anchor="middle" font-weight="bold"')

    def wires(self, column: int, wires: list[Wire]) -> None:
        start, end = 20 + column * PITCH + WIDTH, 20 + (column + 1) * PITCH
        for row, colour, left, right in wires:
            y = row * ROW
            self.shapes.append(f'<path d="M{start} {y}H{end}" stroke="{colour}" stroke-width="3"/>')
            self.shapes += [f'<circle cx="{x}" cy="{y}" r="4" fill="{colour}"/>' for x in (start, end)]
            self.text(start - 9, y + 4, left, 'text-anchor="end"')
            self.text(end + 9, y + 4, right)

    def text(self, x: int, y: int, words: str, style: str = "") -> None:
        self.shapes.append(f'<text x="{x}" y="{y}" {style}>{words}</text>')


def _supply(row: int, power: str, data: str, clock: str) -> list[Wire]:
    return [
        Wire(row, LOW, "3.3 V, pin 1", power),
        Wire(row + 1, GROUND, "GND, pin 6", "GND"),
        Wire(row + 2, SDA, f"SDA, pin {HEADER[2]}", data),
        Wire(row + 3, SCL, f"SCL, pin {HEADER[3]}", clock),
    ]


def draw(hardware: Hardware, title: str = "the classic board") -> str:
    drawing, row = Drawing(), 1
    for device in hardware.converters | hardware.input_pots:
        (chip, _, address), top = device, row
        drawing.wires(0, _supply(row + 1, "VCC, REF", "SDA", "SCL"))
        drawing.wires(0, [Wire(row + 5, GROUND, "GND, pin 6", "COM")])
        for number, pot in hardware.converters.get(device, {}).items():
            drawing.box(2, row, row + 3, f"Knob {number}: 10K pot")
            legs = [(GROUND, "GND", "left leg"), (SIGNAL, f"A{pot.channel}", "middle leg"), (LOW, "VCC", "right leg")]
            drawing.wires(1, [Wire(row + offset, *leg) for offset, leg in enumerate(legs, 1)])
            row += 5
        for number, pot in hardware.input_pots.get(device, {}).items():
            signal = (SIGNAL, f"A{pot.channel}", "one leg")
            for name, other_leg in (
                (f"Photoresistor: {hardware.input_names[number]}", (LOW, "VCC", "other leg")),
                ("10K resistor", (GROUND, "GND", "other leg")),
            ):
                drawing.box(2, row, row + 2, name)
                drawing.wires(1, [Wire(row + 1, *signal), Wire(row + 2, *other_leg)])
                row += 4
        drawing.box(1, top, row - 2, f"{chip.upper()} at 0x{address:02X}")
    if lcd := hardware.lcd:
        drawing.box(1, row, row + 5, "Level shifter")
        drawing.box(2, row, row + 5, f"{lcd.columns}×{lcd.rows} LCD at 0x{lcd.address:02X}")
        drawing.wires(0, [*_supply(row + 1, "LV", "LV1", "LV2"), Wire(row + 5, HIGH, "5 V, pin 2", "HV")])
        high_side = [(GROUND, "GND", "GND"), (SDA, "HV1", "SDA"), (SCL, "HV2", "SCL"), (HIGH, "HV", "VCC")]
        drawing.wires(1, [Wire(row + offset, *wire) for offset, wire in enumerate(high_side, 2)])
        row += 7
    for name, led in zip(hardware.output_names, hardware.outputs, strict=True):
        if isinstance(led, Led | PwmLed):
            drawing.box(1, row, row + 2, f"LED: {name}")
            long_leg = Wire(row + 1, SIGNAL, f"GPIO {led.pin}, pin {HEADER[led.pin]}", "330 ohms, then long leg")
            drawing.wires(0, [long_leg, Wire(row + 2, GROUND, "GND, pin 14", "short leg")])
            row += 4
    if count := len(hardware.buttons):
        drawing.box(1, row, row + count + 1, f"{count} buttons")
        for button_row, (button, pin) in enumerate(hardware.buttons.items(), row + 1):
            drawing.wires(0, [Wire(button_row, SIGNAL, f"GPIO {pin}, pin {HEADER[pin]}", button)])
        drawing.wires(0, [Wire(row + count + 1, GROUND, "GND, pin 39", "the other leg of each")])
        row += count + 3
    row -= 2
    drawing.box(0, 1, row, "Raspberry Pi")
    width, height = 40 + 2 * PITCH + WIDTH, (row + 1) * ROW
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
            f'font-size="13"><title>Wiring of {title}</title><rect width="100%" height="100%" fill="white"/>',
            *drawing.shapes,
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    for board, (picture, about) in DIAGRAMS.items():
        wiring = draw(read_board_file(Path(__file__).with_name(f"{board}.toml")).hardware, about)
        (Path(__file__).parents[2] / f"docs/images/{picture}.svg").write_text(wiring, encoding="utf-8")
