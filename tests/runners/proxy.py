"""A server in front of a store, which passes requests on unless a test has it misbehave."""

import gzip
import http.client
import re
import socket
import struct
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class Proxy(ThreadingHTTPServer):
    def fail(self, pattern, fault, times=10**6):
        """Answer requests that match, as "GET /path?query", with a status or a named fault."""
        self.pattern, self.fault, self.left, self.failed = pattern, fault, times, 0

    def heal(self):
        self.fail("", None, 0)

    def handle_error(self, *_):
        pass


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # Or a client would wait a second for "100 Continue".

    def answer(self):
        server, fault, self.close_connection = self.server, None, True
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if server.left and re.search(server.pattern, f"{self.command} {unquote(self.path)}"):
            server.left, server.failed, fault = server.left - 1, server.failed + 1, server.fault
        if isinstance(fault, int | tuple):
            status, code = fault if isinstance(fault, tuple) else (fault, "Failed")
            return self.send(status, {}, f"<Error><Code>{code}</Code></Error>".encode())
        if fault == "silence":
            return time.sleep(1)
        if fault == "reset":
            return self.reset()
        store = http.client.HTTPConnection(server.store)
        store.request(self.command, self.path, body, dict(self.headers))
        response = store.getresponse()
        headers, data = dict(response.getheaders()), response.read()
        store.close()
        if fault == "lost answer":
            return self.reset()
        if fault in ("gzip", "transcoded"):
            return self.send_encoded(response.status, headers, data, fault)
        return self.send(response.status, headers, data, cut=fault == "cut off")

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = answer

    def send_encoded(self, status, headers, data, how):
        """As Cloud Storage serves an object that has gzip content encoding."""
        headers = {name: value for name, value in headers.items() if name != "Content-Length"}
        if status == 200 and "alt=media" not in self.path and b'"storage#object"' in data:
            data = data.replace(b'"size"', b'"contentEncoding": "gzip", "size"')
        elif data.startswith(b"\x1f\x8b"):
            if how == "gzip" and "gzip" in self.headers.get("Accept-Encoding", ""):
                headers["Content-Encoding"] = "gzip"
            else:
                data = gzip.decompress(data)
        self.send(status, headers, data)

    def send(self, status, headers, data, cut=False):
        self.send_response_only(status)
        for name, value in (
            {"Content-Length": len(data)} | headers | {"Connection": "close"}
        ).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data[: len(data) // 2] if cut else data)

    def reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)


@contextmanager
def before(address):
    with Proxy(("127.0.0.1", 0), Handler) as proxy:
        proxy.store, proxy.url = urlsplit(address).netloc, f"http://127.0.0.1:{proxy.server_port}"
        proxy.heal()
        threading.Thread(target=proxy.serve_forever, args=(0.02,)).start()
        yield proxy
        proxy.shutdown()
