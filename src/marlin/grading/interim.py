"""A file's rows in runs."""

from typing import Any, NamedTuple

import numpy as np

from marlin.datafiles.rows import Batch
from marlin.datafiles.sorting import Boards, packed
from marlin.errors import InputError
from marlin.position import require_unfinished


class Run(NamedTuple):
    batch: Batch
    boards: Boards
    place: Any
    position: Any
    moves: list[str | None]


def runs_of(entries: Any) -> list[Run]:
    entries = list(entries)
    boards = Boards.blank(range(len(entries)))
    moves: list[str | None] = [None] * len(entries)
    for at, (_, _, reading) in enumerate(entries):
        try:
            if isinstance(reading, InputError):
                raise reading
            require_unfinished(reading.position)
            boards.boards[at] = np.frombuffer(packed(reading.position), np.int8)
            moves[at] = None if reading.recovered else reading.position.moves
        except InputError as error:
            boards.errors[at] = str(error)
    batch = Batch(range(len(entries)), moves, [entry.fields for entry in entries])
    return [Run(batch, boards, lambda i: entries[i].place, lambda i: entries[i].reading.position, moves)]


def encode(grids: Any, layout: Any, geometry: Any) -> Any:
    from marlin.notation.layouts import offsets

    owners = grids.reshape(len(grids), geometry.cells)
    if "mover" in layout.planes:
        odd = np.count_nonzero(owners, axis=1, keepdims=True) % 2
        owners = owners ^ (owners > 0) * (3 * odd).astype(np.int8)
    codes = np.array(layout.codes, None if layout.name == "uci" else np.int8)
    planes = np.concatenate([plane.take(owners) for plane in codes.T], axis=1)
    flat = planes.take(np.argsort(np.ravel(offsets(layout, geometry))), axis=1)
    return flat if layout.flat else flat.reshape(len(grids), *layout.shape(geometry))
