"""Phrases that several kinds of reason share."""

from collections.abc import Sequence

from marlin.game.cells import column_names, each, is_odd, names
from marlin.game.geometry import Geometry
from marlin.position import Position
from marlin.review.facts import landing_cell


def side(player: int) -> str:
    """X for player 1, O for player 2."""
    return "XO"[player - 1]


def number(count: int) -> str:
    """The discs of a line in words, such as ``four``."""
    return ("two", "three", "four", "five", "six")[count - 2]


def column_name(position: Position, column: int) -> str:
    """A column as a move string has it."""
    return column_names(position.width)[column]


def rules_in_words(position: Position) -> str:
    """What a player has to know beyond the board's size."""
    columns, rules = column_names(position.width), position.rules
    seam = f" The board wraps: column {columns[-1]} is next to column {columns[0]}."
    return f"{number(rules.connect).capitalize()} in a row wins.{seam * rules.cylinder}"


def listed(items: Sequence[str], word: str = "and") -> str:
    """Items in a sentence: ``a1, b2 and c3``."""
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {word} {items[-1]}"


def both(cells: Sequence[str]) -> str:
    """Why a double threat on these cells wins."""
    if cells[0][0] == cells[1][0]:
        return f"the threats are stacked, so a block on {cells[0]} opens {cells[1]}"
    return f"one disc cannot block {listed(cells)}"


def threats_in_words(geometry: Geometry, threats: int) -> str:
    """Threats by their rows: ``an odd threat on e3``."""
    rows = ("odd" if is_odd(geometry, threat) else "even" for threat in each(threats))
    return listed(
        [f"an {row} threat on {cell}" for row, cell in zip(rows, names(geometry, threats), strict=True)]
    )


def played(position: Position, line: Sequence[int]) -> Position:
    """The position at the end of a line."""
    for column in line:
        position = position.play(column)
    return position


def landings(position: Position, line: Sequence[int]) -> list[str]:
    """The cell of each move of a line."""
    cells = []
    for column in line:
        cells.append(landing_cell(position, column))
        position = position.play(column)
    return cells


def steps(position: Position, line: Sequence[int]) -> str:
    """A line move by move: ``X d3, O d4``."""
    cells = enumerate(landings(position, line), position.ply)
    return ", ".join(f"{'XO'[ply % 2]} {cell}" for ply, cell in cells)
