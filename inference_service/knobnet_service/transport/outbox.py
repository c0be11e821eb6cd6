"""Replies and answers wait here for their turn, so that one board's burst neither drops nor delays anyone else's."""

from collections import deque

from knobnet_shared.connection import Connection

WINDOW = 100  # messages on their way to the broker at once
MOST_UNSENT = 5000  # per topic: more than a board may ask for in a burst


class Outbox:
    """Topics take turns, and each keeps its order."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._unsent: dict[str, deque[tuple[bytes, bool]]] = {}

    def put(self, topic: str, payload: bytes, retain: bool = False) -> None:
        self._unsent.setdefault(topic, deque(maxlen=MOST_UNSENT)).append((payload, retain))

    def send(self) -> None:
        """As much as the connection takes now."""
        while self._unsent:
            topic, waiting = next(iter(self._unsent.items()))
            payload, retain = waiting[0]
            if not self._connection.publish(topic, payload, qos=1, retain=retain):
                return
            waiting.popleft()
            del self._unsent[topic]
            if waiting:
                self._unsent[topic] = waiting
