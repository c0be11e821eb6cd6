import csv
import io
import json

import pytest

from knobnet_service.network import gradients
from knobnet_shared.commands import Actor
from knobnet_shared.commands.classroom import AddBoard, MakeLink, MoveBoard, TakeSeat
from knobnet_shared.commands.contests import (
    ContestResults,
    CreateContest,
    DeleteContest,
    ExportResults,
    RenameContest,
    RunContest,
)
from knobnet_shared.commands.rooms import FreezeParams, SwitchChallenge
from knobnet_shared.commands.workshop import (
    BuildNetwork,
    ContinueFrom,
    ExportRoom,
    ImportModel,
    RestoreSnapshot,
    SaveSnapshot,
    Train,
)
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param
from knobnet_shared.views import HOST_BOARD
from tests.service.rig import XOR

LAST = Param(1, "bias", (0,))


def lobby(rig, teams="abc", challenges=("xor",), minutes=1, **settings):
    rig.give(CreateContest("cup", challenges, tuple(teams), minutes, **settings))
    return [rig.board(f"pi-{team}", team) for team in teams]


def start(rig):
    rig.give(RunContest("cup", "start"))
    rig.wait(3)


def results(rig, **how):
    return rig.give(ContestResults("cup", **how))


def order(rig):
    return "".join(f"{standing['rank']}{standing['team']}" for standing in results(rig)["standings"])


def table(rig):
    rig.give(ExportResults("cup"))
    return list(csv.DictReader(io.StringIO(rig.file.decode("utf-8-sig"))))


def moves(rig, board):
    before = rig.weights(rig.core.boards.get(board.id).room.id)
    board.event("knob", knob=int(board.param.kind == "bias"), delta=1)
    return rig.weights(rig.core.boards.get(board.id).room.id) != before


def test_teams_start_alike_and_move_only_while_the_clock_runs(rig):
    a, *_ = lobby(rig)
    assert rig.weights("a") == rig.weights("b") == rig.weights("c")
    assert not moves(rig, a)
    assert "get ready" in a.text
    rig.give(RunContest("cup", "start"))
    assert not moves(rig, a)
    rig.wait(3)
    assert moves(rig, a)
    assert "1:00" in a.text
    assert "#" in a.text
    rig.give(RunContest("cup", "pause"))
    rig.wait(100, step=1)
    assert not moves(rig, a)
    rig.give(RunContest("cup", "resume"))
    rig.give(RunContest("cup", "extend", 30))
    rig.wait(89.75)
    assert moves(rig, a)
    rig.clock.seconds += 0.26  # past the end, before the next tick
    assert not moves(rig, a)
    rig.wait(1)
    assert results(rig)["phase"] == "final"
    assert not moves(rig, a)
    rig.give(SwitchChallenge("a", "nand"))
    assert moves(rig, a)


def test_solved_comes_first_by_time_then_the_best_loss_then_the_earlier(rig):
    a, b, c, d, e, _ = lobby(rig, "abcdef")
    start(rig)
    for board, solution in [
        (d, XOR | {LAST: 0.2}),
        (b, XOR),
        (e, XOR | {LAST: 0.2}),
        (a, XOR),
        (c, XOR | {LAST: 0.25}),
    ]:
        board.dial(LAST, 3.0)
        board.solve(solution)
        rig.wait(2)
    b.dial(LAST, 3.0)  # what was reached stays reached
    assert order(rig) == "1b2a3d4e5c6f"
    rig.give(RunContest("cup", "stop"))
    assert results(rig) == results(rig, recompute=True)
    assert [standing["solved"] for standing in results(rig)["standings"]] == [True] * 2 + [False] * 4


def test_fewest_moves_beats_the_earlier_and_an_old_move_kept_open_does_not_help(rig):
    a, b = lobby(rig, "ab", scoring="moves")
    helper = rig.board("helper", "a")
    start(rig)
    a.dial(LAST, 3.0)
    for wasted in (2.0, 2.5):
        helper.dial(Param(0, "bias", (0,)), wasted)
        helper.press("action", "long")
    helper.solve({param: value for param, value in XOR.items() if param != LAST})
    a.dial(LAST, 0.0)
    rig.wait(5)
    b.solve()
    assert order(rig) == "1b2a"


def test_points_add_up_across_rounds(rig):
    a, b, c = lobby(rig, challenges=("xor", "xor", "xor"))
    for winners in [(a, b, c), (c, b, a), (b, c, a)]:
        start(rig)
        assert rig.weights("a") == rig.weights("c")
        for board in winners:
            board.solve()
            rig.wait(1)
        rig.give(RunContest("cup", "end"))
    view = results(rig)
    assert view["phase"] == "final"
    assert [(each["team"], each["points"]) for each in view["standings"]] == [("b", 2334), ("c", 2000), ("a", 1666)]
    rig.restart()
    assert results(rig) == view == results(rig, recompute=True)


def test_a_board_earns_the_points_of_the_team_it_was_in_each_round(rig):
    a, _ = lobby(rig, "ab", challenges=("xor", "xor"))
    rig.board("guest", "a")
    present = rig.core.rooms.classroom.key
    for _ in range(2):
        assert rig.core.contests.points(present) == []
        start(rig)
        a.solve()
        rig.give(RunContest("cup", "end"))
        rig.give(MoveBoard("guest", "b"))
    rounds = [{"pi-a": 1000, "guest": guest, "pi-b": 500} for guest in (1000, 500)]
    assert rig.core.contests.points(present) == [("cup", rounds)]
    assert rig.core.contests.points("another") == []


def test_the_overall_standings_and_the_all_rows_cover_every_round(rig):
    a, b, _ = lobby(rig, challenges=("xor", "xor"))
    early = rig.board("early", "a")
    for solvers in [(early, b), (a,)]:
        start(rig)
        for board in solvers:
            rig.wait(2)
            board.solve()
        rig.give(RunContest("cup", "end"))
        rig.give(MoveBoard("early", "main"))
    rows = table(rig)
    assert [(row["solved"], row["members"]) for row in rows[:3]] == [
        ("yes", "early, pi-a"),
        ("1 of 2", "pi-b"),
        ("no", "pi-c"),
    ]
    for overall in rows[:3]:
        rounds = [row for row in rows[3:] if row["team"] == overall["team"]]
        for column, share in {"seconds": 1, "moves": 1, "points": 1, "loss": 1 / 2}.items():
            assert float(overall[column] or 0) == pytest.approx(share * sum(float(row[column] or 0) for row in rounds))
    assert [(each["solved"], each["seconds"]) for each in results(rig)["standings"]] == [
        (True, 4),
        (False, 4),
        (False, None),
    ]


def test_a_team_has_joined_if_a_member_was_there_for_a_while_or_a_script_has_moved(rig):
    rig.give(CreateContest("cup", ("xor",), ("before", "during", "script"), 1))
    before, during, script = (rig.board(f"pi-{team}", team) for team in ("before", "during", "script"))
    before.leave()
    script.leave()
    start(rig)
    rig.wait(1)
    during.leave()
    script.event("knob", knob=0, delta=1)
    script.leave()
    rig.restart()
    for board in (before, during, script):
        board.leave()
    rig.give(RunContest("cup", "end"))
    assert {each["team"] for each in results(rig)["standings"] if each["points"]} == {"during", "script"}


def test_a_team_that_nobody_joined_stays_listed_last_with_no_points(rig):
    rig.give(CreateContest("cup", ("xor", "xor"), ("empty", "late", "away", "a"), 1))
    a = rig.board("pi-a", "a")
    rig.give(AddBoard("asleep", "away"))
    for expected in ("1a2empty2late2away", "1a2late3empty3away"):
        start(rig)
        a.solve()
        assert order(rig) == expected
        rig.give(RunContest("cup", "end"))
        rig.board("pi-late", "late")
    rig.restart()
    assert [each["points"] for each in results(rig)["standings"]] == [2000, 750, 0, 0]
    assert results(rig) == results(rig, recompute=True)


def test_equal_points_go_to_the_team_that_did_better_in_the_later_round(rig):
    a, b = lobby(rig, "ab", challenges=("xor", "xor"))
    for winner in (a, b):
        start(rig)
        winner.solve()
        rig.give(RunContest("cup", "end"))
    standings = results(rig)["standings"]
    assert [(each["rank"], each["team"], each["points"]) for each in standings] == [(1, "b", 1500), (2, "a", 1500)]


def test_the_results_name_members_who_never_moved_also_after_they_have_left(rig):
    a, _ = lobby(rig, "ab")
    rig.board("shy", "a")
    rig.give(AddBoard("absent", "a"))
    rig.give(MoveBoard(HOST_BOARD, "a"))
    rig.attach(HOST_BOARD)
    start(rig)
    a.solve()
    rig.give(RunContest("cup", "end"))
    rig.give(MoveBoard("shy", "main"))
    rig.restart()
    view = results(rig)
    named = [[(member["name"], member["moves"] > 0) for member in each["members"]] for each in view["standings"]]
    assert named == [[("pi-a", True), ("shy", False)], [("pi-b", False)]]
    assert view == results(rig, recompute=True)


def test_idle_teams_share_the_points_of_the_last_places(rig):
    a, *_ = lobby(rig, "abcd")
    start(rig)
    a.solve()
    assert [(each["rank"], each["points"]) for each in results(rig)["standings"]] == [(1, 1000)] + [(2, 500)] * 3


def test_a_restart_a_sleep_or_a_clock_step_neither_gives_nor_takes_time(rig):
    a, *_ = lobby(rig)
    start(rig)
    rig.wait(10)
    a.solve()
    before = results(rig)
    rig.clock.seconds += 500
    rig.restart()
    rig.clock.seconds += 3600
    rig.clock.offset -= 86400
    rig.turn()
    after = results(rig)
    assert (after["phase"], after["seconds"]) == ("running", 50)
    assert [each | {"curve": None} for each in after["standings"]] == [
        each | {"curve": None} for each in before["standings"]
    ]


def test_a_freeze_hides_the_last_minutes_until_the_reveal(rig):
    a, b = lobby(rig, "ab", freeze_minutes=0.5)
    start(rig)
    a.solve(XOR | {LAST: 0.2})
    rig.wait(31)
    b.solve()
    rig.wait(1)
    rig.restart()
    assert (order(rig), results(rig)["frozen"]) == ("1a2b", True)
    assert "#2" in b.text
    rig.wait(30)
    assert (order(rig), rig.core.directory().rooms["b"].sealed) == ("1a2b", True)
    rig.give(RunContest("cup", "reveal"))
    assert (order(rig), results(rig)["phase"], rig.core.directory().rooms["b"].sealed) == ("1b2a", "final", False)


@pytest.mark.parametrize(
    "actions", [["extend"], ["pause", "extend", "resume"], ["end", "start"], ["end", "start", "end"]]
)
def test_nothing_but_the_reveal_shows_what_a_freeze_hides(rig, actions):
    a, b = lobby(rig, "ab", ("xor", "xor"), freeze_minutes=0.5)
    start(rig)
    a.solve(XOR | {LAST: 0.2})
    rig.wait(31)
    held = results(rig)["rounds"][0]["standings"], [row for row in table(rig) if row["round"] == "1"]
    b.solve()
    for action in actions:
        rig.give(RunContest("cup", action))
        rig.wait(4)
        rig.restart()
        view = results(rig)
        assert (view["rounds"][0]["standings"], [row for row in table(rig) if row["round"] == "1"]) == held
        assert (order(rig), rig.core.directory().rooms["b"].sealed) == ("1a2b", True)
        if view["round"] == 0:
            assert (rig.feed("rooms/b/frame")["clock"]["rank"], "#1" in b.text) == (2, False)
    if view["phase"] != "ended":
        rig.give(RunContest("cup", "end"))
    rig.give(RunContest("cup", "reveal"))
    assert results(rig)["rounds"][0]["standings"][0]["team"] == "b"


def test_every_way_to_set_weights_but_knobs_and_buttons_is_refused(rig):
    rig.give(AddBoard("pi-a", "a"))
    rig.give(SaveSnapshot("a", "earlier"))
    [snapshot] = rig.feed("rooms/a/snapshots")["snapshots"]
    a, *_ = lobby(rig)
    start(rig)
    rig.give(ExportRoom("a"))
    model, weights = rig.file, rig.weights("a")
    assert "only knobs and buttons" in a.tune(LAST, 1.0)["error"]
    for command in (
        Train("a", "step"),
        RestoreSnapshot("a", snapshot["id"]),
        ContinueFrom("a", rig.room("a").run.id, 0),
        SwitchChallenge("a", "xor"),
        ImportModel("a", "model.safetensors"),
        BuildNetwork("a", hidden=(3,)),
        FreezeParams("a", layers=(0,)),
    ):
        with pytest.raises(KnobnetError, match="contest"):
            rig.give(command, file=model)
    assert moves(rig, a)
    a.press("action", "long")
    assert rig.weights("a") == weights


def test_teams_lock_and_cannot_read_each_other_until_the_round_ends(rig):
    lobby(rig)
    phone = rig.give(TakeSeat("Ana", "a"))["board"]
    start(rig)
    for command in (MoveBoard(phone, "main"), AddBoard("late", "a"), AddBoard("pi-a", "b")):
        with pytest.raises(KnobnetError, match="locked"):
            rig.give(command)
    spies = [
        (Actor("viewer", contest="cup"), "b"),
        (Actor("viewer", "b", board=phone), "b"),
        (Actor("viewer", "main", board=phone), "main"),
    ]
    for actor, room in spies:
        with pytest.raises(KnobnetError, match="does not allow"):
            rig.give(ExportRoom(room), actor)
    rig.give(ExportRoom("a"), Actor("player", "a", board=phone))
    rig.give(RunContest("cup", "end"))
    for actor, room in spies:
        rig.give(ExportRoom(room), actor)


def test_enough_data_ranks_the_end_on_a_hidden_split_with_an_unranked_rival(rig):
    name = next(
        each.name
        for each in rig.library.list()
        if each.kind == "data" and each.by_hand and rig.library.load(each.name).hidden
    )
    a, _ = lobby(rig, "ab", (name,), rival=True)
    start(rig)
    assert moves(rig, a)
    rig.wait(20)
    live = results(rig)
    assert len(live["standings"]) == 2
    assert live["rounds"][0]["rival"][-1][0] <= 20
    rig.give(RunContest("cup", "stop"))
    final = results(rig)
    assert final["rounds"][0]["hidden_split"]
    assert {each["loss"] for each in final["standings"]}.isdisjoint(each["loss"] for each in live["standings"])
    assert final == results(rig, recompute=True)
    hidden = rig.room("a").run.task.hidden.inputs.round(4).tolist()
    layout = rig.feed("rooms/a/layout")
    assert not [row for row in layout["train"]["inputs"] + layout["test"]["inputs"] if row in hidden]


def test_names_stay_text_in_the_exports(rig):
    names = ("=1+1", "<img src=x onerror=1>", "a/#", "Zoë 🎛", 'x;=2,"y"')
    rig.give(CreateContest("cup", ("xor",), names, 1))
    assert [row["team"] for row in table(rig)] == ["'=1+1", *names[1:]]
    rig.give(ExportResults("cup", "json"))
    assert tuple(each["team"] for each in json.loads(rig.file)["standings"]) == names
    assert list(rig.core.rooms.by_id) == ["main", "1-1", "img-src-x-onerror-1", "a", "zoe", "x-2-y"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (CreateContest("cup", ("xor",), ("x",), 1), "already"),
        (CreateContest("two", ("xor",), ("x", "a"), 1), "team in the contest cup"),
        (CreateContest("two", ("xor",), ("x", "x"), 1), "twice"),
        (CreateContest("two", ("xor", "nope"), ("x",), 1), "no challenge"),
        (CreateContest("two", ("xor",), ("x",), 0), "minutes"),
        (CreateContest("two", ("xor",), (), 1), "teams"),
        (RunContest("cup", "pause"), "has not started"),
        (RunContest("nope", "start"), "no contest"),
    ],
)
def test_a_bad_command_changes_nothing(rig, command, cause):
    lobby(rig)
    before = rig.core.directory()
    with pytest.raises(KnobnetError, match=cause):
        rig.give(command)
    assert rig.core.directory() == before


@pytest.mark.parametrize("actions", [["stop", "stop"], ["start", "stop"]])
def test_stopping_before_it_began_frees_the_rooms_and_has_no_winners(rig, actions):
    a, *_ = lobby(rig, rival=True)
    for action in actions:
        rig.give(RunContest("cup", action))
    assert rig.feed("rooms/a/history")["rival"] is None
    rig.restart()
    assert moves(rig, a)
    view = results(rig)
    assert (view["called_off"], [standing["points"] for standing in view["standings"]]) == (True, [0, 0, 0])
    assert rig.core.contests.points(rig.core.rooms.classroom.key) == []


def test_a_renamed_contest_keeps_its_id_and_no_two_are_confused(rig):
    lobby(rig)
    rig.give(CreateContest("Other", ("xor",), ("x",), 1))
    rig.give(RenameContest("cup", " The  Final "))
    rig.restart()
    assert rig.give(ContestResults("The Final"))["id"] == "cup"
    for name, cause in [("The Final", "already"), ("cup", "stands for the contest The Final"), (" ", "empty")]:
        with pytest.raises(KnobnetError, match=cause):
            rig.give(RenameContest("Other", name))


@pytest.mark.parametrize("played", [False, True])
def test_a_deleted_contest_leaves_only_its_rooms(rig, played):
    a, *_ = lobby(rig, challenges=("xor", "nand"), freeze_minutes=0.9)
    link, unplayed = (
        rig.give(MakeLink("viewer", contest="cup"))["token"],
        rig.core.contests.get("cup").record.rounds[1].task,
    )
    if played:
        start(rig)
        rig.wait(10)
        with pytest.raises(KnobnetError, match="Cannot delete cup: it is running"):
            rig.give(DeleteContest("cup"))
        rig.give(RunContest("cup", "stop"))
    rig.give(DeleteContest("cup"))
    assert moves(rig, a)
    rig.restart()
    directory = rig.core.directory()
    assert (directory.contests, link in [each.token for each in directory.links]) == ({}, False)
    kinds = {kind for (kind,) in rig.store.database.execute("SELECT kind FROM records")}
    assert kinds.isdisjoint({"contest", "scores", "placings"})
    assert not (rig.data.tasks / f"{unplayed}.json").exists()
    assert moves(rig, a)
    assert rig.give(CreateContest("cup", ("xor",), ("a",), 1))["contest"] == "cup"


def test_a_heavy_move_counts_though_the_service_died_before_scoring_it(rig):
    [a] = lobby(rig, "a", ("car",))
    start(rig)
    run = rig.room("a").run
    bias = Param(2, "bias", (0,))
    downhill = -1 if gradients(run.network, run.task.train, "mse").get(bias) > 0 else 1
    before, rig.jobs.held = a.lcd["loss"], []
    a.event("cursor", param=bias)
    a.event("knob", knob=1, delta=downhill)
    rig.restart()
    assert results(rig)["standings"][0]["loss"] == a.lcd["loss"] < before
