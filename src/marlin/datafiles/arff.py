"""The syntax of ARFF: the attributes that a header declares, and a row of their values, dense or sparse.

Not a library's job: liac-arff has no wheel, and SciPy reads neither text nor sparse rows.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from marlin.notation.text import quote

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_VALUE = rf"""{_QUOTED}|[^,\s'"{{}}]*+"""
_DENSE = re.compile(rf"\s*+({_VALUE})\s*+(?:,|(\Z))")
_SPARSE = re.compile(rf"\s*+(\d{{1,9}})\s++({_VALUE})\s*+(?:,|(\Z))")
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.+)", re.IGNORECASE)
_PLAIN = re.compile(r"""[^\s'"{}]*""")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|([0-7]{1,3})|(.))")
_CONTROLS = dict(zip("bfnrt", "\b\f\n\r\t", strict=True))


class Attribute(NamedTuple):
    """One column."""

    name: str
    convert: Callable[[str], Any]
    unstated: str
    """What it holds where a sparse row leaves it out."""


def attributes_of(header: Iterable[str]) -> list[Attribute]:
    """The columns that a header's lines declare. Raises `ValueError`, as `row_of` does."""
    lines = (line.strip() for line in header)
    attributes = [_attribute(line) for line in lines if line.lower().startswith("@attribute")]
    if not attributes:
        raise ValueError("it has no @attribute line")
    if len({attribute.name for attribute in attributes}) < len(attributes):
        raise ValueError("two attributes have the same name")
    return attributes


def row_of(line: str, attributes: list[Attribute]) -> list[Any]:
    """A row's values, with None for each that is missing."""
    line = line.strip()
    if line.startswith("{") and line.endswith("}"):
        texts: list[str | None] = [attribute.unstated for attribute in attributes]
        for index, field, _ in _fields(_SPARSE, line[1:-1]) if line[1:-1].strip() else ():
            if int(index) >= len(texts):
                raise ValueError(f"there is no attribute {index}")
            texts[int(index)] = _text(field)
    elif len(texts := _texts(line)) != len(attributes):
        raise ValueError(f"it has {len(texts):,} values for {len(attributes):,} attributes")
    values = []
    for text, (name, convert, _) in zip(texts, attributes, strict=True):
        try:
            values.append(None if text is None else convert(text))
        except (KeyError, ValueError, OverflowError):
            raise ValueError(f"{quote(text or '')} is no value of {quote(name)}") from None
    return values


def _attribute(line: str) -> Attribute:
    if not (declared := _ATTRIBUTE.fullmatch(line)):
        raise ValueError(f"{quote(line)} needs a name and a type")
    name, kind = _text(declared[1]) or declared[1], declared[2]
    if kind.startswith("{") and kind.endswith("}"):
        choices = [text or "" for text in _texts(kind[1:-1])]
        return Attribute(name, {choice: choice for choice in choices}.__getitem__, choices[0])
    match kind.split()[0].lower():
        case "numeric" | "real":
            return Attribute(name, float, "0")
        case "integer":
            return Attribute(name, _integer, "0")
        case "string" | "date":
            return Attribute(name, str, "0")
    raise ValueError(f"{quote(name)} has the unknown type {quote(kind)}")


def _integer(text: str) -> int:
    return int(text) if text.isdecimal() else int(float(text))  # a float would lose a long game's last moves


def _texts(line: str) -> list[str | None]:
    if _PLAIN.fullmatch(line):
        return [None if text in ("", "?") else text for text in line.split(",")]
    return [_text(text) for text, _ in _fields(_DENSE, line)]


def _fields(pattern: re.Pattern[str], line: str) -> Iterable[tuple[str, ...]]:
    """The groups of each field in turn. The last group matches at the line's end."""
    start = 0
    while field := pattern.match(line, start):
        yield field.groups()
        if field[pattern.groups] is not None:
            return
        start = field.end()
    raise ValueError(f"a quote or a comma is missing at {quote(line[start:])}")


def _text(field: str) -> str | None:
    if field.startswith(("'", '"')):
        return _ESCAPE.sub(_unescaped, field[1:-1])
    return None if field in ("", "?") else field


def _unescaped(escape: re.Match[str]) -> str:
    code, octal, letter = escape.groups()
    return _CONTROLS.get(letter, letter) if letter else chr(int(code, 16) if code else int(octal, 8))
