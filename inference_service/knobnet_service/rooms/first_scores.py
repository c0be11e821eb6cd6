"""Rooms that begin with the same weights, or come back with them, need one pass between them."""

import hashlib
from threading import Lock
from weakref import WeakKeyDictionary

from knobnet_service.network import Network
from knobnet_service.tasks.scoring import Score, Scoring
from knobnet_service.tasks.task import Task

_REMEMBERED = 16  # for each task

_lock = Lock()
_scores: WeakKeyDictionary[Task, dict[bytes, Score]] = WeakKeyDictionary()  # the least recently used first


def first_score(task: Task, network: Network, scoring: Scoring) -> Score:
    """`scoring` is new, and follows `network`."""
    if not scoring.is_slow:
        return scoring.first_score()
    key = hashlib.sha256(repr(network.architecture()).encode() + network.vector().tobytes()).digest()
    with _lock:
        known = _scores.setdefault(task, {})
        score = known.get(key)
    score = score or scoring.first_score()
    with _lock:
        known.pop(key, None)
        known[key] = score
        if len(known) > _REMEMBERED:
            del known[next(iter(known))]
    return score
