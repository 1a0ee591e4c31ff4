"""Positions from random play, the same for a seed on every Python."""

import random

from marlin.position import Position, bitboards


def random_position(
    rng: random.Random,
    ply: int,
    width: int = 7,
    height: int = 6,
    connect: int = 4,
    cylinder: bool = False,
    *,
    pull: int = 0,
) -> Position:
    """A position reached by random moves that leave no win in one. `pull` draws them to the centre."""
    position = Position("", width, height, connect, cylinder)
    while position.ply < ply:
        geometry, mine, occupied = bitboards(position)
        playable, threats = geometry.playable(occupied), geometry.threats(mine ^ occupied, occupied)
        safe = [
            column
            for column, cells in enumerate(geometry.columns)
            if playable & cells and not threats & geometry.playable(occupied | playable & cells)
            for _ in range(min(column + 1, width - column) ** pull)
        ]
        if safe:
            position = position.play(safe[int(rng.random() * len(safe))])  # `choice` may differ by Python
        else:
            position = Position(position.moves[: -2 - int(rng.random() ** 3 * ply)], *position.rules)
    return position
