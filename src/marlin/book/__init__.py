"""Opening books: the exact score of every position up to some depth, looked up without the kernel.

A book holds no keys. A position's *shape* (its column heights) selects a run of slots, and its
*pattern* (which of the discs are X's) selects one slot of the run. Building is in `marlin.books`.
"""

from __future__ import annotations

import os
from functools import cache, lru_cache
from math import comb

from marlin.book.format import BLOCK_SIZE, SCORE_BIAS, UNKNOWN, WORD, BookFile
from marlin.errors import BookError
from marlin.game.geometry import Geometry

SHIPPED_PATH = os.path.join(os.path.dirname(__file__), "7x6.book")


class Book:
    """A book file, opened for lookup. Safe to share between threads.

    Damage raises `BookError`: on opening if it is to the header or the length, and otherwise
    on the first lookup that would have read it.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)
        self.file = BookFile(self.path)
        self.geometry = geometry = self.file.geometry
        self.depth = self.file.depth
        self._blocks: dict[int, bytes] = {}
        # For each column: its first bit, and its term of the shape's rank by the discs up to and in it.
        self._columns = [
            (column * geometry.stride, [comb(discs + column, column + 1) for discs in range(self.depth + 1)])
            for column in range(geometry.width)
        ]

    def require_size(self, geometry: Geometry) -> None:
        """Refuse to serve another board size, or other rules."""
        if geometry is not self.geometry:
            raise BookError(f"The book {self.path} is for {self.geometry} boards, not {geometry}")

    def score(self, mine: int, occupied: int) -> int | None:
        """The score for the side to move, or None if the position is too deep, finished or not yet solved."""
        ply = occupied.bit_count()
        if ply > self.depth:
            return None
        geometry = self.geometry
        x_discs = mine ^ occupied if ply & 1 else mine
        mirrored = geometry.mirror(occupied)
        if mirrored <= occupied:
            occupied, x_discs = min((occupied, x_discs), (mirrored, geometry.mirror(x_discs)))

        one_column = geometry.columns[0]
        shape = pattern = discs = 0
        for shift, terms in self._columns:
            pattern |= ((x_discs >> shift) & one_column) << discs
            discs += ((occupied >> shift) & one_column).bit_length()
            shape += terms[discs]

        number, offset = divmod(WORD.size * shape, BLOCK_SIZE)
        (first_slot,) = WORD.unpack_from(self._blocks.get(number) or self._load(number), offset)
        number, offset = divmod(self.file.slots_start + first_slot + _rank(pattern), BLOCK_SIZE)
        code = (self._blocks.get(number) or self._load(number))[offset]
        return code - SCORE_BIAS if code > UNKNOWN else None

    def _load(self, number: int) -> bytes:
        block = self._blocks[number] = self.file.block(number)
        return block

    def __reduce__(self) -> tuple[type[Book], tuple[str]]:
        return Book, (self.path,)


@cache
def shipped_book() -> Book | None:
    """The 7x6 book inside the package, or None if this copy of Marlin has none."""
    return Book(SHIPPED_PATH) if os.path.exists(SHIPPED_PATH) else None


@lru_cache(maxsize=1 << 14)
def _rank(pattern: int) -> int:
    """How many smaller numbers have as many bits set as this one."""
    rank = 0
    while pattern:
        top = pattern.bit_length() - 1
        rank += comb(top, pattern.bit_count())
        pattern ^= 1 << top
    return rank
