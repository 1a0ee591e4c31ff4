"""Checking what the user has said about the input."""

from collections.abc import Sequence

from marlin.errors import InputError
from marlin.notation.layouts import PLANES, layout_named
from marlin.notation.reading import Options
from marlin.notation.symbols import colour_of, symbol_of
from marlin.notation.text import quote

Listed = str | Sequence[object] | None
"""Values in a sequence, or in text with commas between them."""


def options_of(
    *,
    width: int | None = None,
    height: int | None = None,
    connect: int | None = None,
    cylinder: bool | None = None,
    layout: str | None = None,
    zero_based: bool | None = None,
    first: str | int | None = None,
    symbols: Listed = None,
    planes: Listed = None,
    bottom_first: bool = False,
    top_first: bool = False,
    column_major: bool = False,
) -> Options:
    """The options that `read_position`'s keywords stand for."""
    if bottom_first and top_first:
        raise InputError("--bottom-first and --top-first contradict each other")
    if symbols is not None and planes is not None:
        raise InputError(
            "--symbols and --planes contradict each other: a cell is one value, or one in each plane"
        )
    cells = None if symbols is None else _symbols(symbols)
    relative = first is not None and symbol_of(first) == "MOVER"
    return Options(
        width,
        height,
        None if layout is None else layout_named(layout).name,
        zero_based,
        1 if relative else _first(first, cells),
        relative,
        cells,
        None if planes is None else _planes(planes),
        bool(top_first) if top_first or bottom_first else None,
        bool(column_major),
        connect=connect,
        cylinder=cylinder,
    )


def _items(listed: Listed) -> tuple[str, ...]:
    items = listed.split(",") if isinstance(listed, str) else listed
    return tuple(map(symbol_of, items)) if isinstance(items, Sequence) else ()


def _symbols(listed: Listed) -> tuple[str, ...]:
    symbols = _items(listed)
    if not (len(symbols) == len(set(symbols)) == 3 and all(symbols[1:])):
        raise InputError(
            f"--symbols takes three different values, EMPTY,FIRST,SECOND, such as .,0,1, not {quote(listed)}"
        )
    return symbols


def _planes(listed: Listed) -> tuple[str, ...]:
    planes = tuple(map(str.lower, _items(listed)))
    players = sorted(plane for plane in planes if plane not in ("empty", "skip"))
    if players not in (["o", "x"], ["mover", "other"]):
        raise InputError(
            f"--planes takes a list from {', '.join(PLANES)}, with x and o or else mover and other "
            f"once each, not {quote(listed)}"
        )
    return planes


def _first(first: str | int | None, symbols: tuple[str, ...] | None) -> int | None:
    if first is None:
        return None
    name = symbol_of(first)
    colour = symbols.index(name) if symbols and name in symbols else colour_of(name)
    if not colour:
        raise InputError(f"--first takes a disc, such as X, O, red, yellow, 1, 2 or -1, not {quote(first)}")
    return colour
