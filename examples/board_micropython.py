"""A board for a Pico W or an ESP32, in MicroPython with no library: one pot, and a button for the next parameter.

Copy this to the device as main.py. Beside it put board.json: what `knobnet board add pico --json` prints, with the
host's address on your network as "host", and "wifi": ["name", "password"] added. The LCD's text is printed.
"""

import json
import os
import select
import socket
import struct
import time

import machine
import network

POT_PIN, BUTTON_PIN = 26, 15  # on an ESP32 the pot needs one of 32 to 39, and ADC(..., atten=ADC.ATTN_11DB)
DEAD_BAND = 0.006  # less than one step of the knob's grid
PRESENCE = "knobnet/service/status"


def text(words: str) -> bytes:
    return struct.pack("!H", len(words.encode())) + words.encode()


class Mqtt:
    """Just enough of MQTT 3.1.1."""

    def __init__(self, link: socket.socket, account: dict, will_topic: str) -> None:
        self.packet_id, self.unanswered = 1, 0
        self.link = link
        self.link.settimeout(5)
        self.link.connect(socket.getaddrinfo(account["host"], account["port"])[0][-1])
        self.poller = select.poll()
        self.poller.register(self.link, select.POLLIN)
        fields = (account["username"], will_topic, '{"online": false}', account["username"], account["password"])
        self.send(0x10, text("MQTT") + b"\x04\xe6\x00\x0a" + b"".join(map(text, fields)))  # a retained will; 10 s
        if self.read(4)[3]:
            raise ValueError("The broker refused the username or password in board.json.")

    def send(self, kind: int, body: bytes) -> None:
        size = bytes([len(body)] if len(body) < 128 else [len(body) % 128 | 128, len(body) // 128])
        self.link.sendall(bytes([kind]) + size + body)

    def ping(self) -> None:
        """Lost Wi-Fi closes no socket: only the silence shows it."""
        if self.unanswered == 3:
            raise OSError("The broker does not answer.")
        self.unanswered += 1
        self.send(0xC0, b"")

    def publish(self, topic: str, message: dict, qos: int = 1, retain: bool = False) -> None:
        self.packet_id = self.packet_id % 65535 + 1
        packet_id = struct.pack("!H", self.packet_id) if qos else b""
        self.send(0x30 | qos << 1 | retain, text(topic) + packet_id + json.dumps(message).encode())

    def read(self, count: int) -> bytes:
        data = b""
        while len(data) < count:
            more = self.link.recv(count - len(data))
            if not more:
                raise OSError("The broker closed the connection.")
            data += more
        return data

    def messages(self) -> list:
        """The topic and content of each message that has arrived."""
        arrived = []
        while self.poller.poll(0):
            kind, size, shift = self.read(1)[0], 0, 0
            while True:
                byte = self.read(1)[0]
                size, shift = size | (byte & 127) << shift, shift + 7
                if byte < 128:
                    break
            body, self.unanswered = self.read(size), 0
            if kind == 0x90 and b"\x80" in body[2:]:
                raise ValueError("The broker refused a subscription. Check this board's rules on it.")
            if kind >> 4 == 3:
                end = 2 + struct.unpack("!H", body[:2])[0]
                arrived.append((body[2:end].decode(), json.loads(body[end:] or b"{}")))
        return arrived


class Board:
    def __init__(self, account: dict) -> None:
        self.account = account
        self.topic = "knobnet/boards/" + account["username"] + "/"
        self.boot, self.seq = str(struct.unpack("I", os.urandom(4))[0]), 0
        self.pot = machine.ADC(machine.Pin(POT_PIN))
        self.button = machine.Pin(BUTTON_PIN, machine.Pin.IN, machine.Pin.PULL_UP)

    def position(self) -> float:
        average = sum(self.pot.read_u16() for _ in range(32)) / 32 / 65535
        return min(max(average * 1.04 - 0.02, 0.0), 1.0)  # stretched, so that both ends are reached

    def event(self, leaf: str, message: dict, qos: int = 1) -> None:
        self.seq += 1
        self.mqtt.publish(self.topic + leaf, dict(message, boot=self.boot, seq=self.seq), qos)

    def run(self, link: socket.socket) -> None:
        self.mqtt = Mqtt(link, self.account, self.topic + "status")
        self.mqtt.send(0x82, b"\x00\x01" + text(self.topic + "lcd") + b"\x00" + text(PRESENCE) + b"\x00")
        sent, still, was_down, ticks = self.position(), 0, False, 0
        while True:
            position, down = self.position(), not self.button.value()
            for topic, message in self.mqtt.messages():
                if topic != PRESENCE:
                    print(" | ".join(message["lines"]))
                elif message.get("online"):
                    status = {"online": True, "boot": self.boot, "knobs": ["pot"]}
                    self.mqtt.publish(self.topic + "status", status, retain=True)
                    sent = position
                    self.event("knob", {"knob": 0, "position": sent})  # only says where it stands
            still += 1
            if abs(position - sent) > DEAD_BAND:
                sent, still = position, 0
            if still in (0, 8):  # turning, and come to rest
                self.event("knob", {"knob": 0, "position": sent}, qos=min(still, 1))
            if down and not was_down:
                self.event("button", {"button": "param_next", "press": "short"})
            was_down, ticks = down, ticks + 1
            if ticks % 100 == 0:
                self.mqtt.ping()
            time.sleep(0.02)


def join_wifi(wifi: network.WLAN, name: str, password: str) -> None:
    """A Pico W does not try again by itself."""
    if wifi.isconnected():
        return
    wifi.disconnect()  # an ESP32 refuses to connect while it is still trying
    wifi.connect(name, password)
    for _ in range(150):
        if wifi.isconnected():
            return
        time.sleep(0.1)
    raise OSError("The Wi-Fi cannot be joined.")


with open("board.json") as file:  # noqa: PTH123 (MicroPython has no pathlib)
    settings = json.load(file)
wifi = network.WLAN(network.STA_IF)
wifi.active(True)
board = Board(settings)
while True:
    try:
        join_wifi(wifi, *settings["wifi"])
        link = socket.socket()
        try:
            board.run(link)
        finally:
            link.close()  # the device has only a few sockets
    except OSError as error:
        print("No broker:", error)
        time.sleep(1)
