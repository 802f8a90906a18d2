"""Decides who is served: by their token or cookie, the host that they name, and their origin."""

import hmac
import ipaddress
import os
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, Self
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from parlour.base import cache_folder, digest
from parlour.warehouse import Workspace

Reach = Literal["lab", "table"]
"""What a visitor may open. The lab includes the table."""

_REACHES: tuple[Reach, ...] = ("lab", "table")
_COOKIE_SECONDS = 30 * 24 * 3600
_HEADERS = {
    # Charts are drawn with styles of their own.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    """A server's tokens, which are new at each start, and the secret that signs its cookies."""

    host: str = "127.0.0.1"
    secret: bytes = field(default_factory=secrets.token_bytes, repr=False)
    tokens: dict[Reach, str] = field(
        default_factory=lambda: {reach: secrets.token_hex(16) for reach in _REACHES}, repr=False
    )

    @classmethod
    def lasting(cls, workspace: Workspace, host: str, *, sign_out: bool = False) -> Self:
        """Keeps the secret in the user's cache, so that browsers stay signed in over a restart."""
        secret = secrets.token_bytes()
        with suppress(OSError):
            file = cache_folder() / f"serve-{digest(str(workspace.root.resolve()))}.key"
            with os.fdopen(os.open(file, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as kept:
                if len(earlier := kept.read()) == len(secret) and not sign_out:
                    return cls(host, earlier)
                kept.seek(0)
                kept.write(secret)
                kept.truncate()
        return cls(host, secret)

    @property
    def is_on_loopback(self) -> bool:
        address = _as_address(self.host)
        return address.is_loopback if address else self.host == "localhost"

    @property
    def cookie_name(self) -> str:
        """The name differs by workspace, since all ports of a host share their cookies."""
        return f"parlour-{self.signed('name')[:8]}"

    def signed(self, text: str) -> str:
        return hmac.new(self.secret, text.encode(), "sha256").hexdigest()

    def reach_of_token(self, token: str) -> Reach | None:
        return next((each for each in _REACHES if _same(token, self.tokens[each])), None)

    def reach_of_cookie(self, cookie: str) -> Reach | None:
        return next((each for each in _REACHES if _same(cookie, self.signed(each))), None)

    def answers_to(self, host: str) -> bool:
        """Whether a `Host` header names this machine, and not a site that points its name here."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if address := _as_address(name):
            return address.is_loopback or not self.is_on_loopback
        own = socket.gethostname().lower()
        others = () if self.is_on_loopback else (self.host.lower(), own, f"{own}.local")
        return name in ("localhost", *others)


class Gate:
    """Stands before every route and file, and lets through only what `Access` allows."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request, access = Request(scope), self._access
        bearer = request.headers.get("authorization", "").partition(" ")[2]
        by_token = access.reach_of_token(request.query_params.get("token", bearer))
        by_cookie = access.reach_of_cookie(request.cookies.get(access.cookie_name, ""))
        reach = scope["reach"] = "lab" if by_cookie == "lab" else by_token or by_cookie
        refusal = self._refusal(request, reach, has_token=by_token is not None)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                is_file = scope["path"].startswith("/static/")
                headers["Cache-Control"] = "private, no-cache" if is_file else "no-store"
                if by_token and reach and message["status"] != 403:
                    cookie = f"{access.cookie_name}={access.signed(reach)}; Path=/; HttpOnly"
                    headers["Set-Cookie"] = f"{cookie}; SameSite=Lax; Max-Age={_COOKIE_SECONDS}"
            await send(message)

        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(
        self, request: Request, reach: Reach | None, *, has_token: bool
    ) -> Response | None:
        host, path = request.headers.get("host", ""), request.scope["path"]
        if not self._access.answers_to(host):
            return _forbidden("Parlour does not answer to this host name.")
        is_foreign = request.headers.get("origin") not in (
            None,
            f"http://{host}",
            f"https://{host}",
        )
        is_led_here = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign or (is_led_here and not has_token):
            return _forbidden("Parlour takes no request from another site. Type the address.")
        if reach is None:
            return _forbidden("Open the address that `parlour serve` printed, with its token.")
        if reach == "lab" or path.split("/")[1:2] in (["table"], ["static"]):
            return None
        if path == "/":
            return RedirectResponse("/table", 303)
        return _forbidden("This token opens the table, and not the lab.")


def _forbidden(why: str) -> Response:
    return PlainTextResponse(why, 403)


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def _as_address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
