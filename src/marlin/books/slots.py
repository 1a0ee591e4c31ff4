"""Where each position lives in a book: `Book.score`'s addressing, for whole arrays of positions.

A position is a shape and a pattern. The shape is the rank of its column heights. The pattern has a
bit for each disc, column by column from the left and bottom up, which is set if the disc is X's.
Nothing here depends on the width of a bitboard, so one code serves every board size.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import chain, combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marlin.errors import InputError
from marlin.game.geometry import Geometry

Array = NDArray[Any]
Cell = tuple[int, int]

MAX_SLOTS = 1 << 27  # admits 7x6 to ply 14; building takes some 50 bytes of memory a slot


class Boards(NamedTuple):
    """Positions of one ply, as parallel arrays. `flipped` is the pattern of the mirror image."""

    ply: int
    shape: Array
    pattern: Array
    flipped: Array

    def take(self, which: Array | slice) -> Boards:
        """The positions that an index array, a mask or a slice selects."""
        return Boards(self.ply, self.shape[which], self.pattern[which], self.flipped[which])


class Slots:
    """The slots of a book of one size and depth."""

    def __init__(self, geometry: Geometry, depth: int) -> None:
        _check_depth(geometry, depth)
        self.geometry = geometry
        self.depth = depth
        width = geometry.width
        self._terms = np.array([[comb(n + c, c + 1) for n in range(depth + 2)] for c in range(width)])

        # Column heights that total at most `depth` are the gaps between `width` of `depth + width` places.
        places = np.fromiter(chain.from_iterable(combinations(range(depth + width), width)), np.int32)
        heights = (np.diff(places.reshape(-1, width), prepend=-1) - 1).astype(np.int32)
        self.heights = heights = heights[np.argsort(self._shape_of(heights))]
        self._ends = heights.cumsum(axis=1, dtype=np.int32)
        self._starts = self._ends - heights
        self._ply = self._ends[:, -1]
        steps = np.eye(width, dtype=np.int32)
        self._next_shape = np.stack([self._shape_of(heights + step) for step in steps], axis=1)

        # Of a shape and its mirror image, the one stored is the lower at the first difference from the right.
        excess = heights[:, ::-1] - heights
        self._lean = np.sign(excess[np.arange(len(heights)), (excess != 0).argmax(axis=1)]).astype(np.int8)
        self._stored = (self._lean <= 0) & (heights.max(axis=1) <= geometry.height)
        runs = np.array([comb(ply, ply // 2) for ply in range(depth + 1)])[self._ply] * self._stored
        first = (runs.cumsum() - runs).astype(np.int32)
        self._first_slot = np.where(self._stored, first, first[self._shape_of(heights[:, ::-1])])
        self.directory: bytes = np.where(self._stored, first, 0).astype("<u4").tobytes()
        self.count = int(runs.sum())
        self._ply_starts = [*first[np.searchsorted(self._ply, range(depth + 1))].tolist(), self.count]

    def of_ply(self, ply: int) -> slice:
        """The slots of one ply, which lie together."""
        return slice(self._ply_starts[ply], self._ply_starts[ply + 1])

    def of(self, boards: Boards) -> Array:
        """The slot of each position. Mirror images share one."""
        lean = self._lean[boards.shape]
        flip = (lean > 0) | ((lean == 0) & (boards.flipped < boards.pattern))
        pattern = np.where(flip, boards.flipped, boards.pattern)
        slots: Array = self._first_slot[boards.shape] + _ranks(boards.ply)[pattern]
        return slots

    def has_room(self, boards: Boards, column: int) -> Array:
        """The indices of the positions in which this column is not full."""
        return np.flatnonzero(self.heights[:, column][boards.shape] < self.geometry.height)

    def play(self, boards: Boards, column: Array | int) -> Boards:
        """The positions after a disc is dropped in a column: one for all, or one for each."""
        ply, shape = boards.ply, boards.shape
        disc = 1 - ply % 2
        return Boards(
            ply + 1,
            self._next_shape[shape, column],
            _insert_bit(boards.pattern, self._ends[shape, column], disc),
            _insert_bit(boards.flipped, ply - self._starts[shape, column], disc),
        )

    def bitboards(self, boards: Boards) -> list[tuple[int, int]]:
        """Each position as the kernel takes it: the discs of the side to move, and all discs."""
        word = np.uint64 if self.geometry.bits <= 64 else object
        shifts = (np.arange(self.geometry.width) * self.geometry.stride).astype(word)
        movers = ~boards.pattern if boards.ply % 2 else boards.pattern
        filled = (1 << self.heights[boards.shape]) - 1
        mine = movers[:, None] >> self._starts[boards.shape] & filled
        mine, occupied = ((columns.astype(word) << shifts).sum(axis=1) for columns in (mine, filled))
        return list(zip(mine.tolist(), occupied.tolist(), strict=True))

    def just_won(self, ply: int) -> Array:
        """For each slot of a ply, whether the player who moved last has a winning line."""
        return self._holds_any(ply, 1 - ply % 2, [(line, None) for line in _lines(self.geometry)])

    def wins_at_once(self, ply: int) -> Array:
        """For each slot of a ply, whether the side to move has a winning move."""
        threats = [([c for c in line if c != gap], gap) for line in _lines(self.geometry) for gap in line]
        return self._holds_any(ply, ply % 2, list(threats))

    def _holds_any(self, ply: int, player: int, groups: list[tuple[list[Cell], Cell | None]]) -> Array:
        """Whether X (0) or O (1) holds all cells of some group, while its gap, if any, is playable."""
        shapes = np.flatnonzero(self._stored & (self._ply == ply))
        heights, starts = self.heights[shapes], self._starts[shapes]
        patterns = _patterns(ply, (ply + 1) // 2)
        others = patterns if player else ~patterns
        found = np.zeros((len(shapes), len(patterns)), bool)
        for cells, gap in groups:
            fits = np.all([heights[:, column] > row for column, row in cells], axis=0)
            if gap is not None:
                fits &= heights[:, gap[0]] == gap[1]
            if fits.any():
                bits = np.bitwise_or.reduce([1 << starts[fits, column] + row for column, row in cells])
                found[fits] |= others & bits[:, None] == 0
        return found.ravel()

    def _shape_of(self, heights: Array) -> Array:
        terms = self._terms[np.arange(self.geometry.width), heights.cumsum(axis=1)]
        shapes: Array = terms.sum(axis=1).astype(np.int32)
        return shapes


def _check_depth(geometry: Geometry, depth: int) -> None:
    """Refuse a book that is too large to build, before any memory is spent on it."""
    shapes = np.ones(1, object)  # by ply
    for _ in range(geometry.width):
        shapes = np.convolve(shapes, np.ones(geometry.height + 1, object))
    totals = np.cumsum([shapes[ply] * comb(ply, ply // 2) for ply in range(geometry.cells)], dtype=object)
    deepest = int((totals // 2 <= MAX_SLOTS).sum()) - 1
    if not 0 <= depth <= deepest:
        raise InputError(f"The depth of a {geometry} book must be 0 to {deepest}, not {depth}")


def _lines(geometry: Geometry) -> Iterator[list[Cell]]:
    """Every line of cells that wins."""
    width, length = geometry.width, geometry.connect
    for column in range(width):
        for row in range(geometry.height):
            for across, up in ((1, 0), (0, 1), (1, 1), (1, -1)):
                line = [(column + step * across, row + step * up) for step in range(length)]
                if (geometry.cylinder or line[-1][0] < width) and 0 <= line[-1][1] < geometry.height:
                    yield [(x % width, y) for x, y in line]


def _insert_bit(patterns: Array, place: Array, bit: int) -> Array:
    above = patterns >> place << place
    inserted: Array = patterns + above + (bit << place)
    return inserted


@cache
def _patterns(bits: int, ones: int) -> Array:
    """All numbers of so many bits with so many of them set, in rising order."""
    numbers = np.arange(1 << bits, dtype=np.int32)
    patterns: Array = numbers[np.bitwise_count(numbers) == ones]
    return patterns


@cache
def _ranks(ply: int) -> Array:
    """The rank of each pattern among those of its ply."""
    patterns = _patterns(ply, (ply + 1) // 2)
    ranks = np.zeros(1 << ply, np.int32)
    ranks[patterns] = np.arange(len(patterns))
    return ranks
