"""Listens on a port, says how to get in, and serves until it is stopped."""

import errno
import io
import socket
from collections.abc import Sequence
from contextlib import suppress

import psutil
import segno
import uvicorn

from parlour.base import BadInput, say
from parlour.warehouse import Workspace
from parlour.web.app import create_app
from parlour.web.core import Access, Offers, Site

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
"""The hosts that stand for all of a machine's addresses, each with its loopback address."""


def serve(
    workspace: Workspace,
    host: str,
    port: int,
    *,
    games: Sequence[str] = (),
    strategies: Sequence[str] = (),
    sign_out: bool = False,
) -> None:
    """Serves the lab and the table until Ctrl-C."""
    site = Site(workspace, Offers(games, strategies))
    with _listening(host, port) as listener:
        access = Access.lasting(workspace, host, sign_out=sign_out)
        config = uvicorn.Config(
            create_app(site, access),
            lifespan="off",
            ws="none",
            log_level="critical",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        with suppress(KeyboardInterrupt):
            _announce(workspace, access, listener.getsockname()[1])
            uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not host.strip():
        raise BadInput("--host is empty. For the local network, give --host 0.0.0.0.")
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, TypeError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise BadInput(f"port {port} is in use. --port 0 picks a free one.") from None
        raise BadInput(f"cannot listen on {host}, port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(workspace: Workspace, access: Access, port: int) -> None:
    def address(host: str, path: str, token: str) -> str:
        return f"http://{f'[{host}]' if ':' in host else host}:{port}{path}?token={token}"

    own = _EVERY_ADDRESS.get(access.host, access.host)
    say(f"Serving {workspace.root}. Ctrl-C stops it.")
    say(f"The lab and the table: {address(own, '/', access.tokens['lab'])}")
    if access.is_on_loopback:
        say("For a phone on this network, add --host 0.0.0.0.")
        return
    hosts = (_network_addresses() if access.host in _EVERY_ADDRESS else []) or [own]
    links = [address(host, "/table", access.tokens["table"]) for host in hosts]
    for link in links:
        say(f"The table alone, for a phone: {link}")
    segno.make(links[0], micro=False).terminal(code := io.StringIO(), compact=True, border=2)
    say(code.getvalue())
    say("The connection is not encrypted, so use it only on a network that you trust.")


def _network_addresses() -> list[str]:
    """Lists this machine's IPv4 addresses on networks, with those usual in a home first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
        if not each.address.startswith(("127.", "169.254."))
    ]
    return sorted(found, key=lambda each: (not each.startswith("192.168."), each[:3] != "10."))
