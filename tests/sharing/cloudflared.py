"""Stands in for cloudflared, which tests cannot use: its options, and the two answers of its status server.

It carries nothing. It writes its process id and the port that it was given into `tunnel`, beside the script.
While a file `offline` is there too, it has no connection.
"""

import argparse
import json
import os
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


class Status(BaseHTTPRequestHandler):
    def do_GET(self):
        answers = {"/ready": {"readyConnections": 1}, "/quicktunnel": {"hostname": f"t{os.getpid()}.tunnel.test"}}
        offline = self.path == "/ready" and Path(sys.argv[0]).with_name("offline").exists()
        self.send_response(503 if offline else 200)
        self.end_headers()
        self.wfile.write(json.dumps(answers[self.path]).encode())

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["tunnel"])
    for option in ("--config", "--metrics", "--url"):
        parser.add_argument(option, required=True)
    args = parser.parse_args()
    Path(sys.argv[0]).with_name("tunnel").write_text(f"{os.getpid()} {args.url}")
    HTTPServer(("127.0.0.1", int(args.metrics.rpartition(":")[2])), Status).serve_forever()
