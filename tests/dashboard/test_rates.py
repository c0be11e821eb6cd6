"""Rate limits for many callers."""

import random
import weakref
from collections import defaultdict

from knobnet_shared.rates import RateLimit, TokenBucket


class Caller:
    pass


def test_callers_who_have_left_take_no_memory():
    now, remembered = 0.0, weakref.WeakSet()
    limit = RateLimit(1, 5, lambda: now)
    for _ in range(1000):
        now += 0.25
        remembered.add(caller := Caller())
        assert limit.allow(caller)
    assert len(remembered) == 4


def test_forgetting_changes_no_answer():
    now, rng, buckets = 0.0, random.Random(1), defaultdict(lambda: TokenBucket(1, 5))
    limit, refused = RateLimit(1, 5, lambda: now), 0
    for _ in range(5000):
        now += rng.choice([0, 0, 0.125, 0.5, 4])
        key, cost = rng.randrange(6), rng.choice([0, 1, 1, 9])
        assert limit.wait(key) == max(0, 1 - buckets[key].tokens(now))
        refused += limit.wait(key) > 0
        limit.spend(key, cost)
        buckets[key].spend(now, cost)
    assert 500 < refused < 4500
