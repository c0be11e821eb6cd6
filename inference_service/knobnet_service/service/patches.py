"""What has changed from one view to the next. The browser's patches.js applies it.

A patch is `[value]`, which replaces what was there, or an object with a patch for each key or index that has changed.
"""

from typing import Any


def patch_between(old: Any, new: Any) -> Any:
    """For two plain JSON values that differ."""
    if not isinstance(old, (dict, list)):
        return [new]
    if type(old) is type(new) is dict and list(old) == list(new)[: len(old)]:
        return {key: patch_between(old.get(key), now) for key, now in new.items() if key not in old or now != old[key]}
    if type(old) is type(new) is list and 0 < len(old) <= len(new):
        changed = [index for index, value in enumerate(old) if value != new[index]]
        if type(new[0]) is dict or 2 * (len(changed) + len(new) - len(old)) <= len(new):
            added = {index: [new[index]] for index in range(len(old), len(new))}
            return {index: patch_between(old[index], new[index]) for index in changed} | added
    return [new]
