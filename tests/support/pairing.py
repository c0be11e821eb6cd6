"""The dashboard's real pairing with no service behind it, and a board's requests one at a time."""

import asyncio
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

from starlette.routing import Router

from knobnet.launcher.certificate import new_host_key
from knobnet_dashboard.pairing import Pairing
from knobnet_shared.pairing import Session, commitment, new_nonce, pairing_code
from knobnet_shared.settings import Account, BrokerSettings
from knobnet_shared.trust import host_certificate


class PairingHost:
    """Approves with `login`'s account and port. `now` is its clock, and `traffic` every body that has passed."""

    def __init__(self, key_file, login, kind="mosquitto"):
        if not key_file.exists():
            key_file.write_bytes(new_host_key())
        self.certificate, self.now, self.traffic = host_certificate(key_file), 0, []

        async def give(_command):
            return Account(login.username, login.password)

        uplink = SimpleNamespace(
            settings=BrokerSettings(login.host, 1883, {}, kind, tls_port=login.port),
            known=lambda: SimpleNamespace(boards=[], instance="class-a"),
            give=give,
        )
        self.pairing = Pairing(uplink, key_file, clock=lambda: self.now)
        self.pairing.open()

    def answer(self, code, room="main"):
        asyncio.run(self.pairing.answer(code, room))

    def request(self, method, path, body=b"", address="192.0.2.1", **headers):
        sent, body = [], body if isinstance(body, bytes) else json.dumps(body).encode()

        async def receive():
            return {"type": "http.request", "body": body}

        async def send(message):
            sent.append(message)

        headers = [
            (key.encode(), value.encode()) for key, value in {"content-length": str(len(body)), **headers}.items()
        ]
        scope = {"type": "http", "method": method, "path": path, "headers": headers, "client": (address, 1)}
        asyncio.run(Router(self.pairing.public)(scope, receive, send))
        self.traffic += [body, sent[1]["body"]]
        return sent[0]["status"], json.loads(sent[1]["body"])

    def post(self, path, body, **how):
        return self.request("POST", path, body, **how)[1]

    @contextmanager
    def serving(self, first=()):
        """Yields its address. `first` are statuses and bodies to give before the real answers."""
        host, first = self, list(first)

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers["Content-Length"] or 0))
                status, content = first.pop(0) if first else host.request(self.command, self.path, body)
                self.send_response(status)
                self.end_headers()
                self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

            do_GET = do_POST = answer

            def log_message(self, *_):
                pass

        with HTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield f"127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()


class Application:
    """A board that has asked as far as its code. `post(path, body)` gives the answer's JSON."""

    def __init__(self, post, name="pi", revealed=None):
        self.session, nonce = Session(), new_nonce()
        offer = post("/api/pair", {"tls": self.session.seal()})
        self.session.open(offer["tls"])
        self.path = f"/api/pair/{offer['ticket']}"
        self.last = post(self.path, {"tls": self.session.seal({"name": name, "commitment": commitment(nonce)})})
        if "tls" in self.last:
            self.code = pairing_code(self.session.certificate, nonce, self.session.open(self.last["tls"])["nonce"])
            self.last = post(self.path, {"tls": self.session.seal({"nonce": revealed or nonce})})
