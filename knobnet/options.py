"""The options that many commands share."""

import argparse
import json
import os
from pathlib import Path

from knobnet_shared.settings import DataFolder


def path(text: str) -> Path:
    """An argument that names a file. Windows' shells, and `--out=~/x` in any, leave the ~ to the program."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib's raises on Excel's ~$name.xlsx)


def add_data(parser: argparse.ArgumentParser) -> None:
    """Add `--data DIR`; `args.data` is then a DataFolder."""
    parser.add_argument(
        "--data",
        metavar="DIR",
        type=lambda text: DataFolder(path(text).resolve()),
        default=DataFolder.default(),
        help="where rooms, accounts and challenges are kept (default: your data folder)",
    )


def add_room(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--room", default="main", help=f"{purpose} (default: main)")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document and nothing else")


def report(args: argparse.Namespace, document: object, text: str) -> None:
    """Print the result, for a program or for a person."""
    print(json.dumps(document, allow_nan=False) if args.json else text)
