import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from knobnet_edge.agent import open_sources
from knobnet_edge.hardware import Hardware
from knobnet_edge.midi_system import port_names
from knobnet_edge.parts import Midi, MidiKnob
from knobnet_shared.errors import KnobnetError
from tests.edge.simulated import midi, supriya


@contextmanager
def controller(port, hardware, controls):
    with midi.installed(port), closing(next(open_sources(hardware))) as source:
        source.poll(controls, 0)
        yield source


@pytest.mark.parametrize(
    ("preset", "port", "knobs", "message", "call"),
    [
        ("nanokontrol2", "nanoKONTROL2 MIDI 1 20:0", 16, (0xB0, 17, 127), ("turn", 1, 1.0)),
        ("nanokontrol2", "nanoKONTROL2 1", 16, (0xB0, 0, 0), ("turn", 8, 0.0)),
        ("nanokontrol2", "nanoKONTROL2 1", 16, (0xB0, 44, 127), ("press", "param_next", "short")),
        ("midimix", "MIDI Mix", 33, (0xB0, 47, 127), ("turn", 12, 1.0)),
        ("midimix", "MIDI Mix", 33, (0xB0, 62, 127), ("turn", 32, 1.0)),
        ("midimix", "MIDI Mix", 33, (0x90, 25, 127), ("press", "param_prev", "short")),
        ("x-touch-mini", "X-TOUCH MINI", 16, (0xBA, 11, 127), ("turn", 8, 1.0)),
        ("x-touch-mini-mackie", "X-TOUCH MINI", 8, (0xB0, 23, 67), ("nudge", 7, -3)),
    ],
)
def test_a_preset_knows_the_factory_mapping(controls, preset, port, knobs, message, call):
    hardware = Hardware(midi=Midi(preset))
    with controller(port, hardware, controls) as source:
        midi.send(0xF8, 0xB5, *message[1:2], 0, *message)  # a clock tick and another channel come first
        source.poll(controls, 0)
    assert len(hardware.kinds) == knobs
    assert controls.calls == [call]


@pytest.mark.parametrize("relative", ["1/65", "65/1", "65/63", "1/127"])
def test_each_relative_code_is_one_click_up_and_one_down(controls, relative):
    with controller("Box", Hardware([MidiKnob(9, relative=relative)]), controls) as source:
        for value in relative.split("/"):
            midi.send(0xB3, 9, int(value))
        source.poll(controls, 0)
    assert controls.calls == [("nudge", 0, 1), ("nudge", 0, -1)]


def test_a_controller_unplugged_with_a_button_down_stops_repeating_and_comes_back(controls):
    with controller("Box 20:0", Hardware([MidiKnob(9)], midi=Midi(buttons={"param_next": "Note 3"})), controls) as box:
        midi.send(0x90, 3, 100)
        box.poll(controls, 0)
        midi.plugged_in.clear()
        box.poll(controls, 2)
        assert box.fault == ("No MIDI device", "Plug it in")
        midi.plugged_in.append("Box 24:0")
        box.poll(controls, 4)
        midi.send(0xB0, 9, 127)
        box.poll(controls, 4)
    assert box.fault is None
    assert controls.calls == [("press", "param_next", "short"), ("place", {0: None}), ("turn", 0, 1.0)]


def test_a_machine_without_a_sequencer_is_told_the_cure(monkeypatch):
    def no_sequencer(**_options):
        raise SystemError("error creating ALSA sequencer client object")

    monkeypatch.setattr(midi, "get_devices", no_sequencer)
    with midi.installed(), pytest.raises(KnobnetError, match="modprobe snd-seq"):
        next(open_sources(Hardware([MidiKnob(9)])))


def test_a_controller_is_found_again_by_another_thread_than_the_one_that_opened_the_board(controls):
    with controller("Box", Hardware([MidiKnob(9)]), controls) as box, ThreadPoolExecutor(1) as poller:
        midi.plugged_in.clear()
        poller.submit(box.poll, controls, 2).result()
        assert box.fault
        midi.plugged_in.append("Box")
        poller.submit(box.poll, controls, 4).result()
        midi.send(0xB0, 9, 127)
        box.poll(controls, 4)
    assert controls.calls[-1] == ("turn", 0, 1.0)


def test_a_listing_that_fails_once_does_not_end_the_board(controls, monkeypatch):
    def gone(**_options):
        raise SystemError("the 'portNumber' argument is invalid")

    with controller("Box", Hardware([MidiKnob(9)]), controls) as box:
        with monkeypatch.context() as patch:
            patch.setattr(midi, "get_devices", gone)
            box.poll(controls, 2)
        assert box.fault
        box.poll(controls, 4)
        assert box.fault is None


@pytest.mark.parametrize(("minor", "library"), [(12, "python-rtmidi"), (13, "supriya-midi"), (15, "supriya-midi")])
def test_the_extra_and_the_advice_name_the_library_that_has_a_wheel(monkeypatch, minor, library):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    extra = map(Requirement, project["optional-dependencies"]["midi"])
    python = {"python_version": f"3.{minor}"}
    assert [each.name for each in extra if not each.marker or each.marker.evaluate(python)] == ["mido", library]
    monkeypatch.setitem(sys.modules, "mido", None)
    monkeypatch.setattr("knobnet_edge.midi_system.sys", SimpleNamespace(version_info=(3, minor), executable="python"))
    with pytest.raises(KnobnetError, match=f"pip install mido {library}`"):
        port_names()


def test_without_python_rtmidi_a_controller_plays_through_supriya_midi(controls, monkeypatch):
    monkeypatch.setitem(sys.modules, "rtmidi", None)
    monkeypatch.setitem(sys.modules, "supriya_midi", supriya)
    with closing(next(open_sources(Hardware([MidiKnob(9)], midi=Midi(port="Box"))))) as box:
        box.poll(controls, 0)
        assert box.fault
        supriya.cables.update({"Piano": [[0xB0, 9, 64]], "Box": [[0xB0, 9, 0], [0xB0, 9, 127]]})
        box.poll(controls, 2)
    supriya.cables.clear()
    assert controls.calls == [("turn", 0, 0.0), ("turn", 0, 1.0)]
