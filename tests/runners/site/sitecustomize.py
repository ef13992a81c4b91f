"""Loaded by each process that the tests start. It ends one that reaches beyond loopback."""

import os
import sys

LOOPBACK = (None, "", "localhost", "127.0.0.1", "::1", os.uname().nodename)


def refuse_the_network(event, args):
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    if host not in LOOPBACK and not host.startswith(os.environ.get("OWN_NETWORK", " ")):
        # Not an exception, which a client would catch and retry.
        print(f"a test reached for {host}", file=sys.stderr, flush=True)
        os._exit(99)


sys.addaudithook(refuse_the_network)

if os.environ.get("IMPATIENT"):
    from whosaid.files import failures

    failures.PATIENCE = 0.01
