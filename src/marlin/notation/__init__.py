"""Text and arrays, to and from values of `game`. docs/notation.md has the rule and the forms.

`detect` parses a value into `Moves` or a `Board`, as it is written. `survey` settles the one `Convention`
of all the values of an input, and under that each gives its `Game`. `advice` words the refusals.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "LAYOUTS": "marlin.notation.stated",
    **dict.fromkeys(("MAX_BYTES", "MAX_NESTING", "MAX_TEXT"), "marlin.notation.text"),
    **dict.fromkeys(("Reading", "BoardReading", "read_position"), "marlin.reading"),
}

__all__ = ["LAYOUTS", "MAX_BYTES", "MAX_NESTING", "MAX_TEXT", "BoardReading", "Reading", "read_position"]


def __getattr__(name: str) -> Any:
    """The public names, for users alone. Those that hold a `Position` live above this package."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
