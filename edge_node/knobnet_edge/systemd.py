"""The systemd unit that runs the board at boot."""

import shutil
import subprocess

from knobnet_shared.errors import KnobnetError

UNIT = "knobnet-board"


def require_stopped() -> None:
    """A second program would fight the running board for its pins, its LCD and its account."""
    systemctl = shutil.which("systemctl")
    if systemctl and subprocess.run([systemctl, "is-active", UNIT], capture_output=True).returncode == 0:
        raise KnobnetError(
            f"The board is running. Stop it with `sudo systemctl stop {UNIT}`, and afterwards `start` it again."
        )
