"""Many rows at once, in NumPy: a faster way to apply a convention, with no rule of its own.

Only a row that is proven to be an unfinished game is dealt with here. Every other is left to `Board` and
`Moves`, so each error has one wording and one author.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marlin.errors import InputError
from marlin.game.geometry import Geometry, geometry_of
from marlin.game.moves import Game
from marlin.notation import detect
from marlin.notation.boards import Board, Convention
from marlin.notation.layouts import (
    UCI_OUTCOMES,
    Layout,
    board_of,
    geometry_for,
    layout_named,
    layout_of,
    offsets,
)
from marlin.notation.moves import Moves
from marlin.notation.options import Options
from marlin.notation.spreadsheet import KEPT_DIGITS
from marlin.notation.survey import Parsed
from marlin.notation.symbols import symbol_of

Grids = NDArray[np.int8]
"""Shape (n, height, width): top row first, 0 for an empty cell, 1 and 2 for the colours."""
Mask = NDArray[np.bool_]
Places = NDArray[np.intp]
Prover = Callable[[Grids, Geometry], Mask]
"""Which grids, with colour 1 first, are unfinished games. It may miss some."""

FEWEST_ROWS = 16
"""Fewer rows of a kind are read one by one."""

_SEPARATED = re.compile(r"[0-9](?:(?:, ?| )[0-9])+|\[[0-9](?:, ?[0-9])+\]")
_WITHOUT_SEPARATORS = str.maketrans("", "", "[], ")
_AS_DIGITS = b"0123456789".ljust(256, b"?")


class Stack(NamedTuple):
    """Rows that differ only in their cells, or in their digits."""

    like: Parsed
    places: Places
    data: NDArray[np.int8]
    """For each row its `Board.cells`, or the characters of its `Moves.tokens` and then zeros."""

    def row(self, index: int) -> Parsed:
        """One of the rows."""
        data = self.data[index].tobytes()
        if isinstance(self.like, Board):
            return self.like._replace(cells=data)
        return self.like._replace(tokens=data.rstrip(b"\0").decode())

    def moves(self, convention: Convention) -> list[str]:
        """The rows as move strings, if they are games. Boards have none."""
        if isinstance(self.like, Board):
            return []
        digits = self.data + (self.data > 0) * np.int8(1 - self.like.lowest(convention))
        return list(digits.view(f"S{digits.shape[1]}").ravel().astype(str).tolist())

    def under(self, convention: Convention) -> Grids:
        """The grids under a convention, with 1 for player 1. One that it rules out is no game."""
        like, geometry = self.like, self.like.geometry
        if isinstance(like, Moves):
            cells = _dropped(self.data, ord("0") + like.lowest(convention), geometry)
        else:
            cells = self.data.take(like.places(convention) or np.arange(geometry.cells), axis=1)
        leads = np.sign(np.einsum("nc->n", (cells & 1) - (cells >> 1)))
        for lead in (-1, 0, 1):
            try:
                if like.first_colour(lead, convention) == 2:
                    cells[leads == lead] = _swapped(cells[leads == lead])
            except InputError:
                cells[leads == lead] = 1
        return cells.reshape(-1, geometry.height, geometry.width)

    def suspects(self, one: Convention, other: Convention | None, prover: Prover) -> list[int]:
        """The rows that are to be looked at singly, as `Suspects` gives them."""
        grids = self.under(one)
        sure = (grids == self.under(other)).all(axis=(1, 2)) if other else prover(grids, self.like.geometry)
        return list(np.flatnonzero(~sure).tolist())


def stack_values(values: Any, places: Sequence[int], options: Options) -> Stack | None:
    """Those values that are arrays in one layout, or else strings of digits, without parsing each."""
    if len(values) < FEWEST_ROWS:
        return None
    with suppress(ValueError, TypeError, OverflowError):
        if isinstance(values[0], list | tuple | np.ndarray):
            boards = np.asarray(values)
            flat = boards.reshape(len(boards), -1)
            layout = layout_of(boards.shape[1:], map(symbol_of, np.unique(flat[:64]).tolist()), options)
            like, cells, known = _decoded(boards, layout, options)
            # One row, parsed as any other is, shows that this is the layout.
            shown = int(np.count_nonzero(cells[:64] * known[:64, None], axis=1).argmax())
            like = like._replace(cells=cells[shown].tobytes())
            if detect.parse(boards[shown].tolist(), options) == like:
                return Stack(like, np.asarray(places)[known], cells[known])
    return None if options.arrays_only else _stack_digits(values, places, options)


def stack_rows(rows: Mapping[int, Parsed | InputError]) -> list[Stack]:
    """Those parsed boards that have enough of their like."""
    alike: dict[Board, dict[int, bytes]] = defaultdict(dict)
    for place, row in rows.items():
        if isinstance(row, Board):
            alike[row._replace(cells=b"")][place] = row.cells
    return [
        Stack(
            like._replace(cells=max(boards.values())), np.array(list(boards)), cells.reshape(len(boards), -1)
        )
        for like, boards in alike.items()
        if len(boards) >= FEWEST_ROWS
        for cells in [np.frombuffer(b"".join(boards.values()), np.int8)]
    ]


def stack_batch(batch: object, options: Options) -> Stack:
    """Boards in the layout that the options state. Their shape and values are checked, and nothing more."""
    if not (options.arrays_only or options.symbols):
        layout_named(None)
    try:
        boards = np.asarray(batch)
        boards = np.array(boards.tolist()) if boards.dtype == object else boards
    except (TypeError, ValueError):
        raise InputError("The boards of a batch must all have the same shape") from None
    one_board = layout_of(boards.shape if options.planes else (), (), options).shape(options.geometry)
    boards = boards.reshape(0, *one_board) if boards.shape == (0,) else boards
    if boards.ndim < 2 or boards.shape == one_board:
        raise InputError(
            f"Expected a batch of boards, not shape {boards.shape}: put a single board in a list"
        )
    like, cells, known = _decoded(boards, layout_of(boards.shape[1:], (), options), options)
    for index in np.flatnonzero(~known).tolist():
        try:
            row = detect.parse(boards[index].tolist(), options)
        except InputError as error:
            raise InputError(f"{error} (board at index {index})") from None
        assert isinstance(row, Board)
        cells[index] = list(row.cells)
    return Stack(like, np.arange(len(cells)), cells)


def encode(grids: Grids, layout: Layout, geometry: Geometry) -> NDArray[Any]:
    """Boards in a layout. An observer is the side to move, and a signed +1 is X."""
    owners = grids.reshape(len(grids), geometry.cells)
    if "mover" in layout.planes:
        owners = np.where(np.count_nonzero(owners, axis=1, keepdims=True) % 2, _swapped(owners), owners)
    codes = np.strings.lower(layout.codes).astype(str if layout.name == "uci" else np.int8)
    planes = np.concatenate([plane.take(owners) for plane in codes.T], axis=1)
    flat = planes.take(np.argsort(np.ravel(offsets(layout, geometry))), axis=1)
    return flat if layout.flat else flat.reshape(len(grids), *layout.shape(geometry))


def to_array(game: Game, layout: str) -> NDArray[Any]:
    """One game's board in a named layout."""
    grids = np.frombuffer(game.cells, np.int8)[None]
    return np.array(encode(grids, layout_named(layout), geometry_of(*game.rules))[0])


def _swapped(cells: Grids) -> Grids:
    return (cells >> 1) | ((cells & 1) << 1)


def _decoded(boards: NDArray[Any], layout: Layout, options: Options) -> tuple[Board, Grids, Mask]:
    """An empty board of the kind, the cells of each, and whether they all hold codes of the layout."""
    is_text = boards.dtype.kind not in "biuf"
    if is_text:
        boards = np.strings.upper(boards.astype(str))
        if boards.ndim == 2 and boards.size and np.isin(boards[:, -1], UCI_OUTCOMES).all():
            boards = boards[:, :-1]
    shape = boards.shape[1:]
    geometry, flat = geometry_for(shape, layout, options), boards.reshape(len(boards), prod(shape))
    planes = [flat.take(plane, axis=1) for plane in offsets(layout, geometry)]

    def holds(plane: NDArray[Any], symbol: str) -> Any:
        if is_text:
            return plane == symbol
        return plane == int(symbol) if re.fullmatch("-?[0-9]{1,9}", symbol) else np.zeros(plane.shape, bool)

    empty, ones, twos = (np.logical_and.reduce(list(map(holds, planes, code))) for code in layout.codes)
    like = board_of(bytes(geometry.cells), shape, layout, geometry, options)
    return like, ones.view(np.int8) + 2 * twos.view(np.int8), (empty | ones | twos).all(axis=1)


def _stack_digits(values: Any, places: Sequence[int], options: Options) -> Stack | None:
    geometry, values = options.geometry, values.tolist() if isinstance(values, np.ndarray) else values
    all_digits = set(map(type, values)) == {str} and (text := "".join(values)).isascii() and text.isdigit()
    digits = np.array(values if all_digits else list(map(_digits, values)), f"S{geometry.cells}")
    codes, lengths = digits.view(np.int8).reshape(len(digits), -1), np.strings.str_len(digits)
    rounded = (lengths > KEPT_DIGITS) & (codes[:, KEPT_DIGITS:].max(axis=1, initial=0) == ord("0"))
    plain = (lengths > 0) & (lengths < geometry.cells) & ~rounded
    if geometry.width > 9 or not plain.any():
        return None
    return Stack(Moves.of("1", options), np.asarray(places)[plain], codes[plain])


def _digits(value: Any) -> str:
    """The moves in a value as a string of digits; empty if it is anything else."""
    if type(value) is str:
        if value.isascii() and value.isdigit():
            return value
        separated = len(value) < 400 and _SEPARATED.fullmatch(value)
        return value.translate(_WITHOUT_SEPARATORS) if separated else ""
    if type(value) is list and set(map(type, value)) == {int} and 0 <= min(value) <= max(value) <= 9:
        return bytes(value).translate(_AS_DIGITS).decode()
    return ""


def _dropped(digits: NDArray[np.int8], leftmost: int, geometry: Geometry) -> Grids:
    """The cells after each row's moves. All are 1 if a move names no column, or a full one.

    A grid with no line in it had none on the way, so a `Prover` needs no more than this.
    """
    plies, height = np.ascontiguousarray(digits.T), geometry.height
    names = np.arange(leftmost, leftmost + geometry.width, dtype=np.int8)[:, None]
    # For each column of each row: how many discs it has, and a bit for each of the second player's.
    heights = np.zeros((geometry.width, len(digits)), np.uint8)
    seconds = np.zeros(heights.shape, np.min_scalar_type(2**height - 1))
    for ply, played in enumerate(plies):
        chosen = (played == names).view(np.uint8)
        if ply % 2:
            seconds |= np.left_shift(chosen, heights, dtype=seconds.dtype)
        heights += chosen
    rows = np.arange(height, dtype=np.uint8)[::-1, None, None]
    cells = (heights > rows) + (seconds >> rows & 1).astype(np.int8)
    grids: Grids = np.ascontiguousarray(cells.reshape(geometry.cells, -1).T)
    grids[(heights > height).any(axis=0) | (heights.sum(axis=0) != (plies > 0).sum(axis=0))] = 1
    return grids
