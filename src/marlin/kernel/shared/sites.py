"""How a position is described to the network: as a row of *sites*, each in one of `STATES` states.

Every line of four that is not upright is a site, and so is every column, with its `SIGNS`. A few more
describe the question asked and the move just made. The network has a row of weights for each state of
each site. State 0 is a dead line, a full column or no sign, and its row is all zeros.

Nothing refers to the board's size. Rows count from the top, and the players are told apart by who
would drop the last disc. So a small board is just a large one with some columns full, and one size's
network can stand in for another's.
"""

from typing import NamedTuple

from marlin.game.rules import Rules

STATES = 32
EMPTY_LINE = 15
"""A line's state has a bit for each of its cells that is still empty, and 16 for its owner's side."""

SIGNS = 3
"""The further sites of a column: its lowest threat, what a disc there would make, and its open lines."""

TARGET, CELLS_LEFT, HORIZON, REPLIES, DANGERS, THREATS, OUTPUTS = range(-7, 0)
"""The last sites, counted from the end. That of the outputs is no input: it holds their weights."""

ODDS, COST_OF_SUCCESS, COST_OF_FAILURE = range(3)
"""The outputs, in the order of their rows. There is a set for each role, with and without a forced reply."""


class Shape(NamedTuple):
    """What a network's sites depend on."""

    width: int
    height: int
    cylinder: bool = False

    def __str__(self) -> str:
        return f"{self.width}x{self.height}" + "-cylinder" * self.cylinder


def shape_of(rules: Rules) -> Shape:
    """The shape of a game's board."""
    return Shape(rules.width, rules.height, rules.cylinder)


class Line(NamedTuple):
    """Four cells in a row, from left to right."""

    column: int
    depth: int
    """How many rows lie above its highest cell."""
    slope: int
    """The rows that it rises by from one column to the next: -1, 0 or 1."""

    def depths(self) -> list[int]:
        """How many rows lie above each cell."""
        return [self.depth + 3 * (self.slope > 0) - place * self.slope for place in range(4)]


def lines_of(shape: Shape) -> list[Line]:
    """The lines that are sites, in their order."""
    return [
        Line(column, depth, slope)
        for slope in (0, 1, -1)
        for depth in range(shape.height - 3 * abs(slope))
        for column in range(_starts(shape))
    ]


def _starts(shape: Shape) -> int:
    return shape.width if shape.cylinder else shape.width - 3


def site_count(shape: Shape) -> int:
    """How many sites a board has."""
    return _starts(shape) * (3 * shape.height - 6) + (1 + SIGNS) * shape.width - TARGET


def column_state(empty_cells: int) -> int:
    """A column's state. Add 1 plus a side if that side has the two top discs, and room for two more."""
    return 3 * min(empty_cells, 8 + empty_cells % 2)


def stand_ins(shape: Shape, fitted: Shape) -> list[int]:
    """For each site of a board, the one most like it on the board that a network was fitted on."""
    offset = (fitted.width - shape.width) // 2

    def nearest(column: int, count: int) -> int:
        return (column + offset) % count if fitted.cylinder else min(max(column + offset, 0), count - 1)

    known = {line: site for site, line in enumerate(lines_of(fitted))}
    sites = []
    for column, depth, slope in lines_of(shape):
        deepest = fitted.height - 1 - 3 * abs(slope)
        if depth > deepest:  # Its parity matters more than its height.
            depth = max(deepest - (depth - deepest) % 2, 0)
        sites.append(known[Line(nearest(column, _starts(fitted)), depth, slope)])
    for first in range(len(known), site_count(fitted) + TARGET, fitted.width):
        sites += [first + nearest(column, fitted.width) for column in range(shape.width)]
    return [*sites, *range(site_count(fitted) + TARGET, site_count(fitted))]
