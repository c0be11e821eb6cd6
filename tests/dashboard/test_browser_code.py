"""The browser's modules, read as text."""

import graphlib
import re

from scripts.browser_types import TARGET, browser_types

WEB = TARGET.parent


def imports(module):
    """Those of types, and lazy ones, too."""
    names = re.findall(r'(?:from |import\()"(\.[^"]+\.js)"', module.read_text("utf-8"))
    return {path for name in names if (path := (module.parent / name).resolve()).exists()}


def test_the_browsers_types_are_those_of_the_dataclasses():
    assert TARGET.read_text("utf-8") == browser_types(), "Run `make types`."


def test_no_modules_import_each_other_in_a_circle():
    graph = {module.resolve(): imports(module) for module in WEB.rglob("*.js")}
    assert sum(map(len, graph.values())) > len(graph)
    graphlib.TopologicalSorter(graph).prepare()


def test_only_the_hosts_modules_import_the_hosts_modules():
    importers = {
        module.parent.name for module in WEB.rglob("*.js") for used in imports(module) if used.parent.name == "host"
    }
    assert importers == {"host"}
