"""A board or a browser on another computer: `python -m tests.launcher.visitor FUNCTION ...` prints what it sees."""

import json
import sys
import urllib.request

from knobnet_edge.discovery import find_hosts
from knobnet_shared.settings import Login
from tests.support.board import Board
from tests.support.client import Client


def board(login, value=None):
    """The first weight, after setting it if a value is given."""
    with Board(Login(**json.loads(login))) as connected:
        connected.wait_lcd()
        return connected.tune(0, "weight", [0, 0], float(value))["value"] if value else connected.lcd["value"]


def overhear(listener, other):
    """The topics that one board hears, subscribed to everything, while another is answered."""
    with Client(Login(**json.loads(listener)), "#") as client:
        board(other)
        client.send(client.login.topics.board(client.login.username, "predict"), {"id": "end", "inputs": [[0, 0]]})
        client.wait_message(client.login.topics.board(client.login.username, "reply"))
        return sorted(
            {message.topic for message in client.messages if f"/{client.login.username}/" not in message.topic}
        )


def hosts():
    return find_hosts()


def page(url):
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url).status


def give(host_link, op):
    """The HTTP status of a host's command that has no arguments."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    command = json.dumps({"id": "1", "op": op, "args": {}}).encode()
    return opener.open(opener.open(host_link).url + "call", command).status


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
