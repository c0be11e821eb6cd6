"""The `knobnet` command: finds the command's module, runs it, and reports a failure in one plain message."""

import argparse
import importlib.util
import io
import os
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import NoReturn

from knobnet_shared.errors import KnobnetError

# A command is two functions in knobnet/commands/: `configure` and `run` in a module of its own (board_add.py), or
# `configure_pair` and `run_pair` in that of its group (board.py). Only that module is imported, so a Pi without numpy
# can run the board commands.
COMMANDS = {
    "up": "run broker, service and dashboard",
    "status": "say whether all is ready, and print the links",
    "board add": "make an account for a board",
    "board run": "run the board that a board file describes",
    "board setup": "find the knobs, buttons and LCD, and write the board file",
    "board pair": "get this board an account, by a code on its LCD",
    "board doctor": "find out what is wrong with this board",
    "board terminal": "a board in the terminal, with keys for knobs",
    "board prompt": "tune and predict by typed commands",
    "challenge list": "list the challenges",
    "challenge add": "make a challenge from a spreadsheet or a TOML file",
    "challenge remove": "remove a challenge that was added",
    "challenge fetch": "download a challenge's data, or the language model",
    "class progress": "print who has finished which lesson",
    "contest create": "set up a contest between teams",
    "contest start": "start a contest's next round",
    "contest stop": "end a contest and make its results final",
    "contest results": "print a contest's standings",
    "predict": "run a saved model on inputs",
    "train": "train a challenge's network and save it",
    "import": "load a saved model into a room",
    "export": "save a room's network",
    "backup": "copy everything to one file",
    "restore": "bring a backup back",
    "connect": "use an existing broker",
    "acl": "print the access rules that an existing broker needs",
    "service": "run the inference service alone",
    "dashboard": "run the dashboard alone",
}

_ADVICE = {  # by kind of error. Pages show the same messages, so the messages themselves name no command
    "unfetched": "Or use: knobnet challenge fetch language",
    "no mnist": "Get it with: knobnet challenge fetch mnist",
    "no challenge": "`knobnet challenge list` shows them all.",
    "activation": "The option for that is --activation.",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see `{self.prog} --help`)\n")


def _usage(group: str = "") -> str:
    rows = [f"  {name:<17}{text}" for name, text in COMMANDS.items() if name.startswith(group)]
    return "\n".join(["usage: knobnet COMMAND [--help], or knobnet --version", "", *rows])


def _find(name: str) -> tuple[ModuleType, str]:
    """The command's module, and the suffix of its two functions there."""
    own = "knobnet.commands." + name.replace(" ", "_").replace("import", "import_model")
    if importlib.util.find_spec(own):
        return importlib.import_module(own), ""
    group, verb = name.split()
    return importlib.import_module(f"knobnet.commands.{group}"), f"_{verb}"


def _run(words: Sequence[str]) -> None:
    if list(words) == ["--version"]:
        from importlib.metadata import version

        print(f"knobnet {version('knobnet')}")
        return
    name = next((name for name in COMMANDS if name.split() == list(words[: len(name.split())])), None)
    if name is None:
        asked = " ".join(word for word in words[:2] if word not in ("-h", "--help"))
        if asked and not any(name.startswith(asked + " ") for name in COMMANDS):
            raise KnobnetError(f"There is no command {asked!r}. `knobnet --help` lists them.")
        print(_usage(asked))
        return
    module, suffix = _find(name)
    parser = _Parser(prog=f"knobnet {name}", description=COMMANDS[name])
    getattr(module, f"configure{suffix}")(parser)
    getattr(module, f"run{suffix}")(parser.parse_args(words[len(name.split()) :]))


def main(argv: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name such as Zoë 🎛 must not stop a narrow console
    try:
        _run(sys.argv[1:] if argv is None else argv)
        print(end="", flush=True)
    except KnobnetError as error:
        sys.exit(f"knobnet: {error} {_ADVICE.get(error.kind, '')}".rstrip())
    except ModuleNotFoundError as error:
        sys.exit(f"knobnet: This command needs {error.name}, which a board's install lacks. Run it on the host.")
    except BrokenPipeError:  # as under `| head`; Python must not flush again on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        sys.exit(f"knobnet: {error.filename}: {error.strerror}" if error.filename else f"knobnet: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
