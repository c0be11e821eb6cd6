"""How the browser's files reach a phone: few, kept for good, and never of two versions."""

import asyncio
import os
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from benchmarks.lecture.joining import Browser
from knobnet_dashboard.packing import pack_modules
from knobnet_dashboard.web_files import WEB, WebFiles
from knobnet_shared.commands.teaching import SendLesson
from tests.dashboard.host_page import click
from tests.support.browser import PHONE, on_classroom_network, web_folder
from tests.support.system import System
from tests.support.waiting import PATIENCE_SECONDS, wait_for

_SOURCES = {
    "main.js": 'import { add as more } from "./a/add.js";\nimport { log } from "./log.js";\nexport { log, more };',
    "log.js": 'export const log = ["log"];',
    "a/add.js": """import {
  log,
} from "../log.js"; // a comment
log.push(new URL("x.css", import.meta.url).pathname);
export async function add() {
  (await import("./lazy.js")).note("added");
}""",
    "a/lazy.js": """import { log } from "../log.js";
log.push("lazy");
export function note(text) { log.push(text); }""",
}
_RUN = """async () => {
    const { log, more } = await import("/main.js");
    log.push("started");
    await more();
    return [...log, log === (await import("/log.js")).log];
}"""


def sent_requests(page):
    """Fills with the method and URL of each request that was answered by the server, not from the cache."""
    asked, cached, sent = {}, set(), []

    def on_request(event):
        if "redirectResponse" in event:
            sent.append(asked[event["requestId"]])
        asked[event["requestId"]] = event["request"]["method"], event["request"]["url"]

    def on_response(event):
        request = asked[event["requestId"]]
        if (
            request[1].startswith("http")
            and event["requestId"] not in cached
            and not event["response"]["fromDiskCache"]
        ):
            sent.append(request)

    network = page.context.new_cdp_session(page)
    network.on("Network.requestWillBeSent", on_request)
    network.on("Network.requestServedFromCache", lambda event: cached.add(event["requestId"]))
    network.on("Network.responseReceived", on_response)
    network.send("Network.enable")
    return sent


def settle(phone):
    expect(phone.get_by_text("Lesson 6")).to_be_visible()
    expect(phone.get_by_test_id("knob-weight")).to_be_visible()
    phone.wait_for_load_state("networkidle")


def test_the_benchmarks_phone_asks_what_chromium_does_and_a_returning_one_asks_for_no_file(
    school, open_page, invitation
):
    school.call(SendLesson("06-xor", "alone"))
    code, url, imitation = invitation()["code"], on_classroom_network(school.url), Browser(school.url)
    with ThreadPoolExecutor() as thread:  # Playwright holds this thread's event loop
        thread.submit(asyncio.run, imitation.join(code, "Bo")).result()
    phone = open_page("about:blank", **PHONE)
    sent = sent_requests(phone)
    phone.goto(f"{url}/j/{code}", wait_until="networkidle")
    phone.get_by_label("Your name").fill("Amira")
    click(phone, "Join")
    settle(phone)

    def asked():
        phone.title()  # lets Playwright pass on its events
        return Counter((method, each.removeprefix(url)) for method, each in sent if not each.endswith("/call"))

    expected = Counter(imitation.requests)
    wait_for(lambda: asked() >= expected, what=lambda: f"Chromium to ask for {expected - asked()}")
    assert asked() == expected
    assert expected.total() <= 20

    sent.clear()
    phone.goto(f"{url}/play")
    settle(phone)
    assert asked() == {("GET", "/play"): 1}


def test_packed_modules_behave_as_they_did_apart(open_page):
    def run(files):
        def serve(route):
            path = route.request.url.removeprefix("http://modules.test/")
            route.fulfill(body=files.get(path, ""), content_type="text/javascript" if path else "text/html")

        page = open_page("about:blank")
        page.route("**/*", serve)
        page.goto("http://modules.test/")
        return page.evaluate(_RUN)

    assert (
        run(pack_modules(_SOURCES, "main.js")) == run(_SOURCES) == ["log", "/a/x.css", "started", "lazy", "added", True]
    )


@pytest.mark.parametrize(
    "line",
    [
        "export let count = 0;",
        "export default 1;",
        "export { log };",
        "export const { a } = b;",
        'import * as all from "./a/lazy.js";',
        'import "./a/lazy.js";',
        "const code = import(name);",
        'import.meta.resolve("./a/lazy.js");',
    ],
)
def test_a_form_that_cannot_be_packed_is_refused_by_name(line):
    with pytest.raises(ValueError, match=r"web/log\.js") as refusal:
        pack_modules(_SOURCES | {"log.js": line}, "main.js")
    assert line in str(refusal.value)


def test_every_module_loads_with_what_it_imports_from_the_pack(school, open_page):
    page = open_page(school.links["view"])
    paths = [file.relative_to(WEB).as_posix() for file in WEB.rglob("*.js") if file.name != "sheet.js"]
    load = "(urls) => Promise.all(urls.map(async (url) => Object.values(await import(url)).includes(undefined)))"
    assert page.evaluate(load, [web_folder(page) + path for path in paths]) == [False] * len(paths)


def test_only_this_versions_files_are_served_and_compressed_only_for_who_can_read_it(person):
    client, path = person(), WebFiles().path
    zipped, plain = (
        client.get(f"{path}/room/all.css", headers={"Accept-Encoding": how}) for how in ("gzip", "identity")
    )
    assert (zipped.headers["content-encoding"], plain.headers.get("content-encoding")) == ("gzip", None)
    assert zipped.text == plain.text
    assert (WEB / "room/cards.css").read_text("utf-8") in plain.text
    for missing in (f"{path}/types.d.ts", f"{path}/%2e%2e/app.py", "/web-000000000000/pack.js"):
        answer = client.get(missing)
        assert (answer.status_code, answer.headers["cache-control"]) == (404, "no-store")


def test_open_pages_reload_after_an_upgrade_but_not_after_a_restart(tmp_path, browser):
    package = shutil.copytree(WEB.parent, tmp_path / "installed" / WEB.parent.name)
    search_path = os.pathsep.join(filter(None, [str(package.parent), os.environ.get("PYTHONPATH")]))
    with (
        System(tmp_path / "data", env=os.environ | {"PYTHONPATH": search_path}) as system,
        browser.new_context() as context,
    ):
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        pages = [context.new_page(), context.new_page()]
        for page, role in zip(pages, ("play", "host"), strict=True):
            page.goto(system.links[role])
            expect(page.get_by_test_id("live-loss")).to_be_visible()
        phone = pages[0]
        phone.evaluate("window.stayed = true")
        with phone.expect_response(lambda response: response.request.method == "HEAD"):
            system.kill("dashboard")
        expect(phone.get_by_test_id("banner")).to_be_hidden()
        assert phone.evaluate("window.stayed")

        with (package / "web/dom.js").open("a") as module:
            module.write('document.documentElement.dataset.upgraded = "yes";\n')
        system.kill("dashboard")
        for page in pages:
            expect(page.locator("html")).to_have_attribute("data-upgraded", "yes")
            expect(page.get_by_test_id("live-loss")).to_be_visible()
