"""How a command reaches the running service."""

from typing import Any

from filelock import FileLock, Timeout

from knobnet_shared.commands import Command
from knobnet_shared.connection import State
from knobnet_shared.control import Answer, Control, unreachable
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder

_PATIENCE_SECONDS = 5  # longer than a part takes to be restarted


def not_running(data: DataFolder) -> KnobnetError:
    return KnobnetError(f"Knobnet is not running on {data.root}. Start it with `knobnet up`.")


def call(data: DataFolder, command: Command[Any], file: bytes = b"", timeout: float = 120) -> Answer:
    """Commands take turns, because they share one account, and a second login would evict the first."""
    settings = data.read_broker()
    try:
        with FileLock(data.lock_file("cli"), timeout=timeout).acquire(poll_interval=0.01):
            control = Control(settings, "cli")
            control.start()
            try:
                control.connection.wait_ready(_PATIENCE_SECONDS)
                control.bulk.connection.wait_ready(_PATIENCE_SECONDS)
                if not control.online.wait(_PATIENCE_SECONDS):
                    raise unreachable()
                return control.call(command, file=file, timeout=timeout)
            except KnobnetError:
                if settings.kind != "external" and control.connection.state is State.UNREACHABLE:
                    raise not_running(data) from None
                raise
            finally:
                control.close()
    except Timeout:
        raise KnobnetError("Another knobnet command is still busy with this data folder.") from None
