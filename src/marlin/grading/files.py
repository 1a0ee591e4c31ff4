"""The positions of a data file, with what it says of their split, their games and their scores."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marlin.datafiles.boards import by_rules
from marlin.datafiles.labels import FULL, Labels
from marlin.datafiles.positions import Entries
from marlin.datafiles.rows import Batch
from marlin.datafiles.values import as_list
from marlin.errors import InputError
from marlin.game.geometry import MAX_WIDTH
from marlin.grading.positions import Positions, opening
from marlin.notation.text import field_name, quote
from marlin.stats.intervals import numbered

_USUAL_SPLIT, _EVERY_SPLIT = "test", "all"


def positions_of(file: str, read: Iterable[Entries], split: str | None, relabel: bool) -> Positions:
    """The rows of one split of the `file` that was `read`. A bad row among them is refused."""
    runs = [(run, _Fields(run.batch)) for run in read]
    split, chosen = _chosen(file, [fields.column("split") for _, fields in runs], split)
    boards, scores, games = [], [], []
    for (run, fields), rows in zip(runs, chosen, strict=True):
        boards.append(run.boards.boards[rows])
        if len(bad := rows[boards[-1][:, 0] == 0]):
            raise InputError(f"{file}: {run.place(bad[0])}: {run.boards.errors[bad[0]]}")
        try:
            scores.append(Labels.blank(len(rows)).scores if relabel else _scores(fields, rows, boards[-1]))
        except _Misfit as misfit:
            row = int(rows[misfit.args[0]])
            raise InputError(
                f"{file}: {run.place(row)}: The scores are not those of a {run.position(row).rules} board. "
                "Give the size and the rules that they were made for, or --relabel to solve the rows again"
            ) from None
        games += _games(run, fields, rows)
    if not games:
        raise InputError("There are no positions to grade")
    owners, places = np.repeat(np.arange(len(runs)), list(map(len, chosen))), np.concatenate(chosen)
    return Positions(
        np.concatenate(boards),
        np.concatenate(scores),
        np.array(numbered(games), np.intp),
        lambda row: runs[owners[row]][0].position(int(places[row])),
        split,
    )


class _Misfit(Exception):
    """The scores of the row at this index cannot be its board's."""


class _Fields:
    """A batch's columns, by their names in any case."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        records = batch.fields if isinstance(batch.fields, list) else [batch.fields]
        self._names = {field_name(name): name for name in dict.fromkeys(n for r in records for n in r)}

    def __contains__(self, name: str) -> bool:
        return field_name(name) in self._names

    def column(self, name: str) -> Sequence[Any]:
        return self._batch.column(self._names.get(field_name(name), name))

    def take(self, name: str, rows: NDArray[np.intp]) -> Any:
        column = self.column(name)
        return column[rows] if isinstance(column, np.ndarray) else [column[row] for row in rows.tolist()]


def _chosen(
    file: str, columns: list[Sequence[Any]], split: str | None
) -> tuple[str | None, list[NDArray[np.intp]]]:
    """The split to grade, or None for every row, and its rows in each run."""
    values = [list(map(str, as_list(column))) for column in columns]
    written = {value for column in values for value in set(column)}
    names = {value: value.strip().lower() for value in written if value not in ("None", "")}
    wanted = _USUAL_SPLIT if split is None else split.lower()
    if spellings := {value for value, name in names.items() if name == wanted}:
        return wanted, [np.flatnonzero([value in spellings for value in column]) for column in values]
    if split is not None and wanted != _EVERY_SPLIT:
        found = f"it has {', '.join(map(quote, sorted(names)[:8]))}" if names else "it has no field split"
        raise InputError(f"{file} has no rows of the split {quote(split)}: {found}")
    return None, [np.arange(len(column)) for column in values]


def _games(run: Entries, fields: _Fields, rows: NDArray[np.intp]) -> list[Hashable]:
    """What tells each row's game: its field, or else its opening, or else nothing but its board."""
    games: list[Any] = list(as_list(fields.take("game", rows)))
    if unnamed := [at for at, game in enumerate(games) if type(game) is not int and not _is_name(game)]:
        read, written = run.moves, as_list(fields.column("moves"))
        for at, row in zip(unnamed, rows[unnamed].tolist(), strict=True):
            moves, board = read[row], run.boards.boards[row]
            # A row that was read by its board may have a move for each disc beside it.
            if moves is None and isinstance(text := written[row], str):
                moves = text if len(text) == np.count_nonzero(board[2:-2]) else None
            games[at] = board.tobytes() if moves is None else (opening(moves),)
    return games


def _is_name(game: object) -> bool:
    return bool(game) if isinstance(game, str) else isinstance(game, float) and not math.isnan(game)


def _scores(fields: _Fields, rows: NDArray[np.intp], boards: NDArray[np.int8]) -> NDArray[np.int8]:
    """The labels, as `marlin label` writes them. Other programs have their own meanings for ``scores``."""
    scores = Labels.blank(len(rows)).scores
    if not (len(rows) and "best_moves" in fields and ("scores" in fields or "score_1" in fields)):
        return scores
    try:
        given = _numbers(fields, rows)
    except (TypeError, ValueError):
        return scores
    is_number = ~np.isnan(given)
    for geometry, places in by_rules(boards):
        width, places = geometry.width, places[is_number[places].any(axis=1)]
        cells, own = boards[places, 2 : 2 + geometry.cells], given[places, :width]
        most = (geometry.cells + 1 - np.count_nonzero(cells, axis=1, keepdims=True)) // 2
        is_open = cells[:, :width] == 0
        fits = np.where(is_open, (abs(own) <= most) & (own == own.round()), np.isnan(own)).all(axis=1)
        # The labels of other rules always state them.
        fits &= ~is_number[places, width:].any(axis=1) & (
            not geometry.rules.is_variant or "connect" in fields
        )
        if not fits.all():
            raise _Misfit(places[fits.argmin()])
        scores[places, :width] = np.where(is_open, own, FULL)
    return scores


def _numbers(fields: _Fields, rows: NDArray[np.intp]) -> NDArray[np.float32]:
    """Shape (n, `MAX_WIDTH`), with NaN where there is no score."""
    numbers = np.full((len(rows), MAX_WIDTH), np.nan, np.float32)
    if "scores" not in fields:
        for column in range(MAX_WIDTH):
            if (name := f"score_{column + 1}") in fields:
                numbers[:, column] = [
                    None if cell == "" else cell for cell in as_list(fields.take(name, rows))
                ]
    elif isinstance(lists := fields.take("scores", rows), np.ndarray) and lists.ndim == 2:
        numbers[:, : lists.shape[1]] = lists
    else:
        gaps = [None] * MAX_WIDTH
        numbers[:] = [gaps if scores is None else [*scores, *gaps[len(scores) :]] for scores in lists]
    return numbers
