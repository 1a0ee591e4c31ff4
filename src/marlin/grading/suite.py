"""A seeded suite of positions, the same on every machine and with every solver setting."""

import random
from collections.abc import Iterable
from itertools import groupby

from marlin.datasets.generating.plan import first_easy_ply
from marlin.errors import InputError
from marlin.game.geometry import Geometry, geometry_of
from marlin.game.phases import phase_at
from marlin.game.random_games import NoSuchGame, RandomGames
from marlin.position import Position

MAX_COUNT = 1_000_000
_BLUNDER_RATE = 0.1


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

    >>> [phase_at(position.rules, position.ply) for position in generate_suite(3)]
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
    games = RandomGames(geometry, rng)
    suite: dict[Position, None] = {}
    phases, repeats = _by_phase(range(min_ply, cells - 1), geometry), 0
    while len(suite) < count:
        phase = phases[len(suite) % len(phases)]
        ply = rng.choice(phase)
        try:
            position = Position(games.draw(ply, careless_end=rng.random() < _BLUNDER_RATE), *geometry.rules)
        except NoSuchGame as error:
            if not (phases := _by_phase((p for plies in phases for p in plies if p < ply), geometry)):
                raise InputError(f"{error}: lower the least ply") from None
            continue
        if position not in suite and len(position.legal_moves) > 1:
            suite[position], repeats = None, 0
        elif (repeats := repeats + 1) > 1000:
            if not is_variant or len(phases) == 1:
                raise InputError(f"A {geometry} board has too few positions for a suite of {count:,}")
            phases.remove(phase)
            repeats = 0
    return list(suite)


def _by_phase(plies: Iterable[int], geometry: Geometry) -> list[list[int]]:
    return [list(phase) for _, phase in groupby(plies, lambda ply: phase_at(geometry.rules, ply))]
