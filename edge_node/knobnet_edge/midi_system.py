"""The machine's MIDI ports, through mido."""

import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from importlib.util import find_spec
from typing import Any

from knobnet_shared.errors import KnobnetError

_Call = tuple[Callable[[], Any], Future[Any]]


def port_names() -> list[str]:
    """The inputs that a controller could be behind."""
    try:
        return [name for name in _on_midi_thread(_backend().get_input_names) if "through" not in name.lower()]
    except ImportError as error:
        library = "python-rtmidi" if sys.version_info < (3, 13) else "supriya-midi"
        raise KnobnetError(
            f"MIDI needs two more libraries ({error}). On a Raspberry Pi, run `sudo apt install python3-mido "
            f'python3-rtmidi`. Elsewhere, run `pip install mido {library}` for the Python "{sys.executable}".'
        ) from None
    except (SystemError, OSError) as error:
        raise KnobnetError(
            f"This machine's MIDI system does not answer ({error}). On Linux, run `sudo modprobe snd-seq` and join "
            "the group audio."
        ) from None


def open_port(name: str) -> Any:
    return _on_midi_thread(lambda: _backend().open_input(name))


def _backend() -> Any:
    """mido's own needs python-rtmidi, which a Pi gets from apt, but which has no wheel from Python 3.13 on."""
    import mido

    if not find_spec("rtmidi") and find_spec("supriya_midi"):
        return mido.Backend("knobnet_edge.midi_supriya")
    return mido.backend


def _on_midi_thread(call: Callable[[], Any]) -> Any:
    """macOS tells only the thread that first used MIDI when a device comes or goes, so one thread does all asking."""
    answer: Future[Any] = Future()
    _calls().put((call, answer))
    return answer.result()


@cache
def _calls() -> queue.SimpleQueue[_Call]:
    calls: queue.SimpleQueue[_Call] = queue.SimpleQueue()

    def serve() -> None:
        while True:
            call, answer = calls.get()
            try:
                answer.set_result(call())
            except Exception as error:
                answer.set_exception(error)

    threading.Thread(target=serve, name="midi", daemon=True).start()
    return calls
