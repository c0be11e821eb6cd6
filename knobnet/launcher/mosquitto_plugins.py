"""Mosquitto 2.1 has plugins in place of `password_file` and `acl_file`, and 3.0 will have only those."""

import re
import subprocess
import sys
from pathlib import Path

_SUFFIX = ".dll" if sys.platform == "win32" else ".so"
_FILE_OPTION = re.compile(r"^(password_file|acl_file) .*", re.MULTILINE)


def version_of(program: str) -> tuple[int, int]:
    """(0, 0) if it does not say. Such a program will not start either, and that is reported."""
    try:
        said = subprocess.run([program, "-h"], stdin=subprocess.DEVNULL, capture_output=True, timeout=20).stdout
    except (OSError, subprocess.TimeoutExpired):
        return 0, 0
    found = re.search(rb"version (\d+)\.(\d+)", said)
    return (int(found[1]), int(found[2])) if found else (0, 0)


def find_plugin(program: str, name: str) -> Path | None:
    """Beside the program on Windows, and elsewhere among the libraries that were installed with it."""
    folder, file = Path(program).resolve().parent, f"mosquitto_{name}{_SUFFIX}"
    libraries = ("lib", "lib64", "lib/mosquitto", "lib64/mosquitto", "lib/*-linux-*", "lib/*-linux-*/mosquitto")
    found = [*folder.glob(file), *(path for each in libraries for path in folder.parent.glob(f"{each}/{file}"))]
    return next(iter(found), None)


def in_form_for(program: str, configuration: str) -> str:
    """The configuration, with those two options as this Mosquitto takes them."""
    version = version_of(program)

    def rewrite(line: re.Match[str]) -> str:
        plugin = find_plugin(program, line[1])
        if plugin is None and version < (3, 0):  # built without the plugins, but it still has the options
            return line[0]
        return f"global_plugin {plugin or f'mosquitto_{line[1]}{_SUFFIX}'}\nplugin_opt_{line[0]}"

    return _FILE_OPTION.sub(rewrite, configuration) if version >= (2, 1) else configuration
