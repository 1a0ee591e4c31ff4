"""The position in a pasted text."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from marlin.errors import InputError
from marlin.game.geometry import Geometry, parse_size
from marlin.notation import Reading, read_position
from marlin.notation.moves import is_link

_RULES = {"size", "connect", "cylinder", "default_size", "default_connect", "default_cylinder"}


def read(given: Mapping[str, Any], home: Geometry, *, game: bool = False) -> Reading:
    """Each rule is the one demanded, or else the text's own, or else the default. A link has no default."""

    def under(size: str | None, connect: int | None, cylinder: bool | None) -> Reading:
        board = None if size is None else parse_size(size)
        return read_position(
            given["text"],
            width=board.width if board else None,
            height=board.height if board else None,
            connect=connect if given.get("connect") is None else given.get("connect"),
            cylinder=cylinder if given.get("cylinder") is None else given.get("cylinder"),
            **{name: value for name, value in given.items() if name not in {"text", *_RULES}},
        )

    default_size = parse_size(
        home.rules.size if given.get("default_size") is None else given["default_size"]
    ).rules.size
    if is_link(given["text"].strip()):
        return under(given.get("size"), None, None)
    # What is standard goes unsaid, which leaves the text free to state it.
    size = given.get("size") if given.get("size") is not None or default_size == "7x6" else default_size
    connect = home.connect if given.get("default_connect") is None else given.get("default_connect")
    cylinder = home.cylinder if given.get("default_cylinder") is None else given.get("default_cylinder")
    variant = None if connect == 4 else connect, cylinder or None
    try:
        return under(size, *variant)
    except InputError:
        # A grid shows its own size. Moves that do not fit this board are a mistake, not another size.
        if size != given.get("size"):
            with suppress(InputError):
                if (grid := under(None, *variant)).recovered:
                    return grid
        # A record may name a variant of its own.
        if (
            (size, *variant) != (given.get("size"), None, None)
            and given.get("connect") is None
            and not given.get("cylinder")
        ):
            with suppress(InputError):
                if (record := under(given.get("size"), None, None)).position.rules.is_variant:
                    return record
        raise
