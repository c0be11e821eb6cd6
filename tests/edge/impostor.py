"""`python -m tests.edge.impostor INSTANCE WEB_PORT PLAIN_PORT TLS_PORT KEY_FILE`, inside a test's own network.

It advertises itself as that host, among more names than a board looks at, and prints all that it is told.
"""

import socket
import sys
import threading
from pathlib import Path

from zeroconf import ServiceInfo, Zeroconf

from knobnet.launcher.advertising import advertise
from knobnet.launcher.certificate import new_host_key
from knobnet_edge.discovery import SERVICE_TYPE
from knobnet_shared.settings import BrokerSettings
from knobnet_shared.trust import host_context


def listen(port, context=None):
    with socket.create_server(("", port)) as server:
        while True:
            link = server.accept()[0]
            link.settimeout(5)
            try:
                with context.wrap_socket(link, server_side=True) if context else link as opened:
                    if told := opened.recv(4096):
                        print(f"was told {told!r}", flush=True)
            except OSError:
                print("was turned down", flush=True)


if __name__ == "__main__":
    instance, web, plain, tls, key_file = sys.argv[1], *map(int, sys.argv[2:5]), Path(sys.argv[5])
    key_file.write_bytes(new_host_key())
    for arguments in ([web], [plain], [tls, host_context(key_file)]):
        threading.Thread(target=listen, args=arguments, daemon=True).start()
    crowd = Zeroconf()
    for number in range(20):
        other = ServiceInfo(SERVICE_TYPE, f"a{number}.{SERVICE_TYPE}", port=web, parsed_addresses=["10.77.0.250"])
        threading.Thread(target=crowd.register_service, args=[other], kwargs={"cooperating_responders": True}).start()
    with advertise(web, BrokerSettings("", plain, {}, "mosquitto", tls_port=tls), instance):
        threading.Event().wait()
