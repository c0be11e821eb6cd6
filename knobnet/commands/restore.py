"""`knobnet restore`"""

import argparse
import contextlib
import tempfile
import time
from pathlib import Path

from knobnet import options
from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import move
from knobnet_shared.settings import DataFolder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=options.path, help="a file from `knobnet backup`")
    options.add_data(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from knobnet.launcher.archive import unpack_backup
    from knobnet.launcher.restoring import pending_folder

    data: DataFolder = args.data
    data.create()
    _wait_for_swap(data)  # of an earlier restore that was interrupted
    earlier = set(data.replaced.glob("*"))
    with tempfile.TemporaryDirectory(prefix=".unpacking-", dir=data.root) as scratch:
        unpacked = DataFolder(Path(scratch, "backup"))
        unpacked.create()
        unpack_backup(args.file, unpacked, data)
        move(unpacked.root, pending_folder(data))
    live = _wait_for_swap(data)
    kept = max(set(data.replaced.glob("*-restore-*")) - earlier)
    if live:
        _wait_for_restart(data, kept)
    replaced = f" What it replaced is in {kept}." if any(kept.iterdir()) else ""
    options.report(args, {"replaced": str(kept)}, f"Restored {args.file}.{replaced}")


def _wait_for_swap(data: DataFolder) -> bool:
    """A running launcher swaps the files itself, between stopping its parts and starting them. Whether one did."""
    from knobnet.launcher.locking import AlreadyRunning, sole_use
    from knobnet.launcher.restoring import finish_restore, restore_is_pending

    while restore_is_pending(data):
        with contextlib.suppress(AlreadyRunning), sole_use(data, "main", ["service"]):
            if restore_is_pending(data):
                finish_restore(data)
            return False
    return True


def _wait_for_restart(data: DataFolder, kept: Path) -> None:
    from knobnet.launcher.readiness import wait_for_service
    from knobnet.launcher.run_state import running

    while (state := running(data, "main")) and not state.ready:
        time.sleep(0.05)
    if state is None:
        raise KnobnetError(f"The backup is in place, but Knobnet has stopped. What it replaced is in {kept}.")
    wait_for_service(data)
