"""What a picture of a reason shows."""

from itertools import cycle
from typing import NamedTuple

from marlin.game.cells import place
from marlin.position import Position
from marlin.review.facts import threats
from marlin.review.ideas import Idea
from marlin.review.report import Destination, Reason
from marlin.review.words import landings, played

NUMBERED = 9
"""So many moves of a line get a digit."""

PAIR_LETTERS = "pqrstuvwyzmn"
"""None of them names a column or a disc."""


class Diagram(NamedTuple):
    """A board, with a character on some of its cells."""

    position: Position
    labels: dict[tuple[int, int], str]
    """By column and row: a digit for a move of the line and ``x`` or ``o`` for a later one, ``*`` for a cell
    of the reason, ``+`` for one that is held by following up, and a letter for each pair."""


def diagram_of(position: Position, source: Reason | Destination | Idea) -> Diagram:
    """The picture of a reason, a destination or an idea, whose line starts at this position."""
    paired = source.pairs or source.held
    # Cells need the end of their line. Any other line is shown from its start. The winning disc is left out.
    line = source.line if paired or source.cells else source.line[:NUMBERED]
    if played(position, line).winner:
        line = line[:-1]
    end, cells = played(position, line), source.cells
    if paired:
        # The other cells belong to other defences.
        cells = tuple(cell for cell in cells if cell in (*source.held, *threats(end, 3 - end.player)))
    labels = {cell: letter for pair, letter in zip(source.pairs, cycle(PAIR_LETTERS)) for cell in pair}
    labels |= dict.fromkeys(source.held, "+") | dict.fromkeys(cells, "*")
    for step, cell in enumerate(landings(position, line)):
        labels[cell] = str(step + 1) if step < NUMBERED else "xo"[(position.ply + step) % 2]
    return Diagram(end, {place(cell): label for cell, label in labels.items()})
