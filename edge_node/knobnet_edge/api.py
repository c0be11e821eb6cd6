"""A board in Python. Name the account and the hardware; the service connects the knobs to the room's network.

from knobnet_edge.api import Board, Hardware, Lcd, Pot

Board("board.toml", Hardware([Pot("ads7830", channel) for channel in range(8)], lcd=Lcd())).run()
"""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from knobnet_edge.agent import Agent
from knobnet_edge.board_file import read_board_file
from knobnet_edge.hardware import Hardware, classic
from knobnet_edge.live_parts import Buzzer, Input, Led, LightSensor, PwmLed, Servo, Switch
from knobnet_edge.parts import CLASSIC_BUTTONS, Encoder, Lcd, Midi, MidiKnob, Pot, check
from knobnet_edge.service_client import ServiceClient
from knobnet_edge.sources import Controls, Screen, Source
from knobnet_shared import limits, messages
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Binding, ButtonName, Kind, Param, Press
from knobnet_shared.settings import Login

__all__ = [
    "Binding",
    "Board",
    "Buzzer",
    "Controls",
    "Encoder",
    "Hardware",
    "Input",
    "Lcd",
    "Led",
    "LightSensor",
    "Login",
    "Midi",
    "MidiKnob",
    "Param",
    "Pot",
    "PwmLed",
    "Screen",
    "Servo",
    "Source",
    "Switch",
    "classic",
]


class Board(Agent):
    """`account` is a Login, or a board file, whose hardware is used unless `hardware` is given.

    `run()` it, or use it in a `with` and call the methods below. Each of those raises KnobnetError if it is refused.
    """

    def __init__(
        self,
        account: Login | Path | str,
        hardware: Hardware | None = None,
        sources: Sequence[Source] = (),
        screen: Screen | None = None,
    ) -> None:
        if not isinstance(account, Login):
            described = read_board_file(Path(account).expanduser())
            if described.login is None:
                raise KnobnetError(f"{account} has no `[account]`. Get one with `knobnet board pair`.")
            account, hardware = described.login, hardware or described.hardware
        super().__init__(account, hardware or Hardware(), sources, screen)
        self._has_joined = False

    def turn(self, knob: int, position: float) -> None:
        """Put a "pot" at `position`, from 0 to 1. Its first position only says where it stands."""
        self._joined().turn(knob, position)

    def nudge(self, knob: int, clicks: int) -> None:
        """Move an "encoder". A click is one step of the knob's grid."""
        self._joined().nudge(knob, clicks)

    def press(self, button: ButtonName, press: Press = "short") -> None:
        check("button", button, CLASSIC_BUTTONS, f"Use one of {', '.join(CLASSIC_BUTTONS)}.")
        check("press", press, ("short", "long"), "Use short or long.")
        self._joined().press(button, press)

    def wait(self) -> messages.Lcd:
        """Wait until the service is in reach and has handled all that was sent; return the cursor, value and loss."""
        return self._open_client().wait()

    def tune(self, layer: int, kind: Kind, index: Sequence[int], value: float) -> float:
        """Set one parameter, and return the new loss."""
        client = self._open_client()
        request = {"layer": layer, "kind": kind, "index": list(index), "value": float(value), "boot": client.boot}
        return float(client.request("tune", request)["loss"])

    def predict(self, inputs: Sequence[Sequence[float]], *, show: bool = False) -> list[list[float]]:
        """The network's outputs, a row for each row of inputs. `show` also puts the first on this board's LCD."""
        rows = [[float(number) for number in row] for row in inputs]
        outputs: list[list[float]] = self._open_client().request("predict", {"inputs": rows, "show": show})["outputs"]
        return outputs

    def predict_picture(self, content: bytes, *, show: bool = False) -> tuple[str | None, list[float]]:
        """The name of the class, if the network has names, and its outputs, for an image file of up to 190 kB."""
        reply = self._open_client().request("predict", {"picture": b64encode(content).decode(), "show": show})
        return reply["label"], reply["outputs"][0]

    def feed(self, values: Sequence[float]) -> list[float]:
        """Make these the live inputs, on a board with no `inputs` of its own. Returns the network's outputs.

        They stay until the next call, so the board's `outputs` go on following the weights.
        """
        client, numbers = self._open_client(), [float(value) for value in values]
        if self._hardware.inputs:
            raise KnobnetError("This board reads its own inputs. To give one from your program, make it a function.")
        if not 1 <= len(numbers) <= limits.LIVE_VALUES or not all(abs(number) <= limits.INPUT for number in numbers):
            raise KnobnetError(f"Give 1 to {limits.LIVE_VALUES:,} finite numbers, within ±{limits.INPUT:g}.")
        client.feed(numbers)
        return client.wait_for_outputs()

    @property
    def outputs(self) -> list[float] | None:
        """The network's newest outputs for the live inputs; None while the board's outputs rest."""
        return list(self._open_client().outputs) or None

    def _joined(self) -> ServiceClient:
        """Wait for the service before a script's first event, which would otherwise be dropped."""
        if not self._has_joined:
            self.wait()
            self._has_joined = True
        return self._open_client()

    def _open_client(self) -> ServiceClient:
        if not self._is_open:
            raise KnobnetError("This board is not connected. It works inside its `with`, and until it is closed.")
        return self.client
