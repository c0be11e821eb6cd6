"""The data folder that commit 2209c5e wrote. tests/fixtures/format-1/make.py says what is in it."""

import json
import shutil
from pathlib import Path

from knobnet_service.store.schema import open_for_reading
from knobnet_shared.settings import DataFolder

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_bytes())
SPOILT = ("gone", "misfit", "typo")  # challenges whose files were deleted or edited afterwards


def unpacked(root):
    shutil.unpack_archive(FIXTURES / "folder.zip", root)
    return DataFolder(root)


def contents(data):
    """The database's version and rows, and every other file that is not under replaced/."""
    with open_for_reading(data.database) as database:
        rows = [*database.execute("PRAGMA user_version"), *database.iterdump()]
    files = (path for folder in (data.challenges, data.tasks) for path in folder.glob("[!.]*"))
    return rows, {path.name: path.read_bytes() for path in files}
