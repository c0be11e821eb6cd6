import json
from pathlib import Path

import pytest

from knobnet import cli


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Gives a command's JSON."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        cli.main([*map(str, words), "--json", "--data", "data"])
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def birds():
    return Path(__file__).with_name("words-and-gaps.csv")
