"""The reading options as users write them: as keywords, and on a command line."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, Unpack

from marlin.errors import InputError
from marlin.notation import layouts
from marlin.notation.options import Options
from marlin.notation.symbols import colour_of, symbol_of
from marlin.notation.text import quote

LAYOUTS = tuple(layouts.LAYOUTS)

Listed = str | Sequence[object] | None
"""Values in a sequence, or in text with commas between them."""


class Stated(TypedDict, total=False):
    """The keywords of everything that reads a position."""

    width: int | None
    height: int | None
    connect: int | None
    cylinder: bool | None
    layout: str | None
    zero_based: bool | None
    first: str | int | None
    symbols: Listed
    planes: Listed
    bottom_first: bool
    top_first: bool
    column_major: bool
    field: str | None


def options_of(**stated: Unpack[Stated]) -> Options:
    """The options that some keywords stand for. A bad value is refused."""
    given: dict[str, Any] = {name: value for name, value in stated.items() if value is not None}
    if unknown := stated.keys() - Stated.__optional_keys__:
        raise TypeError(f"There is no reading option {min(unknown)!r}")
    if given.get("bottom_first") and given.get("top_first"):
        raise InputError("--bottom-first and --top-first contradict each other")
    if "symbols" in given and "planes" in given:
        raise InputError(
            "--symbols and --planes contradict each other: a cell is one value, or one in each plane"
        )
    checks: dict[str, Any] = {"layout": _layout, "symbols": _symbols, "planes": _planes, "first": symbol_of}
    options = Options(**given | {name: checks[name](given[name]) for name in checks.keys() & given})
    discs = (None, "MOVER", "OTHER", *(options.symbols or ())[1:])
    if options.first not in discs and not colour_of(options.first):
        raise InputError(
            f"--first takes a disc, such as X, red, 2 or -1, or mover or other, not {quote(given['first'])}"
        )
    return options


def flags_of(stated: Mapping[str, Any]) -> str:
    """Some keywords as the options of a command."""
    words = [f"--size {stated['width']}x{stated['height']}"] if "width" in stated else []
    for name, value in stated.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, str):
            words.append(f"{flag} {shlex.quote(value)}")
        elif value is True or (name == "zero_based" and value is False):
            words.append(flag if value else "--one-based")
    return " ".join(words)


def _layout(name: object) -> str:
    return layouts.layout_named(name).name


def _items(listed: Any) -> tuple[str, ...]:
    items = listed.split(",") if isinstance(listed, str) else listed
    return tuple(map(symbol_of, items)) if isinstance(items, Sequence) else ()


def _symbols(listed: object) -> tuple[str, ...]:
    symbols = _items(listed)
    if not (len(symbols) == len(set(symbols)) == 3 and all(symbols[1:])):
        raise InputError(
            f"--symbols takes three different values, EMPTY,FIRST,SECOND, such as .,0,1, not {quote(listed)}"
        )
    return symbols


def _planes(listed: object) -> tuple[str, ...]:
    planes = tuple(map(str.lower, _items(listed)))
    players = sorted(plane for plane in planes if plane not in ("empty", "skip"))
    if players not in (["o", "x"], ["mover", "other"]):
        raise InputError(
            f"--planes takes a list from {', '.join(layouts.PLANES)}, with x and o or else mover and other "
            f"once each, not {quote(listed)}"
        )
    return planes
