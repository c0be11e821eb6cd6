"""`knobnet board setup`, with a simulated maker who reads each question, acts, and answers."""

import pytest

from knobnet.cli import main
from knobnet_edge.board_file import BoardFile, read_board_file
from knobnet_edge.board_writer import render
from knobnet_edge.hardware import classic
from knobnet_edge.parts import Encoder, Lcd, Midi, MidiKnob, Pot
from knobnet_shared.settings import Login
from tests.edge.simulated import converters, midi
from tests.edge.simulated.hd44780 import Hd44780
from tests.edge.simulated.kit import LCD


@pytest.fixture
def set_up(monkeypatch, tmp_path):
    """Each step is a part of the question, and the answer or something to do before pressing Enter."""

    def run(steps, *options):
        def maker(question):
            if not steps:
                raise EOFError
            expected, step = steps.pop(0)
            assert expected in question
            return step if isinstance(step, str) else step() or ""

        monkeypatch.setattr("builtins.input", maker)
        monkeypatch.setattr("knobnet_edge.scan._READING_GAP_SECONDS", 0)
        main(["board", "setup", "--data", str(tmp_path), *options])
        assert not steps
        return read_board_file(tmp_path / "board.toml")

    return run


def sweep(chip, channel, left, right):
    def move(position):
        return lambda: chip.pots.__setitem__(channel, position)

    return [("fully left", move(left)), ("fully right", move(right))]


def test_it_learns_chips_channels_direction_end_stops_and_pins(kit, set_up, tmp_path, capsys):
    login = Login("10.0.0.2", 1883, "pi", "secret")
    (tmp_path / "board.toml").write_text(old := render(BoardFile(classic(), login)))
    kit.converter.pots[:] = [None] * 5 + [0.5, None, None]
    kit.bus.devices[0x3F] = display = Hd44780(20, 4)
    kit.bus.devices[0x48] = old_chip = converters.Pcf8591([0.1, 0.6, 0.9, 0.4], noise=4)
    kit.bus.devices[0x49] = fine_chip = converters.Ads1115([0.5] * 4)
    del kit.bus.devices[LCD]
    board = set_up(
        [
            ("LCD at 0x3F", "20"),
            ("Does it say", "no"),
            ("Does it say", "Yes"),
            ("Which converter is on I2C at 0x4B", ""),
            *sweep(kit.converter, 5, 0.96, 0.04),
            *sweep(kit.converter, 5, 0.96, 0.04),  # the same knob again is no new knob
            *sweep(old_chip, 2, 0.1, 0.9),
            *sweep(fine_chip, 3, 0, 1),
            ("Knob 3", lambda: kit.rotate(27, 17, -20)),
            ("fully right", lambda: kit.rotate(27, 17, 10)),
            ("Knob 4", "done"),
            ("previous layer", ""),
            ("next layer", lambda: kit.tap(21)),
            ("previous parameter", lambda: kit.tap(21)),
            ("previous parameter", ""),
            ("next parameter", lambda: kit.tap(22)),
            ("undo", lambda: kit.tap(4)),
        ]
    )
    reversed_pot, noisy_pot, fine_pot, encoder = board.hardware.knobs
    assert reversed_pot == Pot("ads7830", 5, 0x4B, 1, low=10, high=245, reverse=True)
    assert (noisy_pot.device, noisy_pot.channel, noisy_pot.noise) == (("pcf8591", 1, 0x48), 2, 5)
    assert fine_pot == Pot("ads1115", 3, 0x49, 1, low=0, high=26399)
    assert encoder == Encoder(27, 17)
    assert board.hardware.buttons == {"layer_next": 21, "param_next": 22, "action": 4}
    assert board.hardware.lcd == Lcd(0x3F, 1, 20, 4)
    assert display.lines[3].startswith("Knobnet line 4")
    assert "contrast screw" in capsys.readouterr().out
    assert board.login == login
    assert [path.read_text() for path in tmp_path.glob("*.old")] == [old]


def test_an_lcd_that_stays_blank_can_be_skipped(kit, set_up):
    lcd = [("LCD at 0x27", ""), ("Does it say", "no"), ("Does it say", "skip")]
    knobs = [("Which converter", ""), *sweep(kit.converter, 0, 0, 1), ("Knob 1", "done")]
    assert set_up([*lcd, *knobs, *[("Tap the button", "")] * 5]).hardware.lcd is None


def test_it_finds_an_mcp3008_when_asked_to_look(kit, set_up):
    kit.bus.devices.clear()
    chip = converters.Mcp3008([0.5])
    steps = [("SPI at 0x01", ""), *sweep(chip, 6, 0, 1), ("Knob 1", "done"), *[("Tap", "")] * 5]
    assert set_up(steps, "--spi").hardware.knobs == [Pot("mcp3008", 6, 0, 0, low=0, high=1023)]


def test_setup_that_is_cut_short_leaves_the_file_alone(kit, set_up, tmp_path):
    (tmp_path / "board.toml").write_text("version = 1")
    with pytest.raises(SystemExit, match="Nothing was written"):
        set_up([("What size", "")])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["version = 1"]


def test_it_offers_a_known_controller_its_preset(set_up):
    with midi.installed("X-TOUCH MINI 24:0"):
        board = set_up([("Use a preset", "x-touch-mini-m")], "--midi")
    assert board.hardware.midi == Midi("x-touch-mini-mackie")


def test_it_learns_an_unknown_controller(set_up):
    def play(status, number, values):
        return lambda: midi.send(*(byte for value in values for byte in (status, number, value)))

    steps = [
        ("Knob 0", play(0xB2, 74, range(60, -1, -1))),
        ("fully right", play(0xB2, 74, range(128))),
        ("Knob 1", play(0xB0, 10, [127] * 8 + [126])),
        ("fully right", play(0xB0, 10, [1] * 8 + [2])),
        ("Knob 2", "done"),
        *[("Tap", "")] * 3,
        ("next parameter", play(0x90, 36, [90, 0])),
        ("undo", play(0xB0, 64, [127, 0])),
    ]
    with midi.installed("Box MIDI 1 24:0"):
        hardware = set_up(steps, "--midi").hardware
    assert hardware.knobs == [MidiKnob(74, 3), MidiKnob(10, 1, "1/127")]
    assert hardware.midi == Midi(port="Box MIDI 1", buttons={"param_next": "note 36", "action": "cc 64"})


@pytest.mark.parametrize(("controller", "spared"), [("spi0", {7, 8, 9, 10, 11}), ("spi10", set())])
def test_it_claims_no_pin_of_an_spi_bus_that_is_on(kit, set_up, tmp_path, monkeypatch, controller, spared):
    (tmp_path / controller).mkdir()
    monkeypatch.setattr("knobnet_edge.header.SPI_CONTROLLERS", tmp_path)
    del kit.bus.devices[LCD]
    set_up([("Which converter", ""), *sweep(kit.converter, 0, 0, 1), ("Knob 1", "done"), *[("Tap", "")] * 5])
    claimed = {int(info.name.removeprefix("GPIO")) for info in kit.pins.pins}
    assert set(range(4, 14)) - claimed == spared
