"""What the judgement's numbers mean, to the kernel and to the host.

A *value* is an opinion of a move, for the player who makes it: the log of the odds, in 256ths, where a
draw counts as half a win. Past `DECIDED` it is a win or a loss that the search has seen to its end, the
sooner the larger. Even that is not a proof, since the judgement's table tolerates collisions.

A *verdict* is a value with the depth that gave it, in one word, so that threads can share it.
Of two verdicts the deeper is larger, and of equally deep ones the better. 0 is none.
"""

from math import exp

UNIT = 256
SUREST = 8 * UNIT
"""The most that an evaluation gives."""
DECIDED = 32 * UNIT
INFINITE = DECIDED + UNIT

PLY = 8
"""Depth is counted in fractions of a ply, so that a likely move can cost less of it than an unlikely one."""


def verdict_of(depth: int, value: int) -> int:
    """A value from a search of this depth."""
    return ((depth + 1) << 16) + value + INFINITE


def depth_in(verdict: int) -> int:
    """A verdict's depth; -1 if there is none."""
    return (verdict >> 16) - 1


def value_in(verdict: int) -> int:
    """A verdict's value."""
    return (verdict & 0xFFFF) - INFINITE


def chance_of(value: int) -> float:
    """The expected points, from 0 to 1."""
    return 1 / (1 + exp(-value / UNIT))
