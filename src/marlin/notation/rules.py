"""The rules that a record or a link states. They must agree with each other, and with the user's."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

from marlin.errors import InputError
from marlin.game.geometry import MAX_CONNECT, MIN_CONNECT, Geometry, geometry_of, parse_size
from marlin.notation.reading import Options
from marlin.notation.symbols import symbol_of
from marlin.notation.text import field_name, quote

_NESTED = ("configuration", "openspielgameparameters")
_NAMED = ("connect", "inarow", "x_in_row", "cylinder")
RULE_FIELDS = (*_NESTED, *_NAMED, "rows", "columns", "size")

# A field named size may as well be a picture's, such as 84x84.
_BOARD_SIZE = re.compile(r"\s*1?[0-9][xX\N{MULTIPLICATION SIGN}][0-9]{1,2}\s*")
_TRUTHS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def with_rules(options: Options, fields: dict[str, Any]) -> Options:
    """The options with what a record says of the rules. Its `fields` are spelled by `field_name`."""
    for name in _NESTED:
        if isinstance(inner := fields.get(name), Mapping):
            inner = {field_name(key): value for key, value in inner.items() if isinstance(key, str)}
            options = with_rules(options, {key: inner[key] for key in inner if key not in _NESTED})
            fields = fields | {key: inner[key] for key in _NESTED if key in inner}
    for name in _NAMED:
        if (value := fields.get(name)) is not None and _word(value) != "":
            options = with_rule(options, name, value, name)
    if isinstance(size := fields.get("size"), str) and _BOARD_SIZE.fullmatch(size):
        options = with_size(options, parse_size(size), "record")
    width, height = _count(fields.get("columns")), _count(fields.get("rows"))
    if width is None and height is None:
        return options
    usual = options.geometry
    size = geometry_of(usual.width if width is None else width, usual.height if height is None else height)
    return with_size(options, size, "configuration")


def with_size(options: Options, size: Geometry, source: str) -> Options:
    """The options with the size that the input itself states."""
    if options.width not in (None, size.width) or options.height not in (None, size.height):
        asked = options.geometry.rules.size
        raise InputError(f"The {source} is for a {size} board, not {asked}: give --size {size}")
    return options._replace(width=size.width, height=size.height)


def with_rule(options: Options, name: str, value: object, source: str) -> Options:
    """The options with the cylinder, or under any other `name` the line's length, that a `source` states."""
    if name == "cylinder":
        if (wraps := _TRUTHS.get(_word(value) or "")) is None:
            raise InputError(f"A board is a cylinder or not, 1 or 0, but {source} is {quote(value)}")
        if options.cylinder is None:
            return options._replace(cylinder=wraps, cylinder_from=source)
        agrees, other = wraps == options.cylinder, f"{options.cylinder_from or name} is {options.cylinder}"
        said, given = f"{source} is {wraps}", "--cylinder was given" if options.cylinder else other
        other = other if options.cylinder_from else given
    else:
        if (length := _count(value)) is None or not MIN_CONNECT <= length <= MAX_CONNECT:
            raise InputError(
                f"Marlin plays {MIN_CONNECT} to {MAX_CONNECT} in a row, but {source} is {quote(value)}"
            )
        if options.connect is None:
            return options._replace(connect=length, connect_from=source)
        agrees, said = length == options.connect, f"{source} is {length}"
        other = f"{options.connect_from or '--connect'} is {options.connect}"
    if not agrees:
        raise InputError(f"The rules clash: {said}, but {other}")
    return options


def _word(value: object) -> str | None:
    """A number, a truth value or a text in lower case. A whole number has no point, and NaN is blank."""
    if hasattr(value, "item") and getattr(value, "ndim", None) == 0:  # NumPy's truth values are no numbers
        value = value.item()
    if not isinstance(value, str | Real):
        return None
    return "" if value != value else re.sub(r"(?<=[0-9])\.0*\Z", "", symbol_of(value).lower())


def _count(value: object) -> int | None:
    word = _word(value)
    return int(word) if word and re.fullmatch(r"[0-9]{1,9}", word) else None
