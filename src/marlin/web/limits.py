"""What the server allows, and how it says no."""

import json
from typing import Literal, NamedTuple

from starlette.responses import Response

MAX_BODY_BYTES = 65_536
MAX_URL_BYTES = 4_096

Kind = Literal[
    "bad_input",
    "game_over",
    "too_large",
    "foreign_host",
    "no_secret",
    "not_found",
    "busy",
    "not_proven",
    "engine",
]


class Limits(NamedTuple):
    """The share of the machine that searches may take."""

    seconds: float = 10.0
    """The longest search, and the longest wait for its turns."""
    queue: int = 64
    """The requests that may wait for a turn."""
    searches: int = 4
    """The searches that run at once."""


class Refusal(Exception):
    """A request that gets no answer, and why."""

    def __init__(self, status: int, error: Kind, detail: str, **more: object) -> None:
        super().__init__(detail)
        self.status = status
        self._problem = {"error": error, "detail": detail, **more}

    def response(self) -> Response:
        """The refusal as the client sees it."""
        headers = {"Retry-After": "1"} if self.status == 503 else {}
        # As ASCII: a request's JSON can carry half a surrogate pair, which UTF-8 cannot carry back.
        return Response(json.dumps(self._problem), self.status, headers, "application/json")
