"""The symbols that people use for cells and for players."""

import re
from collections.abc import Iterable
from numbers import Real

NUMBER = re.compile(r"[+-]?[0-9](?:\.0*)?(?:E\+00)?")
BLUE = "🔵🟦"
OWNERS = (
    dict.fromkeys(["", *"._-0·⚪⚫⬜⬛"], 0)
    | dict.fromkeys(["RED", *"XR1🔴🟥❌"], 1)
    | dict.fromkeys(["-1", "YELLOW", "BLUE", "BLACK", *"OY2🟡🟨⭕", *BLUE], 2)
)
"""0 for an empty cell, and 1 and 2 for the discs. Those of 1 move first, unless they are `COLOURS`."""
COLOURS = frozenset(["RED", "YELLOW", "BLUE", "BLACK", *"RY🔴🟥🟡🟨", *BLUE])

CHAT_CODES = {
    "white_circle": "⚪",
    "black_circle": "⚫",
    "white_large_square": "⬜",
    "black_large_square": "⬛",
    "red_circle": "🔴",
    "red_square": "🟥",
    "yellow_circle": "🟡",
    "large_yellow_circle": "🟡",
    "yellow_square": "🟨",
    "blue_circle": "🔵",
    "large_blue_circle": "🔵",
    "blue_square": "🟦",
    "x": "❌",
    "o": "⭕",
    "keycap_ten": "10 ",
} | {
    name: f"{digit} "
    for digit, name in enumerate(
        ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
    )
}

_ROLES = {"OBSERVER": 1, "OPPONENT": 2}


def symbol_of(cell: object) -> str:
    """One spelling for a cell, whether it came as text or as a number."""
    if isinstance(cell, int) and cell.bit_length() > 512:  # Python refuses to write out a very long one
        return "..."
    if isinstance(cell, Real) and float(cell).is_integer():
        return str(int(cell))  # type: ignore[call-overload]
    text = cell.decode("latin-1") if isinstance(cell, bytes) else "" if cell is None else str(cell)
    symbol = text.strip().strip("\"'").upper()
    return str(int(float(symbol))) if NUMBER.fullmatch(symbol) else symbol


def colour_of(symbol: str | None) -> int | None:
    """The colour, as in `OWNERS`, that a disc or a word names."""
    return OWNERS.get(symbol or "") or _ROLES.get(symbol or "")


def usual_symbols(seen: Iterable[str], unseen: tuple[str, ...] = ("0", "1", "2")) -> tuple[str, ...]:
    """The first of some symbols for an empty cell, and for each colour."""
    symbols, owners = list(dict.fromkeys(seen)), OWNERS
    if {*symbols} <= {"B", "X", "O"}:
        owners = OWNERS | {"B": 0}
    elif {*symbols} & {"🟡", "🟨"} and all(map(OWNERS.get, symbols)):
        owners = OWNERS | dict.fromkeys(BLUE, 0)  # beside red and yellow, blue is the board
    return tuple(next((s for s in symbols if owners.get(s) == owner), unseen[owner]) for owner in range(3))
