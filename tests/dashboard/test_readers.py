"""However updates are lost, overtaken or left unread, a page ends up with the service's view."""

import asyncio
import random
from types import SimpleNamespace

import pytest

from knobnet_dashboard.outbox import Outbox
from knobnet_dashboard.readers import Readers
from knobnet_dashboard.watch_list import WatchList
from knobnet_service.runtime import Revision, single_source
from knobnet_service.service.publication import Publication
from knobnet_shared.commands.classroom import Watch
from tests.support.patches import take_in

ANYTHING = SimpleNamespace(view=dict)


@pytest.mark.parametrize("seed", range(20))
def test_every_page_shows_only_views_that_there_have_been_and_at_last_the_newest(seed):
    dice, versions, views, on_the_way = random.Random(seed), Revision(), [{"numbers": [0] * 9, "long": ""}], []
    publication = Publication("overview", single_source(ANYTHING, dict, dict, 0), [], thrifty=False)
    readers = Readers(lambda _: publication.send_whole(), lambda _: None)
    pages = {Outbox(): {} for _ in range(3)}

    def publish():
        if update := publication.update(views[-1], versions, 0):
            on_the_way.append(update)

    def read(outbox):
        if lines := outbox._take():
            take_in(pages[outbox], "\n".join(lines))
            assert pages[outbox]["overview"] in views

    async def play():
        for step in range(300):
            numbers = list(views[-1]["numbers"])
            numbers[dice.randrange(9)] = step
            views.append({"numbers": numbers, "long": str(step) * 9000})
            publish()
            if step % 100 == 0:
                readers.add("overview", "overview", list(pages)[step // 100])
            if dice.random() < 0.05 and step < 299:
                on_the_way.pop()
            while on_the_way and dice.random() < 0.7:
                readers.deliver(on_the_way.pop(-1 if dice.random() < 0.1 else 0))
            for number, outbox in enumerate(pages):
                if dice.random() < 10**-number:
                    read(outbox)
        while on_the_way or publication.owed_whole:
            publish()
            readers.deliver(on_the_way.pop(0))
        for outbox in pages:
            assert len(outbox._views.get("overview", "")) < 128_000
            read(outbox)

    asyncio.run(play())
    assert [page["overview"] for page in pages.values()] == [views[-1]] * 3


def test_the_service_is_told_what_has_changed_in_the_list_and_a_new_service_all_of_it():
    wanted = WatchList(always=["catalog"])
    wanted.add("a")
    assert wanted.take_changes().dropped is None
    for change, feed in ((wanted.add, "b"), (wanted.drop, "a"), (wanted.drop, "catalog")):
        change(feed)
    assert wanted.take_changes() == Watch(("b",), ("a",))
    wanted.start_over()
    assert sorted(wanted.take_changes().feeds) == ["b", "catalog"]
