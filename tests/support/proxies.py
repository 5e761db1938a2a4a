"""A SOCKS5 proxy on loopback that leads every connection to one stand-in."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager


@contextmanager
def socks_proxy(port):
    """The server has its `address`, and the names that it was `asked` for."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            client = self.request
            client.recv(257)
            client.sendall(b"\x05\x00")
            server.asked.append(client.recv(262)[5:-2].decode())
            with socket.create_connection(("127.0.0.1", port)) as target:
                client.sendall(b"\x05\x00\x00\x01" + bytes(6))
                while data := (ready := select.select([client, target], [], [])[0][0]).recv(65536):
                    (target if ready is client else client).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads, server.asked = True, []
        server.address = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
