"""Everything is killed while the host goes from class to class."""

import contextlib
import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from knobnet_shared.commands.classroom import AddStudents, ListCodes, NewClass, OpenClass, SetClass
from knobnet_shared.commands.rooms import PredictRoom
from knobnet_shared.errors import KnobnetError
from tests.support.system import System
from tests.support.waiting import wait_for

CLASSES = ("Monday", "Friday")
CASE = [1, 1]


def present(system):
    return system.call(ListCodes()).result, system.call(PredictRoom("main", [CASE])).result


def switch_until_cut_off(system, opened):
    with contextlib.suppress(KnobnetError):
        for name in itertools.cycle(CLASSES):
            system.call(OpenClass(name))
            opened.append(name)


@pytest.mark.parametrize("rounds", [2, pytest.param(50, marks=[pytest.mark.chaos, pytest.mark.timeout(1200)])])
def test_one_class_is_open_afterwards_and_both_are_whole(tmp_path, rounds):
    rng = random.Random(rounds)
    with ThreadPoolExecutor(1) as pool, System(tmp_path / "data", dashboard=False) as system:
        system.call(SetClass(name=CLASSES[0]))
        system.call(AddStudents("Ada\nBo"))
        system.call(NewClass(CLASSES[1]))
        system.call(AddStudents("Cy"))
        for number in range(rounds):
            board, left, opened = system.board("pi"), {}, []
            for name, sign in zip(CLASSES, (1, -1), strict=True):
                system.call(OpenClass(name))
                assert "error" not in board.tune(1, "bias", (0,), sign * (1 + number / 20))
                left[name] = present(system)
            assert left["Monday"][1] != left["Friday"][1]
            board.close()

            switching = pool.submit(switch_until_cut_off, system, opened)
            wait_for(lambda opened=opened: len(opened) > 2)
            time.sleep(rng.uniform(0, 0.1))
            system.kill("all")
            switching.result()
            system.start()

            assert present(system) in left.values()
            for name in CLASSES:
                system.call(OpenClass(name))
                assert present(system) == left[name]
        assert not system.crashes
