"""Text and arrays to and from `Position`. docs/notation.md lists the forms."""

from marlin.notation import detect, layouts, moves
from marlin.notation.reading import Options, Reading
from marlin.notation.symbols import first_colour
from marlin.notation.text import MAX_BYTES, MAX_NESTING, MAX_TEXT
from marlin.position import Position

__all__ = ["LAYOUTS", "MAX_BYTES", "MAX_NESTING", "MAX_TEXT", "Reading", "read_position"]

LAYOUTS = tuple(layouts.LAYOUTS)


def read_position(
    text: object,
    *,
    width: int | None = None,
    height: int | None = None,
    layout: str | None = None,
    zero_based: bool = False,
    first: str | int | None = None,
) -> Reading:
    """Read a position in any notation, and say what had to be assumed.

    Besides text, this takes bytes and the values found in data files: a number, a list, an array
    or a mapping reads as the same value written out would, so a list of moves counts from 1.

    >>> read_position("1. d1 d2 2. e1 c1")
    Reading(position=Position('4453'), assumptions=())
    """
    options = Options(width, height, layout, zero_based, first_colour(first))
    if layout is not None:
        layouts.layout_named(layout)
    elif isinstance(text, str) and not zero_based and moves.is_plain(text, geometry := options.geometry):
        return Reading(Position(text, geometry.width, geometry.height))
    return detect.read_value(text, options)
