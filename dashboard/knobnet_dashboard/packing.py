"""Joins the modules that every room page starts with into one, and a style sheet with those that it imports.

A phone has six connections, so forty modules would be seven round trips at best. Each packed module becomes a function
that runs once, when it is first imported, as a module does. Any other module is changed only in its imports of them.
That is sound for the few forms of `import` and `export` known here, and any other form is refused.
"""

import json
import posixpath
import re
from collections.abc import Mapping

PACK = "pack.js"
_IMPORT = re.compile(r'^import \{([^}]*)\} from "(\.[^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) ([\w$]+))", re.MULTILINE)
_LAZY_IMPORT = re.compile(r'\bimport\("(\.[^"]+)"\)')
_OTHER_FORM = re.compile(r'^(?:import|export)\b.*|.*\bimport\((?!").*|.*\bimport\.meta\b(?!\.url).*', re.MULTILINE)
_SHEET_IMPORT = re.compile(r'^@import "([^"]+)";$', re.MULTILINE)
_LOADER = """const started = new Map();
export function $packed(name) {
  if (!started.has(name)) started.set(name, MODULES[name]());
  return started.get(name);
}
"""


def pack_modules(sources: Mapping[str, str], entry: str) -> dict[str, str]:
    """The modules to serve, by path. `PACK` holds all that `entry` imports, directly or not, but for lazy imports."""
    packed = _imported_by(entry, sources)
    served = {
        path: _forwarder(path, source) if path in packed else _importing_from_pack(path, source, packed)
        for path, source in sources.items()
    }
    functions = "".join(_as_function(path, sources[path]) for path in sorted(packed))
    return served | {PACK: f"{_LOADER}const MODULES = {{\n{functions}}};\n"}


def whole_sheet(path: str, sources: Mapping[str, str]) -> str:
    return _SHEET_IMPORT.sub(lambda found: whole_sheet(_target(path, found[1]), sources), sources[path])


def _target(importer: str, specifier: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier))


def _imported_by(entry: str, sources: Mapping[str, str]) -> set[str]:
    found, unread = set[str](), [entry]
    while unread:
        path = unread.pop()
        new = {_target(path, specifier) for _, specifier in _IMPORT.findall(sources[path])} - found
        found |= new
        unread += new
    return found


def _taken_from_pack(names: str, path: str) -> str:
    return f"const {{{names.replace(' as ', ': ')}}} = $packed({json.dumps(path)});"


def _pack_import(importer: str) -> str:
    return f'import {{ $packed }} from "{"../" * importer.count("/") or "./"}{PACK}";'


def _as_function(path: str, source: str) -> str:
    body = _IMPORT.sub(lambda found: _taken_from_pack(found[1], _target(path, found[2])), _EXPORT.sub("", source))
    if other := _OTHER_FORM.search(body):
        raise ValueError(f"web/{path} cannot be packed, because of this line: {other[0].strip()}")
    body = _LAZY_IMPORT.sub(lambda found: f'import("./{_target(path, found[1])}")', body)
    body = body.replace("import.meta.url", f"(new URL({json.dumps(path)}, import.meta.url).href)")
    return f"{json.dumps(path)}() {{\n{body}\nreturn {{ {', '.join(_EXPORT.findall(source))} }};\n}},\n"


def _forwarder(path: str, source: str) -> str:
    """Whoever asks for a packed module by its own address gets the same instance."""
    return f"{_pack_import(path)}\nexport {_taken_from_pack(', '.join(_EXPORT.findall(source)), path)}\n"


def _importing_from_pack(path: str, source: str, packed: set[str]) -> str:
    """Its lines keep their numbers."""

    def rewritten(found: re.Match[str]) -> str:
        target = _target(path, found[2])
        return _taken_from_pack(found[1], target) if target in packed else found[0]

    changed = _IMPORT.sub(rewritten, source)
    return source if changed == source else f"{_pack_import(path)} {changed}"
