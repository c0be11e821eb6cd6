"""A backend for mido on supriya-midi, which wraps the same RtMidi as python-rtmidi. It has only inputs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import supriya_midi  # type: ignore[import-not-found]
from mido.ports import BaseInput


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError, supriya_midi.RtMidiError) as error:
        raise OSError(str(error)) from error


def get_devices(**_options: object) -> list[dict[str, Any]]:
    with _as_os_error():
        return [{"name": name, "is_input": True, "is_output": False} for name in supriya_midi.MidiIn().get_ports()]


class Input(BaseInput):  # type: ignore[misc]
    def _open(self, **_options: object) -> None:
        with _as_os_error():
            self._client = supriya_midi.MidiIn()
            self._client.open_port(self._client.get_ports().index(self.name))

    def _receive(self, block: bool = True) -> None:
        while arrived := self._client.get_message():
            self._parser.feed(arrived[0])

    def _close(self) -> None:
        self._client.close_port()
        self._client.delete()
