"""Whole batches of boards in NumPy. This is the only module here that imports it."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marlin.errors import InputError
from marlin.notation.layouts import UCI_OUTCOMES, Layout, bad_cell, geometry_for, layout_named, offsets
from marlin.notation.reading import Options
from marlin.notation.symbols import first_colour
from marlin.position import Position, bitboards


def to_grids(
    batch: object,
    layout: str,
    *,
    width: int | None = None,
    height: int | None = None,
    first: str | int | None = None,
) -> NDArray[np.int8]:
    """Boards in a layout as one array (n, height, width): top row first, 1 for X and 2 for O.

    The shape and the cells' values are checked, but not whether each board can arise.
    """
    form, options = layout_named(layout), Options(width, height, first=first_colour(first))
    boards = _as_array(batch, form)
    if boards.shape == (0,):
        return np.zeros((0, options.geometry.height, options.geometry.width), np.int8)
    one_board = form.shape(options.geometry)
    if boards.ndim < 2 or boards.shape == one_board:
        raise InputError(
            f"Expected a batch of boards, not shape {boards.shape}: put a single board in a list"
        )
    geometry = geometry_for(boards.shape[1:], form, options)
    flat = boards.reshape(len(boards), prod(boards.shape[1:]))
    planes = [flat.take(plane, axis=1) for plane in offsets(form, geometry)]
    empty, ones, twos = (
        np.logical_and.reduce([plane == value for plane, value in zip(planes, code, strict=True)])
        for code in form.codes
    )
    known = empty | ones | twos
    if not known.all():
        board, place = divmod(int(known.argmin()), geometry.cells)
        held = [plane[board, place].item() for plane in planes]
        raise InputError(f"{bad_cell(place, held, form, geometry)} (board at index {board})")
    grids: NDArray[np.int8] = ones.view(np.int8) + 2 * twos.view(np.int8)
    swapped = np.full(len(grids), options.first == 2)
    if form.colours == "relative" or (form.colours == "counted" and options.first is None):
        lead = ones.sum(axis=1) - twos.sum(axis=1)
        swapped = np.where(lead == 0, swapped, lead < 0)
    grids[swapped] = -grids[swapped] % 3
    return grids.reshape(len(grids), geometry.height, geometry.width)


def to_array(position: Position, layout: str) -> NDArray[Any]:
    """A position in a layout. PettingZoo's observer is the side to move, and a signed +1 is X."""
    form, geometry = layout_named(layout), bitboards(position)[0]
    owners = np.array(position.grid).ravel()
    if form.name == "pettingzoo" and position.player == 2:
        owners = -owners % 3
    codes = np.array(form.codes, dtype=None if form.name == "uci" else np.int8)
    array = np.empty(codes.shape[1] * geometry.cells, codes.dtype)
    array[np.array(offsets(form, geometry))] = codes[owners].T
    return array if form.flat else array.reshape(form.shape(geometry))


def _as_array(batch: object, layout: Layout) -> NDArray[Any]:
    """The batch as an array of numbers, or of lower-case text for the one layout that has letters."""
    try:
        boards = np.asarray(batch)
        if boards.dtype == object:
            boards = np.array(boards.tolist())
    except (TypeError, ValueError):
        raise InputError("The boards of a batch must all have the same shape") from None
    try:
        if layout.name != "uci":
            return boards if boards.dtype.kind in "biuf" else boards.astype(str).astype(np.float64)
        boards = np.strings.lower(np.strings.strip(boards.astype(str)))
    except ValueError:
        raise InputError(f"Boards in the {layout.name} layout must be arrays of its cell values") from None
    if boards.ndim == 2 and boards.size and np.isin(boards[:, -1], UCI_OUTCOMES).all():
        return boards[:, :-1]
    return boards
