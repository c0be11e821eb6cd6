"""The join page, and the limits on guessing its code."""

import html
import re

from knobnet_dashboard.guessing import ADDRESS_GUESSES, BROWSER_GUESSES
from knobnet_shared.commands.classroom import SetClass
from knobnet_shared.commands.rooms import MakeRoom
from knobnet_shared.rates import RateLimit
from tests.dashboard.web_client import AWKWARD_NAMES


def at_address(client, address):
    """As a reverse proxy on this machine says it, so that each test has limits of its own."""
    client.http.headers["X-Forwarded-For"] = address
    return client


def test_a_student_picks_a_name_and_a_team_and_keeps_the_seat(school, person, class_view, invitation):
    rooms = [school.call(MakeRoom(name)).result["room"] for name in AWKWARD_NAMES]
    school.call(SetClass(joining="pick"))
    class_view(lambda view: view["joining"] == "pick")
    code, student = invitation()["code"], person()
    form = student.get("/join", params={"code": f" {code[:3]} {code[3:].lower()}"}).text
    assert [html.unescape(name) for name in re.findall("<bdi>([^<]*)</bdi>", form)] == AWKWARD_NAMES
    assert student.join(code, "Zoë 🎛", rooms[2]).url.endswith("/play")
    status = student.live("/play").seen["status"]
    assert (status["name"], status["room"]) == ("Zoë 🎛", rooms[2])
    assert student.get(f"/j/{code}").url.endswith("/play")
    assert student.live("/play").seen["status"]["board"] == status["board"]


def test_nobody_joins_without_the_code_or_a_locked_class(school, person, class_view, invitation):
    student = person()
    assert student.post("/join", data={"name": "Sam", "key": "guess"}).status_code == 403
    assert student.post("/join", data={"name": "S" * 5000}).status_code == 413
    school.call(SetClass(locked=True))
    class_view(lambda view: view["locked"])
    code = invitation()["code"]
    assert "locked" in student.get(f"/j/{code}").text
    assert "locked" in student.get(f"/p/{school.tokens['play']}").text
    assert not any(board.startswith("seat") for board in class_view()["boards"])


def test_one_guesser_does_not_lock_out_the_class(person, invitation):
    code, guesser = invitation()["code"], at_address(person(), "192.0.2.1")
    guesser.get("/join")
    statuses = [guesser.get("/j/wrong").status_code for _ in range(2 * ADDRESS_GUESSES)]
    assert statuses[:BROWSER_GUESSES] == [404] * BROWSER_GUESSES
    assert statuses.count(429) > ADDRESS_GUESSES
    for number in range(30):
        student = at_address(person(), "192.0.2.1")
        assert student.get("/j/typo").status_code == 404
        assert student.join(code, f"Student {number}").url.endswith("/play")


def test_a_guesser_without_cookies_is_stopped_and_the_qr_code_still_works(person, invitation):
    code, guesser = invitation()["code"], at_address(person(), "192.0.2.2")
    key = re.search(r'name="key" value="(\w+)"', guesser.get(f"/j/{code}").text)[1]
    for _ in range(3 * ADDRESS_GUESSES):
        guesser.http.cookies.clear()
        if (status := guesser.get("/j/wrong").status_code) == 429:
            break
    assert status == 429
    assert 'name="name"' in guesser.get(f"/j/{code}?k={key}").text


def test_a_rate_limit_refills_and_keeps_callers_apart():
    now = 0
    limit = RateLimit(per_second=0.5, burst=2, clock=lambda: now)
    assert [limit.allow("a"), limit.allow("a"), limit.allow("a"), limit.allow("b")] == [True, True, False, True]
    assert limit.wait("a") == 2
    now = 1000
    assert [limit.allow("a") for _ in range(3)] == [True, True, False]
