"""A seeded suite of positions, the same on every machine and with every solver setting."""

import random
from collections.abc import Iterable
from itertools import groupby

from marlin.errors import InputError
from marlin.game.geometry import Geometry, geometry_of
from marlin.jobs.generating.plan import first_easy_ply
from marlin.position import Position, column_names

PHASES = ("opening", "middle", "end")
"""The thirds of the game, by the share of the board that is filled."""

MAX_COUNT = 1_000_000
_BLUNDER_RATE = 0.1
_PATIENCE = 20
_MOST_DEAD_ENDS = 100


def phase_of(position: Position) -> str:
    """The phase of the game that an unfinished position belongs to."""
    return PHASES[len(PHASES) * position.ply // (position.width * position.height)]


def generate_suite(
    count: int = 300,
    *,
    seed: int = 0,
    width: int = 7,
    height: int = 6,
    connect: int = 4,
    cylinder: bool = False,
    min_ply: int | None = None,
) -> list[Position]:
    """Distinct unfinished positions with a choice of moves, shared equally among the phases.

    They come from random games in which nobody hands over a win in one, except that the last move
    sometimes may. `min_ply` leaves out the earliest positions, which are the hardest to solve. By
    default it is 0, or on boards larger than 7x6 the ply at which 30 cells are empty. Other rules have
    no book, so there it is that ply on any board, but 0 for three in a row. Their games may be too short
    to reach every phase.

    >>> [phase_of(position) for position in generate_suite(3)]
    ['opening', 'middle', 'end']
    """
    geometry = geometry_of(width, height, connect, cylinder)
    cells, is_variant = geometry.cells, geometry.rules.is_variant
    if min_ply is None:
        min_ply = first_easy_ply(geometry)
    if not 1 <= count <= MAX_COUNT:
        raise InputError(f"The suite must have 1 to {MAX_COUNT:,} positions, not {count}")
    if not 0 <= min_ply <= cells - 2:
        raise InputError(f"The least ply must be 0 to {cells - 2} on a {geometry} board, not {min_ply}")

    rng = random.Random(seed)
    suite: dict[Position, None] = {}
    phases, repeats = _by_phase(range(min_ply, cells - 1), cells), 0
    while len(suite) < count:
        phase = phases[len(suite) % len(phases)]
        ply = rng.choice(phase)
        position = quiet_position(geometry, ply, rng, careless_end=rng.random() < _BLUNDER_RATE)
        if position is None:
            if not (phases := _by_phase((p for plies in phases for p in plies if p < ply), cells)):
                raise InputError(
                    f"Random games on {geometry} hardly ever last {ply} plies: lower the least ply"
                )
        elif position not in suite and len(position.legal_moves) > 1:
            suite[position], repeats = None, 0
        elif (repeats := repeats + 1) > 1000:
            if not is_variant or len(phases) == 1:
                raise InputError(f"A {geometry} board has too few positions for a suite of {count:,}")
            phases.remove(phase)
            repeats = 0
    return list(suite)


def _by_phase(plies: Iterable[int], cells: int) -> list[list[int]]:
    return [list(phase) for _, phase in groupby(plies, lambda ply: len(PHASES) * ply // cells)]


def quiet_position(
    geometry: Geometry, ply: int, rng: random.Random, *, careless_end: bool = False
) -> Position | None:
    """The end of a random game in which no move hands over a win in one, but a `careless_end` may.

    A variant may have no such game of this length, so there the search gives up in the end, with None.
    """
    game = [(0, 0, "")]
    dead_ends = 0
    while len(game) <= ply:
        mine, occupied, moves = game[-1]
        theirs, playable = mine ^ occupied, geometry.playable(occupied)
        threats = 0 if careless_end and len(game) == ply else geometry.threats(theirs, occupied)
        blocks = playable & threats
        safe = 0 if blocks.bit_count() > 1 else (blocks or playable) & ~(threats >> 1)
        if columns := [column for column, cells in enumerate(geometry.columns) if cells & safe]:
            rng.shuffle(columns)
            if dead_ends > _PATIENCE:
                # Random threats end a game long before a large board fills: make as few as can be.
                columns.sort(
                    key=lambda c: geometry.threats(mine | safe & geometry.columns[c], occupied).bit_count()
                )
            column = columns[0]
            cell = safe & geometry.columns[column]
            game.append((theirs, occupied | cell, moves + column_names(geometry.width)[column]))
        elif dead_ends > _MOST_DEAD_ENDS and geometry.rules.is_variant:
            return None
        else:
            # Go back further after each dead end: its cause may lie many moves ago.
            dead_ends += 1
            del game[max(1, len(game) - rng.randint(2, 2 + dead_ends)) :]
    return Position(game[-1][2], *geometry.rules)
