"""What the browser's patches.js does, for tests and benchmarks that stand in for a page."""

import json


def patched(old, patch):
    if isinstance(patch, list):
        return patch[0]
    if isinstance(old, dict):
        return old | {key: patched(old.get(key), inner) for key, inner in patch.items()}
    new = list(old)
    for index, inner in ((int(key), inner) for key, inner in patch.items()):
        new[index : index + 1] = [patched(old[index] if index < len(old) else None, inner)]
    return new


def take_in(seen, text):
    """Bring `seen` up to date with one message of the live socket."""
    for message in map(json.loads, text.split("\n")):
        if "patch" not in message:
            seen |= {message["feed"]: message["view"]} if "feed" in message else message
        elif seen.get(message["feed"]):
            seen[message["feed"]] = patched(seen[message["feed"]], message["patch"])
