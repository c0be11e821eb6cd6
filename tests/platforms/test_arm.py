"""The edge agent on a Pi Zero's processor, under qemu, with only a board's libraries."""

from pathlib import Path

from tests.platforms.tools import arm_root, from_debian, run
from tests.support.checkout import ROOT


def test_the_agent_turns_a_weight_and_writes_its_lcd(headless, tmp_path):
    libraries, root = tmp_path / "libraries", arm_root()
    wanted = ["--requirements", ROOT / "edge_node/requirements.txt", "--constraints", ROOT / "requirements.lock"]
    run("uv", "pip", "install", "--python-version", "3.11", "--target", libraries, *wanted)
    for compiled in libraries.rglob("*.so"):  # for this computer. zeroconf has the same in Python
        compiled.unlink()
    headless.cli("board", "add", "pi", "--out", tmp_path / "board.toml")
    python = [
        from_debian("qemu-arm-static", "qemu-user-static"),
        "-cpu",
        "arm1176",
        "-L",
        root,
        root / "usr/bin/python3",
    ]
    path = ":".join(map(str, [ROOT, ROOT / "shared", ROOT / "edge_node", libraries]))
    script = Path(__file__).with_name("on_arm.py")
    printed = run(*python, "-P", script, tmp_path / "board.toml", env={"PYTHONPATH": path, "HOME": str(tmp_path)})
    assert printed.split()[-2:] == ["armv6l", "32"]
