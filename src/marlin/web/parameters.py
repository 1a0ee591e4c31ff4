"""The parameters that routes share."""

from typing import Annotated

from fastapi import Depends, Query, Request

from marlin.errors import InputError
from marlin.game.geometry import Geometry
from marlin.position import Position
from marlin.study.facts import asked_rules
from marlin.web.searches import Searches


def searches_of(request: Request) -> Searches:
    """The server's solvers and queue."""
    searches: Searches = request.app.state.searches
    return searches


async def _asked_rules(
    request: Request,
    size: Annotated[str | None, Query(description="Such as `9x7`. Default: the server's.")] = None,
    connect: Annotated[
        int | None, Query(description="The length of a winning line, 3 to 6. Default: the server's.")
    ] = None,
    cylinder: Annotated[
        bool | None, Query(description="1 if the last column is next to the first. Default: the server's.")
    ] = None,
) -> Geometry:
    return asked_rules(searches_of(request).solvers.home, size, connect, cylinder)


AskedRules = Annotated[Geometry, Depends(_asked_rules)]


async def _position(
    pos: Annotated[
        str,
        Query(
            description="The moves. Letters past nine columns. For the empty board, nothing or `-`.",
            openapi_examples={"Four moves": {"value": "4453"}, "The empty board": {"value": "-"}},
        ),
    ],
    geometry: AskedRules,
) -> Position:
    # The form of /docs cannot send an empty value.
    return Position("" if pos == "-" else pos, *geometry.rules)


async def _seconds(
    request: Request,
    time_limit: Annotated[
        float | None, Query(ge=0, allow_inf_nan=False, description="Seconds. Default and most: the server's.")
    ] = None,
) -> float:
    limit = searches_of(request).limits.seconds
    if time_limit is not None and time_limit > limit:
        raise InputError(f"time_limit is {time_limit:g} s, and this server's limit is {limit:g} s")
    return limit if time_limit is None else time_limit


Pos = Annotated[Position, Depends(_position)]
Seconds = Annotated[float, Depends(_seconds)]
