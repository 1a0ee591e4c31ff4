"""The one path of every batch: the book answers where it reaches, and the kernel takes the rest together."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Any

from marlin.game.geometry import Geometry
from marlin.game.score import sign
from marlin.kernel.host.engine import Board, pack
from marlin.kernel.shared.records import NO_SCORE
from marlin.position import Position, batch_bitboards
from marlin.solver.known import scores_from

if TYPE_CHECKING:
    from marlin.book import Book
    from marlin.solver import Solver


def score_positions(solver: Solver, positions: list[Position], every_move: bool, weak: bool) -> list[Any]:
    """`Solver.solve_many`, or with `every_move` `Solver.analyze_many`."""
    if not positions:
        return []
    geometry, boards = batch_bitboards(positions)
    scores = score_words(solver, geometry, pack(boards), every_move=every_move, weak=weak)
    if not every_move:
        return scores.tolist()
    columns = iter([None if score == NO_SCORE else score for score in scores])
    return list(zip(*[columns] * geometry.width, strict=True))


def score_boards(solver: Solver, geometry: Geometry, boards: list[Board]) -> list[int]:
    """`Solver.solve_many` for bitboards that the caller knows to be unfinished games."""
    return score_words(solver, geometry, pack(boards), every_move=False).tolist()


def score_words(
    solver: Solver, geometry: Geometry, words: array[int], *, every_move: bool, weak: bool = False
) -> array[int]:
    """The score of each packed board, or those of its columns with `NO_SCORE` for a full one."""
    book = solver._equipment.book(geometry)
    known = _from_book(book, words, every_move) if book else {}
    unknown, start = array("Q"), 0
    for index in known:
        unknown += words[4 * start : 4 * index]
        start = index + 1
    unknown += words[4 * start :]
    found = run_routine(solver, geometry, "analyze_batch" if every_move else "solve_batch", unknown, weak)

    scores, taken, each = array("q"), 0, geometry.width if every_move else 1
    for earlier, (index, answer) in enumerate(known.items()):
        scores += found[taken : (taken := (index - earlier) * each)]
        scores.extend(NO_SCORE if score is None else sign(score) if weak else score for score in answer)
    return scores + found[taken:]


def run_routine(
    solver: Solver, geometry: Geometry, routine: str, words: Any, weak: bool = False
) -> array[int]:
    """One of the kernel's batch routines, on all of a solver's threads. No boards need no kernel."""
    if not len(words):
        return array("q")
    engine = solver._equipment.engine(geometry)
    with solver._watch(None, None) as watch:
        return engine.run_batch(routine, words, solver.threads, watch, weak=weak)


def _from_book(book: Book, words: array[int], every_move: bool) -> dict[int, tuple[int | None, ...]]:
    """What the book knows, by the board's index."""
    known, depth = {}, book.depth
    for index, (low, high) in enumerate(zip(words[2::4], words[3::4], strict=True)):
        if low.bit_count() <= depth:
            board = words[4 * index] | words[4 * index + 1] << 64, low | high << 64
            answer = scores_from(book, board) if every_move else (book.score(*board),)
            if answer and answer != (None,):
                known[index] = answer
    return known
