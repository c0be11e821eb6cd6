import errno
import json
import os
import socket
from dataclasses import replace

import pytest

from knobnet.cli import main
from knobnet.launcher.certificate import new_host_key
from knobnet_edge.api import Board, Hardware
from knobnet_edge.board_file import read_board_file
from knobnet_edge.board_writer import save_account
from knobnet_shared.trust import host_certificate
from tests.edge.simulated import converters
from tests.edge.simulated.kit import CONVERTER, LCD


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a small script first on the PATH."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def install(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    install("iw", "echo Power save: off")
    return install


@pytest.fixture
def problems(kit, board_file, program, capsys, monkeypatch):
    monkeypatch.setattr("knobnet_edge.doctor.BRIEF_SECONDS", 0.2)

    def examine(**account):
        login = replace(read_board_file(board_file).login, **account)
        save_account(board_file, login)
        with pytest.raises(SystemExit, match="found a problem"):
            main(["board", "doctor", "--config", str(board_file), "--json"])
        return [each["text"] for each in json.loads(capsys.readouterr().out)["findings"] if not each["ok"]]

    return examine


def test_a_sound_board_passes_with_a_word_on_the_contrast_screw(kit, board_file, program, capsys):
    kit.converter.noise = 2
    main(["board", "doctor", "--config", str(board_file)])
    report = capsys.readouterr().out
    assert "PROBLEM" not in report
    assert "contrast screw" in report
    assert "service is online" in report
    assert "Knobnet doctor" in kit.lcd.text


FAULTS = {
    "do_i2c 0": lambda kit: setattr(kit.bus, "open_error", errno.ENOENT),
    "usermod -aG i2c": lambda kit: setattr(kit.bus, "open_error", errno.EACCES),
    "Nothing answers at 0x4B": lambda kit: kit.bus.devices.pop(CONVERTER),
    "`address = 0x26`": lambda kit: kit.bus.devices.update({0x26: kit.bus.devices.pop(LCD)}),
    '`type = "ads1115"`': lambda kit: kit.bus.devices.update({CONVERTER: converters.Ads1115()}),
    "Knob 1 (ADS7830 channel 1) is floating": lambda kit: kit.converter.pots.__setitem__(1, None),
    "is noisy": lambda kit: kit.bus.devices.update({CONVERTER: converters.Ads7830([0.5, 0, 0], noise=4)}),
    "wires is loose": lambda kit: kit.bus.fail(CONVERTER, after=60),
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_fault_on_the_bus_is_the_one_problem_named(kit, problems, words):
    FAULTS[words](kit)
    [problem] = problems()
    assert words in problem


def test_an_lcd_at_the_other_usual_address_is_no_problem(kit, board_file, program, capsys, monkeypatch):
    monkeypatch.setattr("knobnet_edge.doctor.BRIEF_SECONDS", 0.2)
    kit.bus.devices[0x3F] = kit.bus.devices.pop(LCD)
    main(["board", "doctor", "--config", str(board_file)])
    assert "The LCD at 0x3F answers" in capsys.readouterr().out
    assert "Knobnet doctor" in kit.lcd.text


def test_a_stuck_button_is_named(kit, problems):
    pin = kit.pins.pin(13)
    pin.drive_high = pin.drive_low  # the pull-up cannot lift it
    [problem] = problems()
    assert "param_prev (GPIO 13) is stuck" in problem


def test_wifi_power_saving_is_named(problems, program):
    program("iw", '[ "$2" = lo ] && echo Power save: on')
    [problem] = problems()
    assert "iw dev lo set power_save off" in problem


def test_a_wrong_password_and_an_unreachable_broker_are_told_apart(problems):
    [refused] = problems(password="wrong")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        [unreachable] = problems(port=closed.getsockname()[1])
    assert "password is wrong" in refused
    assert "is unreachable" in unreachable


def test_a_board_that_was_paired_without_a_certificate_is_told_to_pair_again(kit, board_file, program, capsys):
    save_account(board_file, read_board_file(board_file).login, "class-a")
    with pytest.raises(SystemExit, match="1 of"):
        main(["board", "doctor", "--config", str(board_file)])
    assert "password unencrypted" in capsys.readouterr().out


def test_another_host_is_named(problems, shared_system, tmp_path):
    (tmp_path / "key.pem").write_bytes(new_host_key())
    [problem] = problems(port=shared_system.settings.tls_port, certificate=host_certificate(tmp_path / "key.pem"))
    assert "not the host that this board was paired with" in problem


def test_a_cloned_id_is_named(problems, board_file, monkeypatch):
    monkeypatch.setattr("knobnet_edge.doctor.BRIEF_SECONDS", 30)
    with Board(board_file, Hardware()) as twin:
        twin.wait()
        [problem] = problems()
    assert "cloned" in problem


@pytest.mark.parametrize("command", ["doctor", "setup", "pair"])
def test_a_running_board_is_not_disturbed(program, tmp_path, command):
    program("systemctl", '[ "$*" = "is-active knobnet-board" ]')
    with pytest.raises(SystemExit, match="systemctl stop knobnet-board"):
        main(["board", command, "--data", str(tmp_path), *["--host", "127.0.0.1:0"] * (command == "pair")])
