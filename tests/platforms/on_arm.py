"""Run by ARM Python, with a board file: the agent and its real drivers, on the simulated kit."""

import platform
import struct
import sys

from knobnet_edge import discovery, doctor, pairing, setup  # noqa: F401 (they must import with a board's libraries)
from knobnet_edge.api import Board
from tests.edge.simulated.kit import classic_kit
from tests.support.waiting import wait_for

with classic_kit() as kit, Board(sys.argv[1]) as board:
    wait_for(lambda: "w1.1.1" in kit.lcd.text, what=lambda: kit.lcd.text)
    kit.converter.pots[0] = 1.0
    wait_for(lambda: "w1.1.1 +3.00" in kit.lcd.text, what=lambda: kit.lcd.text)
    kit.tap("param_next")
    wait_for(lambda: "w1.1.2" in kit.lcd.text, what=lambda: kit.lcd.text)
    assert len(board.predict([[0, 1], [1, 1]])) == 2
print(platform.machine(), 8 * struct.calcsize("P"))
