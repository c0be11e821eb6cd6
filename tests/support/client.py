"""An MQTT client on plain paho, so that tests meet the broker as other people's programs do."""

import json
import socket
import ssl
from typing import NamedTuple

from paho.mqtt import client as mqtt

from tests.support.waiting import wait_for


class Message(NamedTuple):
    topic: str
    payload: bytes
    retained: bool


class Client:
    """Connects at once, and raises PermissionError if it is refused. `messages` collects all that arrives."""

    def __init__(self, login, *subscriptions, will=None, client_id=None, reconnect=False, keepalive=60):
        self.login = login
        self.messages = []
        self.connections = 0
        self.connected = False
        self._subscriptions = subscriptions
        self._refusal = None
        self.paho = mqtt.Client(
            mqtt.CallbackAPIVersion.VERSION2, client_id or login.username, reconnect_on_failure=reconnect
        )
        self.paho.username_pw_set(login.username, login.password)
        self.paho.reconnect_delay_set(0.05, 0.5)
        if will:
            self.paho.will_set(*will, qos=1, retain=True)
        if login.certificate:
            context = ssl.create_default_context(cadata=login.certificate)
            context.check_hostname = False
            context.verify_flags |= ssl.VERIFY_X509_STRICT  # the default from Python 3.13 on
            self.paho.tls_set_context(context)
        elif login.tls:
            self.paho.tls_set(login.ca_file)
        self.paho.on_socket_open = lambda _, __, link: link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.paho.on_connect = self._on_connect
        self.paho.on_subscribe = lambda *_: self._on_ready()
        self.paho.on_disconnect = lambda *_: setattr(self, "connected", False)
        self.paho.on_message = lambda _, __, got: self.on_message(Message(got.topic, got.payload, got.retain))
        self.paho.connect(login.host, login.port, keepalive)
        self.paho.loop_start()
        wait_for(lambda: self.connections or self._refusal is not None, what=f"{login.username} to connect")
        if not self.connections:
            self.close()
            raise PermissionError(str(self._refusal))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def send(self, topic, payload, qos=1, retain=False):
        """Bytes and text go as they are, anything else as JSON."""
        raw = payload if isinstance(payload, bytes | str) else json.dumps(payload)
        return self.paho.publish(topic, raw, qos, retain)

    def on_message(self, message):
        self.messages.append(message)

    def wait_message(self, topic):
        """The newest message on that topic."""
        return wait_for(lambda: [each for each in self.messages if each.topic == topic], what=topic)[-1]

    def drop(self):
        """Vanish without a goodbye, so that the broker sends the last will."""
        self.paho.socket().shutdown(socket.SHUT_RDWR)
        self.close()

    def close(self):
        self.paho.disconnect()
        self.paho.loop_stop()

    def _on_connect(self, paho, _data, _flags, reason, _properties):
        if reason.is_failure:
            self._refusal = reason
        elif self._subscriptions:
            paho.subscribe([(topic, 1) for topic in self._subscriptions])
        else:
            self._on_ready()

    def _on_ready(self):
        self.connected = True
        self.connections += 1
