"""Nested lists: as values, as JSON, and as Python and NumPy print them."""

import ast
import json
import re
from typing import Any

from marlin.errors import InputError
from marlin.notation.text import MAX_NESTING, MAX_TEXT

MAX_VALUES = 1_000
"""The most values in the array of one board."""
TOO_DEEP = f"The position is nested too deeply: the limit is {MAX_NESTING} levels"

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}()]')
_PRINTED = re.compile(r"(?:np\.|numpy\.|torch\.)?(?:array|tensor)\(\s*(\[.*\])[^\[\]]*\)", re.DOTALL)
_NUMPY_SCALAR = re.compile(r"np\.\w{1,10}\(([^()]{1,30})\)")
_TOKEN = re.compile(r"""[\[\]()]|"[^"]*"|'[^']*'|[^\s,;\[\]()]+""")
_WORDS = {"None": None, "null": None, "True": 1, "False": 0}


def is_nested(text: str) -> bool:
    """Whether the text is in brackets."""
    return text.startswith(("[", "(", "{", "array(", "np.array(", "numpy.array(", "tensor(", "torch.tensor("))


def load(text: str) -> Any:
    """The value that bracketed text spells."""
    refuse_deep(text)
    try:
        return json.loads(text)
    except ValueError as error:
        if not text.startswith("{"):
            return _load_printed(text)
        try:
            return _load_dictionary(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise InputError(f"The position is not valid JSON: {str(error)[:80]}") from None


def _load_dictionary(text: str) -> dict[str, Any]:
    """A dictionary as Python prints it. Going through JSON leaves out sets, and keys that are not text."""
    value = ast.literal_eval(_NUMPY_SCALAR.sub(r"\1", text)) if len(text) <= MAX_TEXT else None
    if not isinstance(value, dict):
        raise ValueError
    return dict(json.loads(json.dumps(value)))


def refuse_deep(text: str) -> None:
    """Refuse text whose brackets pass the limit on nesting."""
    if text.count("[") + text.count("{") + text.count("(") <= MAX_NESTING:
        return
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        depth += (token[0] in "[{(") - (token[0] in "]})")
        if depth > MAX_NESTING:
            raise InputError(TOO_DEEP)


def _load_printed(text: str) -> Any:
    if printed := _PRINTED.fullmatch(text):
        text = printed[1]
    open_lists: list[list[Any]] = [[]]
    for token in _TOKEN.findall(_NUMPY_SCALAR.sub(r"\1", text)):
        if token in "[(":
            open_lists.append([])
        elif token not in "])":
            open_lists[-1].append(_WORDS.get(token, token.strip("\"'")))
        elif len(open_lists) > 1:
            finished = open_lists.pop()
            open_lists[-1].append(finished)
        else:
            raise InputError("The position has a closing bracket too many")
    if len(open_lists) > 1:
        raise InputError("The position has a bracket that is never closed")
    outermost = open_lists[0]
    if not all(isinstance(item, list) for item in outermost):
        raise InputError("The position has text outside its brackets")
    return outermost[0] if len(outermost) == 1 else outermost


def flatten(array: Any) -> tuple[tuple[int, ...], list[Any]]:
    """The shape and the values, in order, of nested lists or of anything with ``tolist``."""
    shape: list[int] = []
    level = [array]
    while level and _is_list(level[0]):
        length = len(level[0])
        for number, item in enumerate(level, 1):
            if not _is_list(item) or len(item) != length:
                found = len(item) if _is_list(item) else "a single value"
                raise InputError(
                    f"The array is ragged: list 1 has {length} items, but list {number} has {found}"
                )
        shape.append(length)
        if len(shape) > MAX_NESTING:
            raise InputError(TOO_DEEP)
        if length * len(level) > MAX_VALUES:
            raise InputError(f"The array is too large for one board: the limit is {MAX_VALUES:,} values")
        level = [value for item in level for value in (item.tolist() if _is_vector(item) else item)]
    if not shape:
        raise InputError(f"A board must be a list or an array, not {type(array).__name__}")
    return tuple(shape), level


def _is_list(item: object) -> bool:
    return isinstance(item, list | tuple) or (hasattr(item, "tolist") and getattr(item, "ndim", 0) > 0)


def _is_vector(item: object) -> bool:
    return getattr(item, "ndim", 0) == 1
