"""examples/nginx.conf, as shipped: TLS, and a sub-path."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import trustme
from playwright.sync_api import expect

from knobnet.launcher.ports import claim_port, is_listening
from tests.dashboard.host_page import choose, click, go, live_loss, upload_model
from tests.support.browser import CLASSROOM, PHONE
from tests.support.system import System
from tests.support.waiting import wait_for

EXAMPLE = Path(__file__).parents[2] / "examples" / "nginx.conf"


@contextmanager
def nginx(folder, port, upstream):
    program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
    assert program, "nginx is not installed. `make test` says how to get it."
    certificate = trustme.CA().issue_cert(CLASSROOM)
    certificate.cert_chain_pems[0].write_to_path(folder / "fullchain.pem")
    certificate.private_key_pem.write_to_path(folder / "privkey.pem")
    site = EXAMPLE.read_text().replace("/etc/ssl/school.example", str(folder))
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8501", f":{upstream}")
    scratch = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    config = folder / "nginx.conf"
    config.write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {scratch}\n{site}}}"
    )
    with subprocess.Popen([program, "-e", "stderr", "-c", config]) as process:
        try:
            wait_for(lambda: process.poll() is None and is_listening(port), what="nginx")
            yield
        finally:
            process.terminate()


@pytest.fixture
def port():
    with ExitStack() as claims:
        yield claim_port(claims, "nginx", 0)


def test_everything_works_through_nginx_under_a_sub_path(tmp_path, open_page, port):
    public = f"https://{CLASSROOM}:{port}/knobnet"
    with System(tmp_path / "data", args=["--public-url", public]) as system, nginx(tmp_path, port, system.web_port):
        host = open_page(system.links["host"], ignore_https_errors=True)
        choose(host, "Challenge", "NAND")
        assert host.url == f"{public}/host/"
        assert [(cookie["path"], cookie["secure"]) for cookie in host.context.cookies()] == [("/knobnet/host", True)]

        go(host, "Class")
        host.wait_for_url(f"{public}/host/class")
        host.reload()
        expect(host.get_by_test_id("join-address")).to_have_text(public)
        phone = open_page(
            f"{public}/j/{host.get_by_test_id('join-code').inner_text()}", ignore_https_errors=True, **PHONE
        )
        phone.get_by_label("Your name").fill("Sam")
        click(phone, "Join")
        expect(host.locator(".name-chip")).to_have_text(["Sam"])
        expect(phone.get_by_role("heading", name="NAND", exact=True)).to_be_visible()
        loss = system.board("pi").tune(1, "bias", [0], 2.5)["loss"]
        wait_for(lambda: live_loss(phone) == loss)

        go(host, "Workshop")
        click(host, "Files")
        upload_model(host, {"a.onnx": b"1\n" * 10**6})
        expect(host.get_by_role("dialog")).to_contain_text("Cannot read a.onnx")
        click(host, "Cancel")
        expect(host.get_by_role("link", name="Download")).to_have_attribute(
            "href", "/knobnet/host/networks/main.safetensors"
        )
