"""The broker's tests on conda-forge's newest Mosquitto."""

from tests.platforms.tools import newest_programs, run
from tests.support.checkout import ROOT


def test_the_brokers_tests_pass():
    printed = run("make", "check-mosquitto", f"MOSQUITTO={newest_programs() / 'sbin/mosquitto'}", "ARGS=", cwd=ROOT)
    assert " passed" in printed
