"""A board for people with no hardware: keys for the knob and buttons, and a drawn LCD."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from prompt_toolkit.application import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from knobnet_edge.api import Board, Hardware, Login

_LCD_STYLE = "bg:#1c3fa8 #ffffff bold"
_HELP = """
  Up  Down         turn the knob one step
  PgUp  PgDn       turn it ten steps
  Left  Right      previous, next parameter
  [  ]             previous, next layer
  Space            page through the predictions
  u  undo    f  fine mode    m  menu    q  quit
"""


class TerminalBoard:
    """One endless knob, which the cursor takes to every weight and bias in turn."""

    size = (20, 4)

    def __init__(self, account: Login | Path) -> None:
        self._lines: Sequence[str] = ()
        self._board = Board(account, Hardware(["encoder"], layout="single"), screen=self)
        window = Window(FormattedTextControl(self._picture), always_hide_cursor=True)
        self._app: Application[None] = Application(Layout(window))

    def run(self) -> None:
        with self._board:
            self._board.wait()
            self._app.key_bindings = self._keys()
            self._app.run()

    def show(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._app.invalidate()

    def _picture(self) -> StyleAndTextTuples:
        columns, rows = self.size
        border = ("", f"  +{'-' * (columns + 2)}+\n")
        picture: StyleAndTextTuples = [("", "\n"), border]
        for line in [*self._lines, *[""] * rows][:rows]:
            picture += [("", "  |"), (_LCD_STYLE, f" {line:{columns}.{columns}} "), ("", "|\n")]
        return [*picture, border, ("", _HELP)]

    def _keys(self) -> KeyBindings:
        nudge, press = partial(self._board.client.nudge, 0), self._board.client.press
        actions: dict[tuple[str, ...], Callable[[], None]] = {
            ("up", "+"): lambda: nudge(1),
            ("down", "-"): lambda: nudge(-1),
            ("pageup",): lambda: nudge(10),
            ("pagedown",): lambda: nudge(-10),
            ("left",): lambda: press("param_prev"),
            ("right",): lambda: press("param_next"),
            ("[",): lambda: press("layer_prev"),
            ("]",): lambda: press("layer_next"),
            ("space", "enter"): lambda: press("action"),
            ("u", "U"): lambda: press("action", "long"),
            ("f", "F"): lambda: press("layer_next", "long"),
            ("m", "M"): lambda: press("layer_prev", "long"),
            ("q", "Q", "c-c", "c-d"): lambda: self._app.exit(),
        }
        bindings = KeyBindings()
        for keys, action in actions.items():
            for key in keys:
                bindings.add(key)(partial(lambda act, _event: act(), action))
        return bindings
