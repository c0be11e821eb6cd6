"""What teacher and student do with a Knobnet that a check has installed. The browser is this computer's Chromium."""

import json
import shutil

from playwright.sync_api import expect

from knobnet_service.tasks.formats import load
from tests.dashboard.host_page import click, go
from tests.formats.support import FIXTURES
from tests.support.browser import PHONE
from tests.support.waiting import wait_for

MODELS = ("nested.h5", "same.keras", "traced.onnx", "checkpoint.pt", "half.safetensors")


def join(open_page, host_link):
    """The host's page, and the phone of a student who has typed the class's code."""
    host = open_page(host_link)
    expect(host.get_by_test_id("live-loss")).to_be_visible()
    go(host, "Class")
    code = wait_for(host.get_by_test_id("join-code").inner_text)
    phone = open_page(f"{host_link.rpartition('/h/')[0]}/j/{code}", **PHONE)
    expect(phone.locator("body")).to_contain_text("Your name")
    phone.get_by_label("Your name").fill("Zoë 王")
    click(phone, "Join")
    expect(phone.get_by_test_id("lcd")).to_contain_text("w1.1.1")
    return host, phone


def first_weight(phone):
    return phone.locator('[data-param="w1.1.1"] .net-number')


def tune(phone):
    """Returns the weight as it is now shown."""
    before = first_weight(phone).text_content()
    click(phone, "Weight one step up")
    wait_for(lambda: first_weight(phone).text_content() != before)
    return first_weight(phone).text_content()


def open_the_file_forms(host):
    """These are Streamlit's own widgets, which must do without its libraries for tables."""
    go(host, "Workshop")
    click(host, "Files")
    host.get_by_text("Upload a model").click()
    expect(host.get_by_text("Load it")).to_be_visible()
    expect(host.get_by_test_id("stException")).to_have_count(0)


def check_readers(run_python, folder):
    """`run_python` runs code in `folder`, and returns what it has printed."""
    for name in MODELS:
        shutil.copy(FIXTURES / name, folder)
    files = [(name, None if name in MODELS[:3] else "tanh") for name in MODELS]
    code = f"from knobnet_service.tasks.formats import load; print([load(*file).output_size for file in {files}])"
    assert json.loads(run_python(code)) == [load(folder / name, between).output_size for name, between in files]
