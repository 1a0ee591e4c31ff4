"""Read a whole book: count its entries, list them, and check that they are right."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from marlin.book import Book
from marlin.book.format import NO_POSITION, SCORE_BIAS, UNKNOWN
from marlin.books.openings import Openings
from marlin.books.slots import Array, Slots
from marlin.errors import BookError
from marlin.game.score import win_score
from marlin.position import Position, bitboards
from marlin.solver import Solver

_EXPORT_RUN = 1 << 16


class PlyCount(NamedTuple):
    """The positions of one ply, mirror images merged, by outcome for the side to move."""

    wins: int
    draws: int
    losses: int
    unknown: int


def count_entries(book: Book) -> list[PlyCount]:
    """What a book holds, by ply. Every block's checksum is checked."""
    slots = Slots(book.geometry, book.depth)
    codes = _codes_of(book, slots)
    tallies = (np.bincount(codes[slots.of_ply(ply)], minlength=256).tolist() for ply in range(book.depth + 1))
    return [
        PlyCount(sum(n[SCORE_BIAS + 1 :]), n[SCORE_BIAS], sum(n[UNKNOWN + 1 : SCORE_BIAS]), n[UNKNOWN])
        for n in tallies
    ]


def entries(book: Book, depth: int | None = None) -> Iterator[list[tuple[str, int]]]:
    """Runs of the moves and score of every known position up to a depth, one of each mirror pair."""
    codes = _codes_of(book, Slots(book.geometry, book.depth))
    openings = Openings(book.geometry, book.depth if depth is None else min(depth, book.depth))
    for ply, layer in enumerate(openings.layers):
        known = np.flatnonzero(codes[layer.slot] > UNKNOWN)
        for start in range(0, len(known), _EXPORT_RUN):
            run = known[start : start + _EXPORT_RUN]
            scores = codes[layer.slot[run]].astype(int) - SCORE_BIAS
            yield list(zip(openings.moves(ply, run), scores.tolist(), strict=True))


class Audit:
    """The checks of one book. Each raises `BookError` at the first fault, naming the position."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._codes = _codes_of(book, Slots(book.geometry, book.depth))
        self._openings = Openings(book.geometry, book.depth)

    def check_entries(self) -> None:
        """Just the legal positions have entries, and each score agrees with the rules and its children."""
        openings, codes = self._openings, self._codes
        for ply, layer in reversed(list(enumerate(openings.layers))):
            stored = codes[layer.slot]
            known = stored > UNKNOWN
            at_once = win_score(openings.geometry.cells, ply) + SCORE_BIAS
            latest_loss = SCORE_BIAS - win_score(openings.geometry.cells, ply + 1)
            self._refuse(ply, stored == NO_POSITION, "has no entry")
            impossible = (stored > at_once) | (stored < latest_loss)
            impossible |= (stored == at_once) != layer.wins_at_once
            self._refuse(ply, known & impossible, "has a score that the rules do not allow")
            if ply < openings.depth:
                best, exact = openings.best_of_children(codes, ply)
                differs = np.where(exact, stored != best, stored < best)
                self._refuse(ply, known & differs, "has a score that disagrees with its children's")
        if np.count_nonzero(codes) != sum(len(layer.slot) for layer in openings.layers):
            raise self._book.file.damaged("it has an entry for a position that cannot arise")

    def sample(self, count: int, seed: int) -> list[Position]:
        """Random known positions of the deepest ply. Every other score follows from that ply's."""
        openings, rng = self._openings, random.Random(seed)
        leaves = openings.layers[-1]
        searched = np.flatnonzero((self._codes[leaves.slot] > UNKNOWN) & ~leaves.wins_at_once)
        chosen = searched[rng.sample(range(len(searched)), min(count, len(searched)))]
        rules = openings.geometry.rules
        positions = [Position(moves, *rules) for moves in openings.moves(openings.depth, chosen)]
        return [position.mirror() if rng.random() < 0.5 else position for position in positions]

    def check_afresh(self, positions: list[Position], solver: Solver) -> None:
        """Looking these positions up gives the scores that `solver`, which must have no book, proves."""
        for position, score in zip(positions, solver.solve_many(positions), strict=True):
            stored = self._book.score(*bitboards(position)[1:])
            if stored != score:
                raise self._wrong(position.moves, f"has the score {stored}, but a search proves {score}")

    def _refuse(self, ply: int, faulty: Array, fault: str) -> None:
        if faulty.any():
            raise self._wrong(self._openings.moves(ply, np.flatnonzero(faulty)[:1])[0], fault)

    def _wrong(self, moves: str, fault: str) -> BookError:
        position = f"position {moves}" if moves else "the empty board"
        return BookError(f"The book {self._book.path} is wrong: {position} {fault}")


def _codes_of(book: Book, slots: Slots) -> Array:
    directory, codes = book.file.contents()
    if directory != slots.directory or len(codes) != slots.count:
        raise book.file.damaged("its directory does not fit its size and depth")
    return np.frombuffer(codes, np.uint8)
