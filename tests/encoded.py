"""Games as other programs write them, from the oracle's board."""

import io
import random

import numpy as np
import oracle

from marlin.notation.arrays import stack_batch
from marlin.notation.boards import Convention
from marlin.notation.stated import options_of


def to_grids(batch, layout, **stated):
    """A batch as `Solver.label` reads it."""
    return stack_batch(batch, options_of(layout=layout, **stated)).under(Convention())


def grid(moves, width=7, height=6):
    """Top row first, 1 for the first player."""
    columns = oracle.columns_of(moves, width)
    return [[(*column, *[0] * height)[row] for column in columns] for row in reversed(range(height))]


def _late_games():
    """Games of 34 to 37 plies, and two even ones that only X can have begun: O has every top disc."""
    rng = random.Random(3)
    games = [oracle.random_game(rng, 34 + number % 4) for number in range(12)]
    while len(games) < 14:
        moves = oracle.random_game(rng, 34)
        if {discs[-1] for discs in oracle.columns_of(moves, 7) if discs} == {2}:
            games.append(moves)
    return games


TELLING = _late_games()
"""Their last two rule out the other colour's having moved first."""


def drawn(moves, symbols=".XO", gap="", frame=""):
    return "\n".join(frame + gap.join(symbols[cell] for cell in row) + frame for row in grid(moves))


def planes(moves, *kinds):
    cells, mover = np.array(grid(moves)), 1 + len(moves) % 2
    owners = {"empty": 0, "x": 1, "o": 2, "mover": mover, "other": 3 - mover}
    return np.array([cells == owners[kind] if kind in owners else cells * 0 + mover for kind in kinds], float)


def saved(save, *arguments, **arrays):
    file = io.BytesIO()
    save(file, *arguments, **arrays)
    return file.getvalue()
