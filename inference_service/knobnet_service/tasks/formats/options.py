"""A foreign layer's settings, with a record of which were read, so that none is passed over."""

from collections.abc import Mapping
from math import isclose
from typing import Any

from knobnet_service.network.arrays import require
from knobnet_service.network.foreign import Foreign


class Options:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.unread = dict(values)

    def take(self, name: str, default: Any = None) -> Any:
        value = self.unread.pop(name, None)
        return default if value is None else value

    def expect(self, name: str, *supported: object) -> Any:
        """The option's value, which must be a supported one. The first is its default."""
        value = self.take(name, supported[0])
        require(value in supported, f"{name}={str(value)[:60]} is not supported.")
        return value

    def leak(self, activation: Foreign) -> Any:
        """The leak of that activation, once its other options are found to be those of ours."""
        for name, value in activation.options.items():
            given = self.unread.get(name)
            rounded = isinstance(given, float) and isinstance(value, float) and isclose(given, value, rel_tol=2e-7)
            self.expect(name, given if rounded else value)  # ONNX has only single precision
        leak = activation.leak
        for name in activation.leak_options:
            leak = self.take(name, leak)
        return leak

    def ignore(self, *names: str) -> None:
        """For options that make no difference to a prediction."""
        for name in names:
            self.take(name)

    def finish(self) -> None:
        """What nobody read must be switched off."""
        for name in list(self.unread):
            self.expect(name, None, False)
