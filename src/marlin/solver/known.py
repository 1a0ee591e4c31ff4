"""What the rules and the book say of a position, without a search."""

from __future__ import annotations

from typing import TYPE_CHECKING

from marlin.game.score import Bounds, win_score

if TYPE_CHECKING:
    from marlin.book import Book
    from marlin.game.geometry import Geometry
    from marlin.kernel.host.engine import Board


def known_bounds(geometry: Geometry, board: Board, book: Book | None) -> Bounds:
    """What the rules and the book say of an unfinished position, without a search."""
    mine, occupied = board
    theirs, ply, cells = mine ^ occupied, occupied.bit_count(), geometry.cells
    if book and (score := book.score(mine, occupied)) is not None:
        return Bounds(score, score)
    playable = geometry.playable(occupied)
    if geometry.threats(mine, occupied) & playable:
        return Bounds(win_score(cells, ply), win_score(cells, ply))
    if not geometry.safe_moves(mine, occupied):
        return Bounds(-win_score(cells, ply + 1), -win_score(cells, ply + 1))
    lower = -max(win_score(cells, ply + 3), 0)
    if book and ply == book.depth + 1:
        # Wherever the opponent could have come from, moving here scored no more than the best move did.
        tops = theirs & ~(occupied >> 1)
        for top in filter(None, (tops & column for column in geometry.columns)):
            if (score := book.score(theirs ^ top, occupied ^ top)) is not None:
                lower = max(lower, -score)
    return Bounds(lower, win_score(cells, ply + 2))


def known_moves(geometry: Geometry, board: Board, book: Book | None) -> dict[int, Bounds]:
    """The `known_bounds` of each legal move, for the player who makes it.

    The moves come as a player would think of them: those that block a threat, then from the centre out.
    """
    mine, occupied = board
    ply, playable = occupied.bit_count(), geometry.playable(occupied)
    wins, win = geometry.threats(mine, occupied) & playable, win_score(geometry.cells, ply)
    moves = {}
    blocks = geometry.threats(mine ^ occupied, occupied) & playable
    for column in sorted(geometry.centre_first, key=lambda column: not blocks & geometry.columns[column]):
        if wins & geometry.columns[column]:
            moves[column] = Bounds(win, win)
        elif playable & geometry.columns[column]:
            last = ply + 1 == geometry.cells
            moves[column] = (
                Bounds(0, 0) if last else -known_bounds(geometry, child_of(geometry, board, column), book)
            )
    return moves


def scores_from(book: Book, board: Board) -> tuple[int | None, ...] | None:
    """The score of each column of an unfinished position, if the book has them all."""
    if board[1].bit_count() >= book.depth:
        return None
    moves = known_moves(book.geometry, board, book)
    if not all(bounds.exact for bounds in moves.values()):
        return None
    return tuple(moves[column].lower if column in moves else None for column in range(book.geometry.width))


def child_of(geometry: Geometry, board: Board, column: int) -> Board:
    """The board after a move in a column that is not full."""
    mine, occupied = board
    return mine ^ occupied, occupied | (geometry.playable(occupied) & geometry.columns[column])
