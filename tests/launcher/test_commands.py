"""What holds for every command and every module."""

import graphlib
import subprocess
import sys

import grimp
import pytest

from knobnet.cli import COMMANDS, main


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_its_help(name, capsys):
    with pytest.raises(SystemExit, match=r"^0$"):
        main([*name.split(), "--help"])
    assert "--data DIR" in capsys.readouterr().out


def test_no_help_loads_a_heavy_library():
    code = """
import contextlib, sys
from knobnet.cli import COMMANDS, main
for name in COMMANDS:
    with contextlib.suppress(SystemExit):
        main([*name.split(), "--help"])
sys.exit(" ".join({"numpy", "pydantic", "streamlit", "zeroconf", "amqtt"} & set(sys.modules)) or None)
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr == ""


def test_no_package_is_in_an_import_circle_with_its_own_modules():
    """import-linter's contract looks only between siblings."""
    graph = grimp.build_graph(
        "knobnet", "knobnet_edge", "knobnet_shared", "knobnet_service", "knobnet_dashboard", cache_dir=None
    )
    graphlib.TopologicalSorter(
        {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    ).prepare()
