"""From a knob event to the painted frame, in Chromium, with the picture in every neuron.

A player's page is open at 1280×720 on a real `knobnet up` with Mosquitto; Chromium draws without a GPU. A key press
turns the on-screen weight knob one step, on a weight of the first layer, so that the pictures of all later layers
change. The event goes through the dashboard, the broker and the service, and back. The clock runs in the page: from
the key press until the browser has painted the frame in which the loss, the decision surface and all the neurons'
pictures are the new ones (the page cannot see the compositor's last step, to the glass).
Presses fall at random points of the screen's refresh; the figure is the median of 100.
The yardstick is the same clock around a key press that only changes a word on the page.

For a network of MNIST's size, the figure is how often its heat map shows new weights, while it is zoomed and tuned.
"""

import statistics
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.report import Row, show
from knobnet_service.network import Network
from knobnet_service.tasks.formats import encode
from knobnet_shared.commands.rooms import SwitchChallenge
from knobnet_shared.commands.workshop import BuildNetwork, ImportModel
from tests.support.browser import chromium
from tests.support.system import System

GOALS_MS = {(4, 2): 33, (8, 8, 8): 50}  # by hidden layers
PRESSES = 100
WARM_UP = 10
SCRIPT = Path(__file__).with_suffix(".js")


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, System(folder) as system, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.add_init_script(path=SCRIPT)
        page.goto(system.links["play"])
        return [*(_knob_to_paint(system, page, hidden) for hidden in GOALS_MS), _large_network(system, page)]


def _knob_to_paint(system: System, page: Page, hidden: tuple[int, ...]) -> Row:
    system.call(SwitchChallenge("main", "circle"))
    system.call(BuildNetwork("main", hidden=hidden, activation="tanh", drop=True))
    sizes = (2, *hidden, 1)
    page.wait_for_function("count => picturesShown(count)", arg=sum(sizes))
    knob, bare = (page.evaluate(f"{clock}({WARM_UP + PRESSES})")[WARM_UP:] for clock in ("timeKnob", "timeWord"))
    median, goal = statistics.median(knob), GOALS_MS[hidden]
    return Row(
        f"Knob event to painted frame, {'-'.join(map(str, sizes))}",
        f"{median:.0f} ms (90% within {np.percentile(knob, 90):.0f} ms)",
        f"repainting one word: {statistics.median(bare):.0f} ms",
        f"{goal} ms",
        median <= goal,
    )


def _large_network(system: System, page: Page) -> Row:
    network = Network.dense([784, 128, 10])
    network.randomize(np.random.default_rng(0))
    system.call(ImportModel("main", "large.safetensors"), encode(network, ".safetensors"))
    page.wait_for_selector("[data-testid=heat-maps][data-version]")
    frames, changes = page.evaluate("perSecond()")
    return Row(
        f"Zooming and tuning {network.size:,} parameters",
        f"the heat map has new weights {changes:.1f} times a second",
        f"the zoom has {frames:.0f} frames a second",
    )


if __name__ == "__main__":
    show(run())
