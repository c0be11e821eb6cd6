"""What a network's inputs and outputs mean, as plain JSON. It goes wherever the network is stored or sent."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from knobnet_service.network.arrays import numbers, require
from knobnet_service.network.network import Network
from knobnet_shared.tables import Encoding, InputColumn


def describe(network: Network) -> dict[str, Any]:
    legend: dict[str, Any] = {"input_names": list(network.input_names)}
    if network.classes:
        legend["classes"] = list(network.classes)
    if network.pixels:
        legend["pixels"] = list(network.pixels)
    if network.encoding:
        legend["encoding"] = asdict(network.encoding)
    return legend


def attach(network: Network, legend: Mapping[str, Any]) -> None:
    """The legend may come from a stranger's file."""
    network.input_names = list(map(str, legend.get("input_names", ())))
    require(len(network.input_names) in (0, network.input_size), "it names more or fewer inputs than it has.")
    network.classes = list(map(str, legend.get("classes", ())))
    require(len(network.classes) in (0, max(network.output_size, 2)), "it names more or fewer classes than it has.")
    network.pixels = None
    if legend.get("pixels"):
        black, white = numbers(legend["pixels"], "black and white").reshape(2).tolist()
        network.pixels = black, white
    network.encoding = encoding_from(legend["encoding"]) if legend.get("encoding") else None
    if network.encoding:
        columns = network.encoding.columns
        whole = all(len(column.gap) == len(column.input_names) for column in columns)
        require(whole and len(network.encoding.input_names) == network.input_size, "its encoding does not fit it.")
        numbers([value for column in columns for value in column.gap], "values for gaps")


def encoding_from(described: Mapping[str, Any]) -> Encoding:
    columns = [
        InputColumn(
            str(each["name"]),
            int(each["position"]),
            list(map(str, each["words"])),
            str(each["unit"]),
            bool(each["lenient"]),
            list(map(float, each["gap"])),
        )
        for each in described["columns"]
    ]
    width, targets = int(described["width"]), list(map(int, described["targets"]))
    positions = [column.position for column in columns] + targets
    placed = len(set(positions)) == len(positions) and all(1 <= position <= width for position in positions)
    require(placed, "its encoding has columns that are not in its table.")
    return Encoding(columns, width, targets, list(map(str, described["gaps"])))
