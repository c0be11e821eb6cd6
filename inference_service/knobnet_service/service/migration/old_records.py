"""Format 1's records, rewritten as plain JSON, so that later changes to the record classes change nothing here."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from typing import Any

from knobnet_service.features.classroom.personal_codes import code_from
from knobnet_service.service.migration.old_results import old_placings
from knobnet_service.service.migration.old_tasks import OldTasks

Records = defaultdict[str, dict[str, Any]]  # by kind, then by key

PRESENT, EARLIER = "present", "earlier"  # the keys of two classes: format 1 does not tell earlier ones apart


def convert_records(database: sqlite3.Connection, tasks: OldTasks) -> None:
    """The runs have their tasks already."""
    records: Records = defaultdict(dict)
    for kind, key, document in database.execute("SELECT * FROM records WHERE kind != 'probe'").fetchall():
        records[kind][key] = json.loads(document)
    if old_class := records["class"].pop("", None):
        _split_class(records, old_class)
        _split_boards(records, old_class["seats_taken"])
    _convert_rooms(records)
    _convert_attempts(records, database)
    for contest in records["contest"].values():
        _convert_contest(contest, database, tasks)
        if contest["phase"] == "final":
            records["placings"][contest["key"]] = old_placings(contest, records["scores"])
    database.execute("DELETE FROM records")
    rows = [(kind, key, json.dumps(each).encode()) for kind in records for key, each in records[kind].items()]
    database.executemany("INSERT INTO records VALUES (?, ?, ?)", rows)


def _split_class(records: Records, old: dict[str, Any]) -> None:
    (host,) = (link for link in old["links"] if link["role"] == "host")
    old["links"].remove(host)
    site = {"instance": old.pop("instance"), "boards_made": old.pop("boards_made")}
    records["site"][""] = site | {"present": PRESENT, "host_token": host["token"]}
    records["class"][PRESENT] = old | {"key": PRESENT, "name": "Class 1", "number": 1, "wired": {}}
    records["class"][PRESENT] |= {"names": {}, "unlisted": []}


def _split_boards(records: Records, seats_taken: int) -> None:
    """A removed board has lost its seat or password, and is told by its id. The newest seats are this class's."""
    progress = records.pop("lesson-progress", {})
    for board in sorted(records["board"].values(), key=lambda board: -board["number"]):
        password, seat, link = board.pop("password"), board.pop("seat"), board.pop("link")
        is_student = not password and board["id"].startswith(f"seat-{board['number']}")
        board["on_screen"] = is_student or seat is not None
        learner = f"student-{board['number']}" if is_student else f"{PRESENT}/{board['id']}"
        if is_student:
            classroom = PRESENT if seat or len(records["student"]) < seats_taken else EARLIER
            student = {"key": learner, "classroom": classroom, "boards": [board["id"]], "link": link}
            removed = classroom == PRESENT and not seat
            secret = seat or records["site"][""]["host_token"] + learner
            student |= {"codes": [] if removed else [code_from(_derived(secret))], "removed": removed}
            records["student"][learner] = student
        elif not board["on_screen"]:
            records["class"][PRESENT]["wired"][board["id"]] = board["room"] or "main"
            records["class"][PRESENT]["unlisted"] += [] if password else [board["id"]]
        if not is_student:
            records["class"][PRESENT]["names"][board["id"]] = board["name"]
        if is_student and seat:
            records["seat"][seat] = {"student": learner, "link": link}
        if password:
            records["account"][board["id"]] = {"password": password}
        if board["id"] in progress:
            records["lesson-progress"][learner] = progress[board["id"]]


def _convert_rooms(records: Records) -> None:
    """Of the earlier rooms that share an id, the newest keeps it."""
    taken = set()
    for room in sorted(records["room"].values(), key=lambda room: -room["run"]):
        room["classroom"], room["frozen_params"] = EARLIER if room.pop("archived") else PRESENT, room.pop("frozen")
        if room.pop("personal") and room["classroom"] == PRESENT:
            _find_owner(room, records)
        if room["classroom"] == EARLIER:
            wired = dict.fromkeys(records["class"][PRESENT]["wired"], "main")
            code = str(100_000 + int.from_bytes(_derived(records["site"][""]["host_token"])) % 900_000)
            earlier = {"key": EARLIER, "name": "Earlier classes", "number": 2, "code": code, "wired": wired}
            records["class"][EARLIER] = earlier | {key: records["class"][PRESENT][key] for key in ("names", "unlisted")}
            room["id"] = f"room-{room['key']}" if room["id"] in taken else room["id"]
            taken.add(room["id"])


def _derived(secret: str) -> bytes:
    """Codes are made from old secrets, so that printed ones still work if an old backup is restored again."""
    return hashlib.sha256(secret.encode()).digest()


def _find_owner(room: dict[str, Any], records: Records) -> None:
    """The only board in it, or the one after which it is named. A room of nobody who is left is left over."""
    boards = [board for board in records["board"].values() if board["room"] and board["id"] != "host"]
    inside = [board["id"] for board in boards if board["room"] == room["id"]]
    namesakes = [board["id"] for board in boards if board["id"] == room["id"]]
    owners = {each.get("owner") for each in records["room"].values()}
    room["owner"] = next((board for board in inside[: len(inside) == 1] + namesakes if board not in owners), None)
    room["left_over"] = not room["owner"] and not inside


def _convert_attempts(records: Records, database: sqlite3.Connection) -> None:
    """A room had one attempt at most, under its own key."""
    for key, attempt in records.pop("lesson-attempt", {}).items():
        room, run = records["room"][key], attempt["run"]
        (task,) = database.execute("SELECT task FROM runs WHERE id = ?", (run,)).fetchone()
        on = room["run"] == run
        attempt |= {"room": key, "task": task, "on": on, "frozen": room["frozen_params"] if on else []}
        attempt["reached"], attempt["gradients"] = attempt.pop("done"), attempt["raised_hints"]
        records["lesson-attempt"][f"{key}/{run}"] = attempt


def _convert_contest(contest: dict[str, Any], database: sqlite3.Connection, tasks: OldTasks) -> None:
    contest["classroom"] = EARLIER if contest.pop("archived") else PRESENT
    contest["standings_held"] = contest.pop("frozen")
    for team in contest["teams"] if contest.get("called_off") else ():
        team["released"] = True
    for each in contest["rounds"]:
        statement = "UPDATE runs SET resumable = 0 WHERE id = ?"
        database.executemany(statement, [(run,) for run in each["runs"]])
        played = database.execute("SELECT task FROM runs WHERE id = ?", each["runs"][:1] or [None]).fetchone()
        each["task"] = played[0] if played else tasks.keep(each["challenge"])
