"""Two files build on private members of a library. These tests fail when a new version moves one."""

import ast
import inspect
import re
import tomllib
from pathlib import Path

import pytest
from amqtt.broker import Broker
from amqtt.session import Session
from packaging.requirements import Requirement
from RPLCD.i2c import CharLCD

from knobnet.launcher.embedded import EmbeddedBroker
from knobnet_edge.backpack import Backpack

ROOT = Path(__file__).parents[2]

# Each method's parameters after `self`, or None for an attribute.
MEMBERS = {
    EmbeddedBroker: {
        "_authenticate": "session _",
        "_broadcast_queue": None,
        "_delete_session": "client_id",
        "_get_handler": "session",
        "_handle_client_session": "reader writer client_session handler server listener_name",
        "_matches": "topic a_filter",
        "_publish_retained_messages_for_subscription": "subscription session",
        "_retained_messages": None,
        "_servers": None,
        "_subscriptions": None,
        "_topic_filtering": "session topic action",
    },
    Backpack: {"_init_connection": "", "_pulse_data": "value", "_send_data": "value"},
}
LIBRARY_CLASSES = {EmbeddedBroker: Broker, Backpack: CharLCD}


def library_source(ours):
    return "".join(inspect.getsource(each) for each in LIBRARY_CLASSES[ours].__mro__[:-1])


def private_names(source):
    nodes = list(ast.walk(ast.parse(source)))
    names = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    names |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
    return {name for name in names if re.match("_[a-z]", name)}


@pytest.mark.parametrize("ours", MEMBERS)
def test_the_subclass_shares_exactly_the_listed_private_names_with_the_library(ours):
    assert private_names(inspect.getsource(ours)) & private_names(library_source(ours)) == MEMBERS[ours].keys()


@pytest.mark.parametrize(("ours", "name"), [(ours, name) for ours, members in MEMBERS.items() for name in members])
def test_the_library_still_uses_the_member_in_the_same_way(ours, name):
    assert re.search(rf"self\.{name}\b", library_source(ours))
    if (parameters := MEMBERS[ours][name]) is not None:
        theirs = getattr(LIBRARY_CLASSES[ours], name)
        assert list(inspect.signature(theirs).parameters) == ["self", *parameters.split()]
        assert inspect.iscoroutinefunction(theirs) == inspect.iscoroutinefunction(getattr(ours, name))


def test_a_session_still_has_the_inbox_that_the_broker_replaces():
    assert hasattr(Session().delivered_message_queue, "put_nowait")


def test_both_libraries_are_capped_wherever_they_are_required():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    board = (ROOT / "edge_node/requirements.txt").read_text("utf-8").splitlines()
    capped = [Requirement(line) for line in project + board if line.startswith(("amqtt", "RPLCD"))]
    assert len(capped) == 3
    assert all("<" in {limit.operator for limit in each.specifier} for each in capped)
