"""The configuration's form for each version. The newer programs here only say their version; they are no brokers."""

import re

import pytest

from knobnet.launcher.mosquitto import find_mosquitto
from knobnet.launcher.mosquitto_plugins import in_form_for, version_of
from knobnet.launcher.password_file import loaded_entries
from knobnet.launcher.run_state import run_folder
from knobnet_shared.files import write_atomically
from tests.support.broker import Broker
from tests.support.client import Client
from tests.support.waiting import wait_for

OPTIONS = "# password_file is read\npassword_file run/passwords\nacl_file run/acl\n"
PLUGINS = (
    "# password_file is read\n"
    "global_plugin {0}mosquitto_password_file.so\nplugin_opt_password_file run/passwords\n"
    "global_plugin {0}mosquitto_acl_file.so\nplugin_opt_acl_file run/acl\n"
)


@pytest.mark.parametrize(
    ("version", "libraries", "form"),
    [
        ("2.0.22", "lib", OPTIONS),
        ("2.1.0", "lib", PLUGINS),
        ("2.10.1", "lib/aarch64-linux-gnu", PLUGINS),
        ("2.1.2", None, OPTIONS),
        ("3.0.0", None, PLUGINS),
    ],
    ids=range(5),
)
def test_each_version_gets_its_form(tmp_path, version, libraries, form):
    program = tmp_path / "sbin/mosquitto"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\necho mosquitto version {version}\nexit 3\n")
    program.chmod(0o755)
    if libraries:
        (tmp_path / libraries).mkdir(parents=True)
        for name in ("password_file", "acl_file"):
            (tmp_path / libraries / f"mosquitto_{name}.so").touch()
    assert in_form_for(str(program), OPTIONS) == form.format(f"{tmp_path / libraries}/" if libraries else "")


def test_the_installed_one_says_its_version():
    assert version_of(find_mosquitto()) >= (2, 0)


def test_no_bad_line_reaches_mosquitto_at_a_reload(tmp_path):
    with Broker(tmp_path) as broker:
        login = broker.add_account("pi")
        good = broker.data.passwords.read_text()
        write_atomically(broker.data.passwords, f"{good}{good}:\nbare\ncut:$7$101$AAAA\né:x\n".encode())
        wait_for(lambda: "bare" in loaded_entries(broker.data))
        given = re.search(r"password_file (.+)", (run_folder(broker.data) / "mosquitto.conf").read_text())[1]
        assert (tmp_path / given).read_text() == good
        with Client(login) as board:
            assert board.connected
