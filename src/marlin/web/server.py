"""Listening on a port."""

import errno
import os
import socket
from collections.abc import Sequence

import uvicorn

from marlin.errors import InputError
from marlin.web.app import create_app
from marlin.web.guard import is_loopback
from marlin.web.searches import Searches


class Server(uvicorn.Server):
    """The app on a socket from `listen`. To shut down, it ends its searches at once."""

    def __init__(
        self, searches: Searches, listener: socket.socket, secret: str, origins: Sequence[str] = ()
    ) -> None:
        address, port = listener.getsockname()[:2]
        self.local = is_loopback(address)
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
        # What follows a # is in no request, and so in no proxy's log. The page sends it in a header.
        self.owner_url = f"{self.url}#secret={secret}"
        self._searches = searches
        self._listener = listener
        app = create_app(searches, secret, local=self.local, origins=origins)
        super().__init__(
            uvicorn.Config(app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=1)
        )

    def serve_forever(self) -> None:
        """Answer requests until Ctrl-C, SIGTERM or `should_exit`."""
        self.run([self._listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._searches.close()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Port 0 takes any free one."""
    try:
        family, kind, protocol, _, address = min(
            socket.getaddrinfo(host, port, type=socket.SOCK_STREAM),
            key=lambda found: found[0] != socket.AF_INET,
        )
        bound = socket.create_server(address, family=family, backlog=1024)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"Cannot listen on {host[:60]!r}: there is no such host") from None
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        if error.errno == errno.EADDRINUSE:
            cause = "the port is in use; choose another with --port"
        raise InputError(f"Cannot listen on {host} port {port}: {cause}") from None
    # asyncio turns off Nagle's delay, 40 ms an answer, only on sockets that name TCP as their protocol.
    return socket.socket(family, kind, protocol, bound.detach())
