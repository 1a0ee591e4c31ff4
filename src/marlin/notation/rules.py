"""The rules that a record or a link states. They must agree with each other, and with the user's."""

import re
from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

from marlin.errors import InputError
from marlin.game.geometry import MAX_CONNECT, MIN_CONNECT, Geometry, geometry_of, parse_size
from marlin.notation import nested
from marlin.notation.reading import Options
from marlin.notation.symbols import symbol_of
from marlin.notation.text import field_name, quote

_NESTED = ("configuration", "openspielgameparameters", "openspielgamestring")
_NAMED = ("connect", "inarow", "x_in_row", "cylinder")
_FIELDS = frozenset((*_NESTED, *_NAMED, "rows", "columns", "size"))
_RENAMED = re.compile(r"(?:input_)+(connect|cylinder|size)")
_PARAMETER = re.compile(r"(\w+)=(\w+)")
# A field named size may as well be a picture's, such as 84x84.
_BOARD_SIZE = re.compile(r"\s*1?[0-9][xX\N{MULTIPLICATION SIGN}][0-9]{1,2}\s*")
_TRUTHS = {
    "1": True,
    "true": True,
    "yes": True,
    "on": True,
    "0": False,
    "false": False,
    "no": False,
    "off": False,
}


def states_rules(name: str) -> str | None:
    """The rule that a field is about, if any. It stays so when a labelled file has renamed it."""
    return name if name in _FIELDS else renamed[1] if (renamed := _RENAMED.fullmatch(name)) else None


def with_rules(options: Options, fields: dict[str, Any]) -> Options:
    """The options with what a record says of the rules. Its `fields` are spelled by `field_name`."""
    stated = list(fields.items())
    for name in _NESTED:
        if inner := _inside(fields.get(name)):
            fields = fields | inner
            stated += inner.items()
    for name, value in stated:
        rule = states_rules(name)
        if rule in _NAMED and value is not None and _word(value) != "":
            options = with_rule(options, rule, value, name)
        elif rule == "size" and isinstance(value, str) and _BOARD_SIZE.fullmatch(value):
            options = with_size(options, parse_size(value), "record")
    width, height = _count(fields.get("columns")), _count(fields.get("rows"))
    if width is None and height is None:
        return options
    for name, count in (("columns", width), ("rows", height)):
        if count is None and _word(fields.get(name)):
            raise InputError(f"The board's {name} must be a whole number, not {quote(fields[name])}")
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
        if wraps != options.cylinder:
            ours, theirs = ("on", "off") if wraps else ("off", "on")
            other = options.cylinder_from or "--cylinder"
            raise InputError(f"The rules clash: {source} is {ours}, but {other} is {theirs}")
        return options
    if (length := _count(value)) is None or not MIN_CONNECT <= length <= MAX_CONNECT:
        shown = quote(value) if length is None else length
        raise InputError(f"Marlin plays {MIN_CONNECT} to {MAX_CONNECT} in a row, but {source} is {shown}")
    if options.connect is None:
        return options._replace(connect=length, connect_from=source)
    if length != options.connect:
        other = options.connect_from or "--connect"
        raise InputError(f"The rules clash: {source} is {length}, but {other} is {options.connect!r:.20}")
    return options


def _inside(value: object) -> dict[str, Any]:
    """The fields of an object, of one that a table holds as text, or of ``connect_four(rows=5)``."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(InputError):
            value = nested.load(value.strip())
    elif isinstance(value, str) and value.startswith("connect_four("):
        value = dict(_PARAMETER.findall(value))
    if not isinstance(value, Mapping):
        return {}
    return {field_name(name): inner for name, inner in value.items() if isinstance(name, str)}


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
