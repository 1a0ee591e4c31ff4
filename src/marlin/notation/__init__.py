"""Text and arrays to and from `Position`. docs/notation.md lists the forms."""

from collections.abc import Sequence

from marlin.notation import detect, layouts
from marlin.notation.options import options_of
from marlin.notation.reading import Reading
from marlin.notation.text import MAX_BYTES, MAX_NESTING, MAX_TEXT

__all__ = ["LAYOUTS", "MAX_BYTES", "MAX_NESTING", "MAX_TEXT", "Reading", "read_position"]

LAYOUTS = tuple(layouts.LAYOUTS)


def read_position(
    text: object,
    *,
    width: int | None = None,
    height: int | None = None,
    connect: int | None = None,
    cylinder: bool | None = None,
    layout: str | None = None,
    zero_based: bool = False,
    first: str | int | None = None,
    symbols: str | Sequence[object] | None = None,
    planes: str | Sequence[str] | None = None,
    bottom_first: bool = False,
    top_first: bool = False,
    column_major: bool = False,
) -> Reading:
    """Read a position in any notation, and say what had to be assumed.

    Besides text, this takes bytes and the values found in data files: a number, a list, an array
    or a mapping reads as the same value written out would, so a list of moves counts from 1.

    >>> read_position("1. d1 d2 2. e1 c1")
    Reading(position=Position('4453'), assumptions=())
    """
    options = options_of(
        width=width,
        height=height,
        connect=connect,
        cylinder=cylinder,
        layout=layout,
        zero_based=zero_based,
        first=first,
        symbols=symbols,
        planes=planes,
        bottom_first=bottom_first,
        top_first=top_first,
        column_major=column_major,
    )
    return detect.read_value(text, options)
