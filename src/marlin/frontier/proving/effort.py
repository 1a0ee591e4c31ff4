"""A guess at how many moves it takes to prove a position. It decides a proof's size, never its truth."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, log
from operator import mul
from typing import NamedTuple

from marlin.certificate.check import Board, Pairing
from marlin.game.geometry import Geometry

# By whether the strategy must win. `python tuning/proofs.py` refits them.
# fmt: off
WEIGHTS: dict[bool, Sequence[float]] = {
    True: (0.11, 1.51, 0.12, -1.1, 2.73, 0.44, 0.41, -0.99, 0.89,
           -0.33, 0.0, 0.0, 0.0, -0.11, 0.11, -0.75, -0.26, 0.07),
    False: (1.12, 1.44, 0.09, -1.58, 2.36, 0.38, 0.68, -1.44, 0.59,
            0.15, -0.14, 0.11, 0.19, 0.03, 0.09, -1.07, -0.26, 0.09),
}
# fmt: on
_MOST_LINES_STOPPED = 8
"""A pairing that concedes more lines than this so seldom stops them all that it is not tried."""


class Outlook(NamedTuple):
    """What can be seen without a search, after the prover's move."""

    replies: int
    """The opponent's moves that do not lose at once."""
    conceded_lines: int
    """The opponent's lines that avoid the held cells of the best pairing."""
    holds_line: bool
    my_threats: int
    their_threats: int
    their_lines: int
    empty: int


class Tactics(Board):
    """The checker's board, with the short cuts that finding a strategy needs."""

    def __init__(self, width: int, height: int, connect: int = 4, cylinder: bool = False) -> None:
        super().__init__(width, height, connect, cylinder)
        geometry = Geometry(width, height, self.stride, connect=connect, cylinder=cylinder)
        self.threats, self.safe_moves, self.avoiding = (
            geometry.threats,
            geometry.safe_moves,
            geometry.avoiding,
        )

    def column_of(self, cell: int) -> int:
        return cell.bit_length() // self.stride

    def count_lines(self, cells: int) -> int:
        """How many lines lie among these cells, apart from upright ones."""
        twice, total = cells | (cells << self.copy), 0
        for step, middle, last in self.shifts[1:]:
            twos = twice & (twice >> step)
            total += (twos & (twos >> middle) & (twos >> last) & cells).bit_count()
        return total

    def outlook(self, mine: int, theirs: int, must_win: bool) -> Outlook | None:
        """With the opponent to move, who cannot win at once. None if the checker needs no more moves."""
        occupied = mine | theirs
        empty, threats = self.cells ^ occupied, self.threats(mine, occupied)
        replies = self.avoiding(threats, occupied)
        if not replies:
            return None
        not_mine = self.cells ^ mine
        fewest = their_lines = self.count_lines(not_mine)
        holds_line = False
        for spare in self._likely_spares(empty, threats, must_win):
            pairing = Pairing(self, mine, theirs, spare)
            conceded = self.count_lines(not_mine & ~pairing.held & self._up_to(threats & pairing.held))
            fewest, wins = min(fewest, conceded), self.has_line(mine | pairing.held)
            holds_line |= wins
            if conceded <= (_MOST_LINES_STOPPED if wins else 4) and pairing.proves(must_win):
                return None
        their_threats = self.threats(theirs, occupied).bit_count()
        return Outlook(
            replies.bit_count(), fewest, holds_line, threats.bit_count(), their_threats, their_lines, empty
        )

    def _likely_spares(self, empty: int, threats: int, must_win: bool) -> list[int]:
        if empty.bit_count() % 2 == 0:
            return [0]
        odd_threats = threats & (empty << 1) & ~self.even_rows
        useful = odd_threats if odd_threats or must_win else empty
        return [column for column in self.columns if column & useful]

    def _up_to(self, cells: int) -> int:
        """In each column, every cell under the lowest of these; and a few more."""
        return (cells | (self.cells + self.bottom)) - self.bottom


def features(outlook: Outlook, score: int) -> tuple[float, ...]:
    """The terms of the guess, for a position in which the prover has this score, 0 or more."""
    replies, conceded_lines, holds_line, my_threats, their_threats, their_lines, cells = outlook
    empty = cells.bit_count()
    plies = min(empty, empty + 2 - 2 * score)
    length, conceded = log(plies), log(1 + conceded_lines)
    return (
        1,
        log(replies),
        replies == 1,
        length,
        plies / 10,
        empty / 10,
        conceded * length,
        conceded,
        holds_line * (1 + conceded / 2),
        holds_line * length,
        min(my_threats, 3),
        min(their_threats, 2),
        score == 0,
        log(1 + their_lines),
        their_lines / 10,
        holds_line,
        log(replies) * length,
        (cells & ~(cells << 1)).bit_count(),
    )


def effort(outlook: Outlook, score: int, must_win: bool) -> float:
    return exp(sum(map(mul, WEIGHTS[must_win], features(outlook, score))))
