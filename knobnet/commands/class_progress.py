"""`knobnet class progress`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from knobnet import options
from knobnet.control import call
from knobnet_shared.commands.teaching import ExportProgress, ReportProgress
from knobnet_shared.files import write_atomically


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--class", dest="classroom", metavar="NAME", help="which class (default: the present one)")
    parser.add_argument("--csv", metavar="FILE", type=options.path, help="also write the whole table here")
    parser.add_argument("--xlsx", metavar="FILE", type=options.path, help="the same for Excel, with every answer")
    options.add_data(parser)
    options.add_json(parser)


def run(args: Namespace) -> None:
    view = call(args.data, ReportProgress(args.classroom)).result
    for kind, file in (("csv", args.csv), ("xlsx", args.xlsx)):
        if file:
            write_atomically(file, call(args.data, ExportProgress(kind, args.classroom)).file)
    view["learners"].sort(key=lambda learner: learner["name"].casefold())
    lessons = [{"id": stop["id"], "title": stop["title"]} for stop in view["path"]]
    students = [_student(learner, view["contests"]) for learner in view["learners"]]
    document = {"class": view["classroom"], "lessons": lessons, "students": students}
    options.report(args, document, "\n".join(_lines(view)))


def _student(learner: dict[str, Any], contests: list[str]) -> dict[str, Any]:
    lessons = {name: {"finished": name in learner["finished"], **work} for name, work in learner["work"].items()}
    points = [{"name": name, "points": earned} for name, earned in zip(contests, learner["points"], strict=True)]
    return {"name": learner["name"], "lessons": lessons, "contests": points}


def _lines(view: dict[str, Any]) -> list[str]:
    """Names come last, so that no script's width or direction shifts a column."""
    names = [stop["id"] for stop in view["path"]]
    numbers = "".join(f"{number:>3}" for number in range(1, len(names) + 1))
    lines = [f"{view['classroom']} (x finished, . begun)", f"{numbers}  points  student"]
    for learner in view["learners"]:
        marks = ("x" if name in learner["finished"] else "." if name in learner["work"] else "" for name in names)
        points = sum(filter(None, learner["points"]))
        lines.append("".join(f"{mark:>3}" for mark in marks) + f"{points:>8}  {learner['name']}")
    return lines
