"""Connects to a test's own Dask server as a client that lacks its keys."""

import socket
import ssl
from contextlib import suppress

from distributed import Security


def is_let_in(port, keys=None):
    """Whether Dask greets a client that trusts any server. Without `keys`, it makes up its own."""
    context = (keys or Security.temporary()).get_connection_args("client")["ssl_context"]
    context.verify_mode = ssl.CERT_NONE
    plain = socket.create_connection(("127.0.0.1", port), 30)
    with suppress(ssl.SSLError, ConnectionError), context.wrap_socket(plain) as secured:
        return bool(secured.recv(1))
    return False
