"""Inputs and outputs: the board file, the limits of each actuator, and whole projects on the simulated kit."""

import itertools
import re
import signal
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from gpiozero.pins.mock import MockChargingPin, MockPWMPin

from edge_node.wiring.diagram import draw
from knobnet_edge.actuators import Actuators
from knobnet_edge.api import Board, Buzzer, Hardware, Input, Led, LightSensor, Pot, PwmLed, Servo, Switch, classic
from knobnet_edge.board_file import BoardFile, parse_board_file, read_board_file
from knobnet_edge.board_writer import render
from knobnet_edge.doctor import examine
from knobnet_edge.live_link import LiveLink
from knobnet_edge.sensors import Sensors
from knobnet_shared.commands.bench import RecordCase
from knobnet_shared.commands.rooms import SwitchChallenge
from knobnet_shared.commands.workshop import Train
from knobnet_shared.errors import KnobnetError
from tests.edge.simulated.kit import CONVERTER
from tests.support.system import System
from tests.support.waiting import wait_for

REPO = Path(__file__).parents[2]
SWITCH = '[[input]]\ntype = "switch"\npin = 23\n'
SERVO = SWITCH + '[[output]]\ntype = "servo"\npin = 12\n'


def wiring(name):
    return read_board_file(REPO / f"edge_node/wiring/{name}.toml").hardware


@pytest.fixture
def pwm(kit):
    """Gives a pin that can do PWM, as every pin can under lgpio."""
    kit.pins.pin_class = MockPWMPin
    return kit.pins.pin


def angle(pin):
    return (pin.state * 20 - 1.5) * 180  # from the pulse's milliseconds


def test_a_file_keeps_every_part_and_has_the_lowest_version_that_will_do():
    inputs = [Input(Pot("ads7830", 3, reverse=True), "x", (-1.0, 1.0)), Input(Switch(23)), Input(LightSensor(24))]
    outputs = [Led(16, active_low=True), PwmLed(18, name="lamp"), Buzzer(20, range=(1.0, 0.0)), Servo(12, rest=10.0)]
    board = BoardFile(replace(classic(), inputs=inputs, outputs=outputs))
    assert parse_board_file(render(board).encode()) == board
    assert render(board).startswith("version = 2")
    assert render(BoardFile(classic())).startswith("version = 1")
    with pytest.raises(KnobnetError, match="need `version = 2`"):
        parse_board_file(f"version = 1\n{SWITCH}".encode())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SWITCH + "range = [1, 1]", "input 0: `range` must be two different"),
        (SWITCH + "range = [0, nan]", "`range` must be two different"),
        (SWITCH + 'name = ""', "`name` must be one line"),
        (SWITCH + SWITCH, "input 0 and input 1 both use pin 23"),
        (SWITCH + '[[output]]\ntype = "led"\npin = 23', "input 0 and output 0 both use pin 23"),
        (SWITCH + '[[output]]\ntype = "pwmled"\npin = 18', "Did you mean `pwm-led`"),
        ('[[output]]\ntype = "led"\npin = 18', r"Add an `\[\[input\]\]`"),
        (SERVO + "angles = [0, 180]", "`angles` must be two different numbers within ±90"),
        (SERVO + "rest = 60", "`rest` must be within `angles`"),
        (SERVO + "speed = 0", "`speed` must be from"),
        ('[[knob]]\ntype = "ads7830"\nchannel = 0\n[[input]]\ntype = "ads7830"\nchannel = 0', "knob 0 and input 0"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(KnobnetError, match=cause):
        parse_board_file(f"version = 2\n{text}".encode())


def test_no_network_can_flash_buzz_or_swing_past_the_limits(kit, pwm):
    lamp, horn, led, buzzer = pwm(18), pwm(12), kit.pins.pin(16), kit.pins.pin(20)
    parts = [Led(16), Buzzer(20), PwmLed(18), Servo(12, angles=(-30, 60), rest=0, speed=90)]
    with closing(Actuators(parts)) as actuators:
        angles, levels = [angle(horn)], [lamp.state]
        for poll in range(300):
            actuators.drive([1e12 if poll % 2 or poll >= 100 else -1e12] * 4, poll / 100)
            angles.append(angle(horn))
            levels.append(lamp.state)
        assert 4 <= len(led.states) <= 9
        assert 3 <= len(buzzer.states) <= 7
        assert max(abs(after - before) for before, after in itertools.pairwise(angles)) <= 0.9 + 1e-6
        assert max(abs(after - before) for before, after in itertools.pairwise(levels)) <= 0.06 + 1e-6
        assert (max(angles), lamp.state, led.state, buzzer.state) == (pytest.approx(60), 1, True, True)
        for poll in range(300, 400):
            actuators.drive([], poll / 100)
        assert (angle(horn), lamp.state, led.state, buzzer.state) == (pytest.approx(0), 0, False, False)


def test_closing_brings_a_servo_home_before_it_lets_go(kit, pwm):
    horn, led = pwm(12), kit.pins.pin(16)
    with closing(Actuators([Servo(12, speed=360), Led(16, active_low=True)])) as actuators:
        assert led.state
        for poll in range(30):
            actuators.drive([1, 1], poll / 100)
        assert (angle(horn), led.state) == (pytest.approx(45), False)
    pulses = [each for each in horn.states if each.state]
    assert (angle(pulses[-1]), horn.frequency, led.function) == (pytest.approx(0), None, "input")


def test_outputs_are_believed_only_while_the_service_answers():
    link = LiveLink()
    sent = []
    for poll in range(1000):
        link.values = [min(poll, 500)]
        sent += filter(None, [link.take(poll / 250)])
    assert 80 < len(sent) <= 102
    assert [each["values"] for each in sent[-2:]] == [[500], [500]]
    link.receive({"seq": sent[-1]["seq"], "values": [0.5]}, 4)
    link.receive({"seq": 1, "values": [0.9]}, 4)
    assert (link.outputs(6.9), link.outputs(7.1)) == ([0.5], [])
    link.receive({"seq": sent[-1]["seq"], "values": [None]}, 8)
    assert link.outputs(8) == []


def test_a_light_sensor_on_a_pin_reads_within_its_range(kit):
    pin = kit.pins.pin(24, pin_class=MockChargingPin, charge_time=0)
    with closing(Sensors([Input(LightSensor(24), range=(10, 20))], {})) as sensors:
        wait_for(lambda: sensors.read() > [12])
        pin.charge_time = 1
        wait_for(lambda: sensors.read() == [10])


def test_two_switches_and_an_led_become_an_xor_gate_as_the_knob_turns(broker_kind, kit, tmp_path):
    led = kit.pins.pin(18)

    def truth_table(board):
        lit = []
        for case in ([0, 0], [0, 1], [1, 0], [1, 1]):
            for pin, closed in zip((23, 24), case, strict=True):
                kit.hold(pin) if closed else kit.release(pin)
            [outputs] = board.predict([case])
            wait_for(lambda case=case: board.client._live.values == case and board.client._live.is_answered)
            wait_for(lambda outputs=outputs: board.outputs == outputs and led.state == (outputs[0] > 0.5))
            lit.append(int(led.state))
        return lit

    with System(tmp_path / "data", broker_kind, dashboard=False) as system:
        with Board(system.account("gate"), wiring("xor-gate")) as board:
            assert truth_table(board) != [0, 1, 1, 0]
            for target in (1, 1, 1, 1, 0, -1, 1, -2, 0):
                lcd = board.wait()
                kit.rotate(17, 27, round((target - lcd.value) / 0.05))
                wait_for(lambda target=target: board.wait().value == target)
                kit.tap(22)
                wait_for(lambda lcd=lcd: board.wait().param != lcd.param)
            assert truth_table(board) == [0, 1, 1, 0]
            kit.release(23)
            wait_for(lambda: led.state)
            changes = len(led.states)
            system.kill("service")
            wait_for(lambda: [each.state for each in led.states[changes:]] == [False, True])
        assert not led.state


def test_the_night_light_of_the_manual_is_taught_by_example(shared_system, room, kit, pwm, board_file):
    manual, lamp = (REPO / "docs/bench.md").read_text("utf-8"), pwm(18)
    hardware = parse_board_file(re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)[0].encode()).hardware
    assert hardware == wiring("night-light")
    assert (REPO / "docs/images/wiring-night-light.svg").read_text("utf-8") == draw(hardware, "the night light")
    examples = [map(float, row) for row in re.findall(r"\| about ([\d.]+) \| ([\d.]+) \|", manual)]
    assert len(examples) == 4
    with Board(board_file, hardware) as board:
        for number, (light, target) in enumerate(examples):
            kit.converter.pots[3] = light
            link = board.client._live
            wait_for(
                lambda link=link, light=light: link.values == pytest.approx([light], abs=0.02) and link.is_answered
            )
            shared_system.call(RecordCase(room, room, (target,), afresh=not number))
        shared_system.call(Train(room, "play"))
        wait_for(lambda: board.wait().solved)
        for light, is_lit in ((0.8, False), (0.15, True)):
            kit.converter.pots[3] = light
            wait_for(lambda is_lit=is_lit: lamp.state > 0.8 if is_lit else lamp.state < 0.2)
        del kit.bus.devices[CONVERTER]
        wait_for(lambda: lamp.state == 0)


def test_a_program_feeds_the_network_and_is_told_when_to_rest(shared_system, room, board_file):
    written, handler = [], signal.getsignal(signal.SIGTERM)
    with Board(board_file, Hardware(outputs=[written.append])) as board:
        assert board.feed([1, 0]) == board.predict([[1, 0]])[0]
        board.tune(1, "bias", [0], 50)
        wait_for(lambda: (written[-1] or 0) > 40)
        with pytest.raises(KnobnetError, match="takes 2 inputs"):
            board.feed([1])
        wait_for(lambda: written[-1] is None)
        board.feed([0, 0])
        wait_for(lambda: written[-1])
        with pytest.raises(SystemExit):
            signal.raise_signal(signal.SIGTERM) if handler is signal.SIG_DFL else pytest.skip("SIGTERM is taken")
    assert (written[-1], signal.getsignal(signal.SIGTERM)) == (None, handler)


def test_outputs_rest_when_an_input_of_the_program_fails(kit, board_file):
    readings, led = [1.0], kit.pins.pin(18)
    hardware = Hardware(inputs=[Input(lambda: readings[0]), Input(Switch(23))], outputs=[Led(18)])
    with pytest.raises(IndexError), Board(board_file, hardware) as board:  # noqa: PT012
        board.tune(1, "bias", [0], 50)
        wait_for(lambda: led.state)
        readings.clear()
        wait_for(lambda: not led.state)


def test_the_doctor_reads_inputs_and_asks_the_room_for_outputs(shared_system, room, kit, pwm, board_file, monkeypatch):
    monkeypatch.setattr("knobnet_edge.doctor.BRIEF_SECONDS", 0.1)
    lamp, board = pwm(18), replace(read_board_file(board_file), hardware=wiring("night-light"))
    kit.converter.pots[3] = 0.5
    findings = list(examine(board))
    assert "Input 0 (ADS7830 channel 3) is steady" in findings[0].text
    assert "takes 2 inputs, and the board sends 1" in findings[-1].text
    shared_system.call(SwitchChallenge(room, "negation"))
    assert list(examine(board))[-1] == (
        True,
        "The room's network takes this board's inputs, and its outputs come back.",
    )
    assert not any(each.state for each in lamp.states)
