"""The position in a pasted text. An `AmbiguousError` has the readings for the page to offer."""

import re
from collections.abc import Mapping
from typing import Any

from marlin.errors import AmbiguousError, InputError
from marlin.game.geometry import Geometry, parse_size
from marlin.game.moves import Game
from marlin.game.rules import Rules
from marlin.notation.advice import read_one
from marlin.notation.moves import is_link
from marlin.notation.stated import Stated, options_of
from marlin.reading import Reading, reading_of

_SIZED = re.compile(r'"size"\s*:\s*"\d+x\d+"')


def read(given: Mapping[str, Any], home: Geometry, *, game: bool = False) -> Reading:
    """The position in the ``text`` of a request. With `game`, a link gives the main line that it holds.

    Each rule is the one demanded, or else the text's own, or else the default. A link has no default,
    nor has an object with a ``size``: Marlin writes both without the rules that are standard.
    """
    try:
        found, notes = _read(given, home)
    except AmbiguousError as error:
        for choice in error.choices:
            options: Any = choice["options"]
            if "width" in options:
                options["size"] = f"{options.pop('width')}x{options.pop('height')}"
        raise
    return reading_of(found.whole if game else found, notes)


def _read(given: Mapping[str, Any], home: Geometry) -> tuple[Game, tuple[str, ...]]:
    demanded = {name: value for name in Stated.__optional_keys__ if (value := given.get(name)) is not None}
    demanded["zero_based"] = given.get("zero_based") or None
    if given.get("size") is not None:
        demanded |= _sides(given["size"])
    usual = home.rules.as_dict() | {
        name: value
        for name in ("size", "connect", "cylinder")
        if (value := given.get(f"default_{name}")) is not None
    }
    # What is standard goes unsaid, which leaves the text free to state it.
    size = {} if (sides := _sides(usual["size"])) == _sides("7x6") else sides
    variant = {
        name: usual[name] for name in ("connect", "cylinder") if usual.get(name) not in (None, 4, False)
    }

    def under(defaults: dict[str, Any]) -> tuple[Game, tuple[str, ...]]:
        return read_one(given["text"], options_of(**defaults | demanded))

    if is_link(given["text"].strip()) or _SIZED.search(given["text"]):
        return under({})
    try:
        return under(size | variant)
    except InputError as error:
        # A grid or a record may show its own rules. Moves that do not fit this board are a mistake.
        for fewer in [variant] * bool(size) + [{}] * bool(variant):
            try:
                found, notes = under(fewer)
            except AmbiguousError:
                if not isinstance(error, AmbiguousError):
                    raise
            except InputError:
                pass
            else:
                asked = Rules(**{name: v for name, v in (fewer | demanded).items() if name in Rules._fields})
                if found.rules != asked or (found.recovered and fewer == variant):
                    return found, notes
        raise


def _sides(size: str) -> dict[str, Any]:
    geometry = parse_size(size)
    return {"width": geometry.width, "height": geometry.height}
