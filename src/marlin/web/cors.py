"""Letting the pages of other sites call the public API."""

import re
from collections.abc import Collection, Sequence

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from marlin.errors import InputError
from marlin.notation.text import quote

_ORIGIN = re.compile(
    r"(?P<site>(?P<scheme>[a-z][\w+.-]*)://(?:[\w.-]+|\[[\da-f:]+\]))(?P<port>:\d+)?/?", re.A
)
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def origin(text: str) -> str:
    """A site's origin as a browser sends it."""
    if not (found := _ORIGIN.fullmatch(text.lower())):
        raise InputError(f"--cors takes one site's origin, such as https://example.org, not {quote(text)}")
    port = found["port"] or ""
    return found["site"] + ("" if port == _DEFAULT_PORTS.get(found["scheme"]) else port)


class Cors:
    """Middleware that opens these paths, and no others, to these origins."""

    def __init__(self, app: ASGIApp, origins: Sequence[str], paths: Collection[str]) -> None:
        self._closed, self._paths = app, paths
        self._open = CORSMiddleware(app, origins, ("GET", "POST"), expose_headers=["Retry-After"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._open if scope.get("path") in self._paths else self._closed)(scope, receive, send)
