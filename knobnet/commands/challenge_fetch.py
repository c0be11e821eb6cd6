"""`knobnet challenge fetch`"""

import argparse
import signal
from contextlib import ExitStack
from functools import cache
from typing import Any

from knobnet import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="mnist, language, or relu-neuron with --from")
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--from", dest="folder", metavar="FOLDER", type=options.path, help="read IDX, NNTrainData or the model's files"
    )
    source.add_argument("--address", metavar="URL", help="download from this mirror")
    source.add_argument("--again", action="store_true", help="download, even if there is data already")
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from knobnet_service.tasks.challenges import Challenge, Library

    with ExitStack() as held, ExitStack() as bars:
        # Being told to end is like Ctrl-C, after which a fetch clears up.
        held.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler))

        @cache
        def bar(filename: str, size: int | None) -> "tqdm[Any]":
            bars.close()
            return bars.enter_context(tqdm(desc=filename, total=size, unit="B", unit_scale=True, disable=args.json))

        def progress(filename: str, done: int, size: int | None) -> None:
            bar(filename, size).update(done - bar(filename, size).n)

        challenge = Library(args.data.challenges).fetch(args.name, args.folder, args.address, progress, args.again)
    rows = challenge.rows if isinstance(challenge, Challenge) else 0
    options.report(args, {"rows": rows}, f"{challenge.name} is ready{f', with {rows:,} cases' if rows else ''}.")
