"""The host's page while Knobnet is stopped."""

from playwright.sync_api import expect


def test_only_our_banner_says_so_and_the_page_comes_back(system, open_page):
    page = open_page(system.links["host"])
    expect(page.get_by_test_id("surface")).to_be_visible()
    expect(page.locator(".net-face canvas").first).to_be_visible()
    page.wait_for_load_state("networkidle")
    system.stop()
    expect(page.get_by_test_id("banner")).to_contain_text("unreachable")
    for _ in range(8):  # Streamlit gives up hope after six tries
        with page.expect_event("requestfailed", lambda request: request.url.endswith("_stcore/health")):
            pass
    expect(page.get_by_role("dialog")).to_have_count(0)

    system.start()
    expect(page.get_by_test_id("banner")).to_be_hidden()
