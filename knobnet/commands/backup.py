"""`knobnet backup`"""

import argparse
import os
import time

from knobnet import options
from knobnet_shared.errors import KnobnetError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default=".", help="a file, or a folder for a dated one (default: here)")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet.launcher.archive import write_backup

    path = options.path(args.file).resolve()
    if path.is_dir() or args.file.endswith(("/", os.sep)):
        path /= time.strftime("knobnet-%Y-%m-%d-%H%M%S.zip")
    if not path.parent.is_dir():
        raise KnobnetError(f"There is no folder {path.parent}.")
    if path.exists() and not args.force:
        raise KnobnetError(f"{path} exists. Choose another name, or replace it with --force.")
    write_backup(args.data, path)
    options.report(args, {"file": str(path)}, f"Wrote {path}. Keep it private: it holds passwords and names.")
