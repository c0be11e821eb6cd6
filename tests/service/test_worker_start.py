"""A worker starts while knobs turn, so it loads what is heavy only at its low priority."""

import subprocess
import sys


def test_a_worker_has_loaded_nothing_heavy_when_it_lowers_its_priority():
    code = "import sys, knobnet.launcher.part, knobnet_service.runtime.worker; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "psutil" in loaded
    assert not loaded & {"numpy", "pydantic", "knobnet_shared.commands", "knobnet_shared.views"}
