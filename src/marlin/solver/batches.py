"""Scores for a NumPy batch of boards. It is imported only when needed, and NumPy with it."""

from __future__ import annotations

import warnings
from array import array
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marlin.errors import InputError, SearchStopped
from marlin.game.geometry import Geometry
from marlin.game.moves import Game
from marlin.kernel.shared.records import NO_SCORE
from marlin.notation.arrays import Grids, Mask, Stack, stack_batch
from marlin.notation.boards import Convention
from marlin.notation.options import Options
from marlin.notation.recover import recover
from marlin.notation.survey import Parsed, Survey, attempt
from marlin.position import Position
from marlin.solver.many import run_routine, score_words
from marlin.system.public import publish

if TYPE_CHECKING:
    from marlin.solver import Solver

__all__ = ["NO_SCORE", "Labels", "are_playable", "label_boards", "scores_of"]

_CHUNK = 1 << 13
_FEW = 2  # boards: for no more, starting a batch's threads takes longer than most searches


class Labels(NamedTuple):
    """Masked int8 arrays, a row for each board. The whole row is masked for a finished or unproven game."""

    score: np.ma.MaskedArray[Any, Any]
    """Shape (n,): the score for the side to move."""
    scores: np.ma.MaskedArray[Any, Any]
    """Shape (n, width): the score of each move. Full columns are masked."""


publish("marlin", Labels)


def label_boards(
    solver: Solver, boards: object, options: Options, weak: bool, time_limit: float | None
) -> Labels:
    """`Solver.label`. Every board is checked before any is searched."""
    stack = stack_batch(boards, options)
    geometry, count = stack.like.geometry, len(stack.data)
    scores = np.full((count, geometry.width), NO_SCORE, np.int8)
    if count <= _FEW and all(few := [attempt(stack.row(index), Convention()) for index in range(count)]):
        return _one_by_one(solver, enumerate(filter(None, few)), scores, weak, time_limit)
    try:
        grids, unfinished = _checked(solver, stack, Convention())
    except InputError:
        notes: list[str] = []
        convention = Survey(options, [stack.like]).settle(partial(_suspects, solver, stack), notes.append)
        grids, unfinished = _checked(solver, stack, convention)
        for note in notes:
            warnings.warn(note, stacklevel=3)
    alone = unfinished & (time_limit is not None)
    scores[unfinished & ~alone] = scores_of(solver, grids[unfinished & ~alone], geometry, weak)
    games = ((at, recover(grids[at].tobytes(), geometry)) for at in np.flatnonzero(alone).tolist())
    return _one_by_one(solver, games, scores, weak, time_limit)


def _one_by_one(
    solver: Solver,
    games: Iterable[tuple[int, Game]],
    scores: NDArray[np.int8],
    weak: bool,
    time_limit: float | None,
) -> Labels:
    """Fill in each position's row of `scores`, if it is unfinished and can be proven in time."""
    late, stops = 0, solver._stops
    for index, game in games:
        position = Position(game.moves, *game.rules)
        try:
            if not position.is_over:
                found = solver.analyze(position, weak=weak, time_limit=time_limit).scores
                scores[index] = [NO_SCORE if score is None else score for score in found]
        except SearchStopped:
            late += 1
        if solver._stops != stops:
            raise SearchStopped(-position.width * position.height // 2, position.width * position.height // 2)
    if late:
        message = f"{late:,} of {len(scores):,} boards were not proven in {time_limit:g} s, and are masked"
        warnings.warn(message, RuntimeWarning, stacklevel=4)
    return Labels(_masked(scores.max(axis=1)), _masked(scores))


def are_playable(solver: Solver, grids: Grids, geometry: Geometry) -> Mask:
    """Which grids are unfinished games. A few that are slow to prove are missed."""

    def check(some: Grids) -> Mask:
        return np.array(run_routine(solver, geometry, "check_batch", _pack(some, geometry)), bool)

    playable = check(grids)
    playable[~playable] = check(grids[~playable, :, ::-1])  # most are quick to prove from the other side
    return playable


def scores_of(solver: Solver, grids: Grids, geometry: Geometry, weak: bool = False) -> NDArray[np.int8]:
    """The score of each move, or `NO_SCORE` for a full column, in grids known to be unfinished games."""
    words = array("Q", _pack(grids, geometry).tobytes())
    scores = score_words(solver, geometry, words, every_move=True, weak=weak)
    return np.frombuffer(scores, np.int64).astype(np.int8).reshape(-1, geometry.width)


def _checked(solver: Solver, stack: Stack, convention: Convention) -> tuple[Grids, Mask]:
    """The grids under one reading, and which are unfinished. An impossible one is refused."""
    grids = stack.under(convention)
    unfinished = are_playable(solver, grids, stack.like.geometry)
    for index in np.flatnonzero(~unfinished).tolist():
        try:
            game = stack.row(index).game(convention)
            unfinished[index] = not Position(game.moves, *game.rules).is_over
        except InputError as error:
            raise InputError(f"{error} (board at index {index})") from None
    return grids, unfinished


def _suspects(
    solver: Solver, stack: Stack, one: Convention, other: Convention | None
) -> Iterator[tuple[str, Parsed]]:
    for index in stack.suspects(one, other, partial(are_playable, solver)):
        yield f"the board at index {index}", stack.row(index)


def _masked(scores: NDArray[np.int8]) -> np.ma.MaskedArray[Any, Any]:
    return np.ma.MaskedArray(scores, scores == NO_SCORE, fill_value=NO_SCORE)


def _pack(grids: Grids, geometry: Geometry) -> NDArray[np.uint64]:
    """Grids as the kernel reads boards: the discs of the side to move, then all discs, in two words each."""
    count = (geometry.bits + 63) // 64
    columns, rows = np.divmod(np.arange(64 * count), geometry.stride)
    on_board = (rows < geometry.height) & (columns < geometry.width)
    cell_of_bit = np.where(on_board, (geometry.height - 1 - rows) * geometry.width + columns, 0)
    words = np.zeros((len(grids), 2, 2), np.uint64)
    for start in range(0, len(grids), _CHUNK):
        cells = grids[start : start + _CHUNK].reshape(-1, geometry.cells).take(cell_of_bit, axis=1) * on_board
        ones, twos = (
            np.packbits(cells == colour, bitorder="little").view("<u8").reshape(-1, count)
            for colour in (1, 2)
        )
        odd = np.bitwise_count(ones | twos).sum(axis=1, keepdims=True) % 2
        words[start : start + _CHUNK, 0, :count] = np.where(odd, twos, ones)
        words[start : start + _CHUNK, 1, :count] = ones | twos
    return words.reshape(-1, 4)
