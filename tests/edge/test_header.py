"""gpiozero's real lgpio pins, on a Pi 5 with each kernel's numbering."""

import sys
from contextlib import closing

import pytest
from gpiozero import Device
from gpiozero.pins.local import LocalPiFactory

from knobnet_edge.converters.mcp3008 import Mcp3008
from knobnet_edge.pins import PinButton
from knobnet_shared.errors import KnobnetError
from tests.edge.simulated import lgpio

HEADER, INNER = "pinctrl-rp1", "gpio-brcmstb@107d508500"


@pytest.fixture
def pi(tmp_path, monkeypatch):
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda factory: 0xC04170)
    for folder in ("DEVICES", "SPI_CONTROLLERS"):
        monkeypatch.setattr(f"knobnet_edge.header.{folder}", tmp_path)

    def boot(labels, spi=False):
        lgpio.labels, lgpio.busy, lgpio.claims = labels, {7, 8} if spi else set(), {}
        for name in [*(f"gpiochip{chip}" for chip in labels), *["spi0"] * spi]:
            (tmp_path / name).touch()

    yield boot
    if Device.pin_factory:
        Device.pin_factory.close()
    assert not lgpio.handles


@pytest.mark.parametrize(
    ("chip", "others"), [(4, range(4)), (0, range(10, 14)), (11, range(12, 16)), (15, range(11, 15)), (15, [0, 4])]
)
def test_the_headers_chip_is_found_by_its_label(pi, controls, chip, others):
    pi({**dict.fromkeys(others, INNER), others[0]: None, chip: HEADER})
    with closing(PinButton("action", 5)) as button:
        for level in (0, 1):
            lgpio.callbacks[chip, 5](chip, 5, level, 0)
        button.poll(controls, 0)
    assert list(lgpio.claims) == [(chip, 5)]
    assert controls.calls == [("press", "action", "short")]


@pytest.mark.parametrize(
    ("labels", "words"),
    [({15: None}, "gpiochip15: 'can not open gpiochip'"), ({0: INNER}, f"gpiochip0 is {INNER}"), ({}, "no /dev/gpio")],
)
def test_what_lgpio_finds_in_its_place_is_shown(pi, labels, words):
    pi(labels)
    with pytest.raises(KnobnetError, match=words):
        PinButton("action", 5)


def test_an_lgpio_that_fails_on_import_shows_its_own_error(pi, tmp_path, monkeypatch):
    (tmp_path / "lgpio.py").write_text("open('.lgd-nfy-3')")  # as it does in a folder that it cannot write to
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "lgpio")
    with pytest.raises(KnobnetError, match=r"lgpio: .* '.lgd-nfy-3'.* may write to"):
        PinButton("action", 5)


def test_a_button_on_a_chip_select_is_told_that_spi_has_it(pi):
    pi({0: HEADER}, spi=True)
    with pytest.raises(KnobnetError, match=r"'GPIO busy'.* SPI is on"):
        PinButton("action", 7)


def test_spi_that_cannot_be_opened_says_why_and_keeps_its_pins(pi):
    pi({0: HEADER}, spi=True)
    with pytest.raises(KnobnetError, match=r"'can not open SPI device'.* usermod -aG spi"):
        Mcp3008(0, 0).read(0)
    assert not lgpio.claims
