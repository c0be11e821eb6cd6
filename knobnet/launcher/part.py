"""The process of one part: `python -m knobnet.launcher.part NAME DATA_FOLDER [ARGUMENT...]`."""

import os
import signal
import sys
import threading
import time
from pathlib import Path

import psutil

from knobnet.launcher.crashes import EXIT_CRASHED, EXIT_FATAL, record_crash
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder

LAUNCHER_PID = "KNOBNET_LAUNCHER_PID"
STOP_SECONDS = 4


def _serve(name: str, data: DataFolder, arguments: list[str]) -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # some terminals stop a background group that prints
    if name == "service":
        from knobnet_service.transport.main import serve as serve_inference

        serve_inference(data)
    elif name == "dashboard":
        from knobnet_dashboard.main import serve as serve_dashboard

        host, port, public_url = arguments
        serve_dashboard(data, host, int(port), public_url or None)
    elif data.read_broker().kind == "mosquitto":
        from knobnet.launcher import mosquitto

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        mosquitto.serve(data)
    else:
        from knobnet.launcher import embedded

        embedded.serve(data)


def _end_with_launcher(pid: int) -> None:
    """End this part when its launcher has ended, however that came about."""
    while os.getppid() == pid if os.name == "posix" else psutil.pid_exists(pid):
        time.sleep(0.1)
    signal.raise_signal(signal.SIGTERM)
    time.sleep(STOP_SECONDS)
    for process in [*psutil.Process().children(recursive=True), psutil.Process()]:
        process.kill()


def main() -> None:
    name, root, *arguments = sys.argv[1:]
    data = DataFolder(Path(root))
    threading.Thread(target=_end_with_launcher, args=[int(os.environ[LAUNCHER_PID])], daemon=True).start()
    try:
        _serve(name, data, arguments)
    except KnobnetError as error:
        print(f"knobnet: {error}", file=sys.stderr)
        sys.exit(EXIT_FATAL)
    except KeyboardInterrupt:
        pass
    except (Exception, SystemExit) as error:  # uvicorn exits when it fails
        record_crash(data, name, error)
        sys.exit(EXIT_CRASHED)


if __name__ == "__main__":
    main()
