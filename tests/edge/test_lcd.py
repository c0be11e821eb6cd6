from contextlib import closing
from types import SimpleNamespace

import pytest
from RPLCD.i2c import CharLCD

from knobnet_edge.lcd import REFRESH_SECONDS, LcdPainter, LcdScreen
from knobnet_edge.parts import Lcd
from tests.edge.simulated.hd44780 import Hd44780
from tests.edge.simulated.kit import LCD
from tests.support.waiting import wait_for

BEFORE = ["L1 w1,2    +0.95", "loss 0.2513 down"]
AFTER = ["L1 w1,2    +1.00", "loss 0.2478 down"]


@pytest.fixture
def painter(kit, monkeypatch):
    for module in ("RPLCD.common", "knobnet_edge.backpack"):  # the simulated display is never busy
        monkeypatch.setattr(f"{module}.time", SimpleNamespace(sleep=lambda seconds: None))
    with closing(LcdPainter(Lcd())) as painter:
        painter.paint(BEFORE, 0)
        yield painter


def writes(kit, action):
    before = kit.bus.writes[LCD]
    action()
    return kit.bus.writes[LCD] - before


def test_a_value_change_costs_under_a_quarter_of_rplcds_redraw(kit, painter):
    ours = writes(kit, lambda: painter.paint(AFTER, 0))
    assert kit.lcd.lines == AFTER
    assert writes(kit, lambda: painter.paint(AFTER, 0)) == 0
    stock = CharLCD("PCF8574", LCD, cols=16, rows=2, auto_linebreaks=False)

    def redraw():
        for row, line in enumerate(BEFORE):
            stock.cursor_pos = (row, 0)
            stock.write_string(line)

    with closing(stock.bus):
        assert writes(kit, redraw) == 272
    assert kit.lcd.lines == BEFORE
    assert ours <= 272 / 4


def test_text_is_cut_padded_and_kept_to_the_displays_characters(kit):
    kit.bus.devices[0x3F] = display = Hd44780(20, 4)
    with closing(LcdPainter(Lcd(0x3F, columns=20, rows=4))) as painter:
        painter.paint(["a" * 30, "Zoë\n~\\", "", "fourth", "fifth"], 0)
    assert display.lines == [line.ljust(20) for line in ("a" * 20, "Zo????", "", "fourth")]


def test_an_error_at_any_transfer_is_mended_by_the_next_paint(kit, painter):
    for after in range(writes(kit, lambda: painter.paint(AFTER, 0)) + 1):
        painter.paint(BEFORE, 0)
        kit.bus.fail(LCD, after)
        painter.paint(AFTER, 0)
        assert painter.error
        painter.paint(AFTER, 0)
        assert kit.lcd.lines == AFTER, after
    assert len(kit.bus.handles) == 1


def test_an_error_at_any_transfer_of_starting_up_is_mended_too(kit, painter):
    kit.lcd.power_up()
    for after in range(writes(kit, lambda: painter.paint(AFTER, 0))):
        kit.lcd.power_up()
        kit.bus.fail(LCD, after)
        painter.paint(AFTER, 0)
        painter.paint(AFTER, 0)
        assert kit.lcd.lines == AFTER, after


def test_a_write_lost_to_noise_is_mended_when_idle(kit, painter):
    garbled, now = 0, 0
    for after in range(1, writes(kit, lambda: painter.paint(AFTER, 0))):
        painter.paint(BEFORE, now)
        kit.bus.fail(LCD, after, silently=True)
        painter.paint(AFTER, now)
        garbled += kit.lcd.lines != AFTER
        now += REFRESH_SECONDS
        painter.paint(AFTER, now)
        assert kit.lcd.lines == AFTER, after
    assert garbled > 10


def test_the_idle_refresh_never_clears_the_display(kit, painter):
    clears = kit.lcd.clears
    assert writes(kit, lambda: painter.paint(BEFORE, REFRESH_SECONDS)) > 32
    assert (kit.lcd.clears, kit.lcd.lines) == (clears, BEFORE)


def test_a_brief_loss_of_power_is_noticed_with_nothing_to_draw(kit, painter):
    kit.lcd.power_up()
    painter.paint(BEFORE, 0)
    assert kit.lcd.lines == BEFORE


@pytest.mark.parametrize(("named", "real"), [(0x27, 0x3F), (0x3F, 0x27)])
def test_a_running_board_finds_its_lcd_at_the_other_usual_address(kit, named, real):
    del kit.bus.devices[LCD]
    with closing(LcdScreen(Lcd(named))) as screen:
        screen.show(BEFORE)
        wait_for(lambda: kit.bus.transfers[real])
        kit.bus.devices[real] = kit.lcd  # plugged in late
        wait_for(lambda: kit.lcd.lines == BEFORE)


def test_a_loose_wire_does_not_move_the_text_to_a_second_display(kit, painter):
    kit.bus.devices[0x3F] = kit.bus.devices.pop(LCD)
    for _ in range(2):
        painter.paint(AFTER, 0)
    assert painter.error
    assert not kit.bus.transfers[0x3F]
