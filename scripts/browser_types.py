"""Write the browser's types from the Python ones. `make types` runs it."""

from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from knobnet_dashboard.site_commands import SITE_COMMANDS
from knobnet_shared import errors, messages, teaching_views, views
from knobnet_shared.commands import COMMANDS
from knobnet_shared.dashboard_views import PageStatus
from knobnet_shared.feeds import FEEDS

TARGET = Path(__file__).parent.parent / "dashboard" / "knobnet_dashboard" / "web" / "types.d.ts"
_HEADING = "// Written by `make types`. The Python dataclasses of the same names say what each field means."
_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "any"}
_ALIASES = {
    value: name
    for module in (errors, messages, views, teaching_views)
    for name, value in vars(module).items()
    if get_origin(value) in (Literal, list)
}


class Declarations:
    def __init__(self) -> None:
        self._declared: dict[str, str] = {}

    def text(self) -> str:
        return "\n\n".join([_HEADING, *(self._declared[name] for name in sorted(self._declared))]) + "\n"

    def interface(self, name: str, members: list[str]) -> None:
        self._declare(name, "\n".join([f"export interface {name} {{", *(f"  {member};" for member in members), "}"]))

    def name_of(self, shape: Any) -> str:
        """The TypeScript for a Python type. Dataclasses and aliases are declared on the way."""
        if shape in _PLAIN:
            return _PLAIN[shape]
        if isinstance(shape, type) and is_dataclass(shape):
            self.interface(shape.__name__, [f"{field.name}: {self.name_of(field.type)}" for field in fields(shape)])
            return shape.__name__
        if name := _ALIASES.get(shape):
            self._declare(name, f"export type {name} = {self._spelled_out(shape)};")
            return name
        return self._spelled_out(shape)

    def command(self, command: Any, result: type) -> str:
        arguments = []
        for field in fields(command):
            if field.name == "seen":  # optional only for the command line
                arguments.append("seen: number")
            else:
                required = field.default is MISSING and field.default_factory is MISSING
                arguments.append(f"{field.name}{'' if required else '?'}: {self.name_of(field.type)}")
        answer = "object" if result in (NoneType, bytes) else self.name_of(result)
        return f"{command.__name__}: {{ args: {{ {'; '.join(arguments)} }}; result: {answer} }}"

    def _spelled_out(self, shape: Any) -> str:
        origin, arguments = get_origin(shape), get_args(shape)
        if origin is Literal:
            return " | ".join(f'"{value}"' for value in arguments)
        parts = [self.name_of(argument) for argument in arguments if argument is not ...]
        if origin in (Union, UnionType):
            return " | ".join(parts)
        if origin is dict:
            return f"Record<{parts[0]}, {parts[1]}>"
        if origin is list or ... in arguments:
            return f"Array<{parts[0]}>"
        if origin is tuple:
            return f"[{', '.join(parts)}]"
        raise TypeError(f"{shape} has no counterpart in the browser")

    def _declare(self, name: str, text: str) -> None:
        if self._declared.setdefault(name, text) != text:
            raise TypeError(f"Two different types are called {name}")


def browser_types() -> str:
    types = Declarations()
    for shape in (messages.Lcd, messages.Press, PageStatus, errors.ErrorKind):
        types.name_of(shape)
    feeds = {name: types.name_of(feed.view) for name, feed in FEEDS.items() if feed.audience != "dashboard"}
    keys = {name: f"[name: `{name.replace('*', '${string}')}`]" if "*" in name else name for name in feeds}
    types.interface("Feeds", [f"{keys[name]}: {view}" for name, view in feeds.items()])
    of_rooms = {name.split("/")[2]: view for name, view in feeds.items() if name.startswith("rooms/")}
    types.interface("RoomFeeds", [f"{name}: {view}" for name, view in of_rooms.items()])
    commands = [types.command(command, command.result) for command in COMMANDS.values() if command.who != "system"]
    commands += [types.command(command, NoneType) for command in SITE_COMMANDS.values()]
    types.interface("Commands", sorted(commands))
    return types.text()


if __name__ == "__main__":
    TARGET.write_text(browser_types(), encoding="utf-8")
