"""What the host's pages say when Cloudflare's address changes."""

import os
import signal

from playwright.sync_api import expect

from knobnet_shared.reach import Reach
from tests.dashboard.host_page import click, go
from tests.sharing.test_public_address import with_cloudflared
from tests.support.system import System
from tests.support.waiting import wait_for


def test_the_host_is_told_of_a_new_address_and_asked_before_causing_one(tmp_path, open_page):
    with System(tmp_path / "data", args=["--share"], env=with_cloudflared(tmp_path)) as system:
        host, questions = open_page(system.links["host"]), []
        go(host, "Links")
        expect(host.get_by_test_id("sharing-state")).to_contain_text("Shared at")
        os.kill(int((tmp_path / "tunnel").read_text().split()[0]), signal.SIGKILL)
        expect(news := host.get_by_text("The shared address has changed")).to_be_visible()
        click(host, "OK")
        expect(news).to_be_hidden()

        go(host, "Boards")
        host.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
        click(host, "Open to this network")
        wait_for(lambda: host.title() and questions)
        assert "new address" in questions[0]
        assert not Reach.read(system.data).lan
