"""Putting an unpacked backup in the place of what the data folder holds, while no service runs."""

from collections.abc import Iterable
from pathlib import Path

from knobnet_shared.files import move, write_atomically
from knobnet_shared.settings import DataFolder


def pending_folder(data: DataFolder) -> Path:
    """A checked backup waits here. If the swap is interrupted, the next start finishes it."""
    return data.root / "restoring"


def restore_is_pending(data: DataFolder) -> bool:
    return pending_folder(data).exists()


def set_aside(paths: Iterable[Path], folder: Path) -> None:
    for path in paths:
        if path.exists():
            move(path, folder / path.name)


def finish_restore(data: DataFolder) -> Path:
    """Returns the folder that now holds what was replaced. It is a data folder in its own right."""
    pending = pending_folder(data)
    note = pending / ".replaced"  # lets an interrupted swap go on into the same folder
    if not note.exists():
        write_atomically(note, data.new_replaced_folder("restore").name.encode())
    kept = data.replaced / note.read_text()
    kept.mkdir(mode=0o700, parents=True, exist_ok=True)
    for incoming in sorted(set(pending.iterdir()) - {note}):
        target = data.root / incoming.name
        if target == data.database:
            set_aside([Path(f"{target}-wal"), Path(f"{target}-shm"), data.passwords, data.tasks], kept)
        set_aside([target], kept)
        move(incoming, target)
    note.unlink()
    pending.rmdir()
    return kept
