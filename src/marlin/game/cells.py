"""Sets of cells as bitboards, and the names of cells and columns."""

from collections.abc import Iterator
from functools import cache, lru_cache

from marlin.game.geometry import Geometry

Cell = tuple[int, int]
"""A column and a row. Both count from 0, rows from the bottom."""

_DIGITS = "123456789"
_LETTERS = "abcdefghijkl"


def column_names(width: int) -> str:
    """The character for each column in a move string: digits, or letters past nine columns."""
    return (_DIGITS if width <= len(_DIGITS) else _LETTERS)[:width]


def cell_name(column: int, row: int) -> str:
    """A cell as players write it, such as d1. Both arguments count from 0, rows from the bottom."""
    return f"{chr(ord('a') + column)}{row + 1}"


def each(cells: int) -> Iterator[int]:
    """The cells of a set one by one, from the left and from the bottom."""
    while cells:
        cell = cells & -cells
        yield cell
        cells ^= cell


def column_of(geometry: Geometry, cell: int) -> int:
    """The column of one cell, from 0."""
    return (cell.bit_length() - 1) // geometry.stride


def is_odd(geometry: Geometry, cell: int) -> bool:
    """Whether a cell is on row 1, 3, 5 and so on."""
    return (cell.bit_length() - 1) % geometry.stride % 2 == 0


def places(geometry: Geometry, cells: int) -> list[Cell]:
    """The column and row of each cell."""
    return [divmod(cell.bit_length() - 1, geometry.stride) for cell in each(cells)]


def names(geometry: Geometry, cells: int) -> tuple[str, ...]:
    """The names of the cells, such as ``d1``."""
    return tuple(cell_name(*cell) for cell in places(geometry, cells))


def place(name: str) -> Cell:
    """The column and row of a named cell, both from 0."""
    return ord(name[0]) - ord("a"), int(name[1:]) - 1


@lru_cache(maxsize=4096)
def under(geometry: Geometry, cells: int) -> int:
    """The cells that have one of these above them in their column."""
    found = 0
    while cells := (cells >> 1) & geometry.board:
        found |= cells
    return found


@cache
def fours(geometry: Geometry) -> tuple[int, ...]:
    """Every winning line that the board has room for, at the length that the rules ask for."""
    width, height, length, cylinder = geometry.rules
    lines = (
        sum(geometry.cell((column + step * across) % width, row + step * up) for step in range(length))
        for across, up in ((1, 0), (1, 1), (1, -1), (0, 1))
        for column in range(width if cylinder else width - (length - 1) * across)
        for row in range(height)
        if 0 <= row + (length - 1) * up < height
    )
    return tuple(dict.fromkeys(lines))  # A line that goes right round is met from each of its cells.
