"""Working the host's Streamlit app in Chromium."""

import contextlib

from playwright.sync_api import TimeoutError as PageTimeoutError

from tests.support.waiting import wait_for


def go(page, title):
    page.get_by_role("link", name=title, exact=True).click()


def click(page, name):
    page.get_by_role("button", name=name, exact=True).filter(visible=True).click()


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).select_option(label=option)


def chosen(page, label):
    """The option that a select box shows."""
    return page.get_by_role("combobox", name=label, exact=True).locator("option:checked")


def choose_in_streamlit(page, label, option):
    """A new option takes a moment to reach the page, so the list is opened until it is there."""
    box = page.get_by_role("combobox", name=label, exact=True)

    def picked():
        box.click()
        box.fill(option)
        with contextlib.suppress(PageTimeoutError):
            page.get_by_role("option", name=option, exact=True).click(timeout=5000)
            return True
        page.keyboard.press("Escape")
        return False

    wait_for(picked, what=f"the option {option}")


def upload_model(page, files):
    """`files` is each one's content, by its name."""
    with page.expect_file_chooser() as chooser:
        click(page, "Upload a model")
    chooser.value.set_files([{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()])


def upload_data(page, name, content):
    with page.expect_file_chooser() as chooser:
        click(page, "Upload data")
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})


def live_loss(page):
    return float(page.get_by_test_id("live-loss").get_attribute("data-value"))
