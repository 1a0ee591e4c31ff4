"""The rules that a request asks for, and the position in a pasted text."""

from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Query, Request

from marlin.errors import InputError
from marlin.game.geometry import Geometry, parse_size
from marlin.notation import Reading, read_position
from marlin.notation.moves import is_link
from marlin.web.schemas import Notation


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
    home = request.app.state.searches.solvers.home
    return parse_size(
        home.rules.size if size is None else size,
        home.connect if connect is None else connect,
        home.cylinder if cylinder is None else cylinder,
    )


AskedRules = Annotated[Geometry, Depends(_asked_rules)]
"""A route's ``size``, ``connect`` and ``cylinder``. Each that is left out is the server's."""

_RULES = {"size", "connect", "cylinder", "default_size", "default_connect", "default_cylinder"}


def read(given: Notation, home: Geometry) -> Reading:
    """Each rule is the one demanded, or else the text's own, or else the default. A link has no default."""

    def under(size: str | None, connect: int | None, cylinder: bool | None) -> Reading:
        board = None if size is None else parse_size(size)
        return read_position(
            given.text,
            width=board.width if board else None,
            height=board.height if board else None,
            connect=connect if given.connect is None else given.connect,
            cylinder=cylinder if given.cylinder is None else given.cylinder,
            **given.model_dump(exclude={"text", *_RULES}),
        )

    default_size = parse_size(
        home.rules.size if given.default_size is None else given.default_size
    ).rules.size
    if is_link(given.text.strip()):
        return under(given.size, None, None)
    # What is standard goes unsaid, which leaves the text free to state it.
    size = given.size if given.size is not None or default_size == "7x6" else default_size
    connect = home.connect if given.default_connect is None else given.default_connect
    cylinder = home.cylinder if given.default_cylinder is None else given.default_cylinder
    variant = None if connect == 4 else connect, cylinder or None
    try:
        return under(size, *variant)
    except InputError:
        # A grid shows its own size. Moves that do not fit this board are a mistake, not another size.
        if size != given.size:
            with suppress(InputError):
                if (grid := under(None, *variant)).recovered:
                    return grid
        # A record may name a variant of its own.
        if (size, *variant) != (given.size, None, None) and given.connect is None and not given.cylinder:
            with suppress(InputError):
                if (record := under(given.size, None, None)).position.rules.is_variant:
                    return record
        raise
