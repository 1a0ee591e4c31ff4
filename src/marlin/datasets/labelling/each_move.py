"""A file of games, as a row for each move."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from typing import Any

import numpy as np

from marlin.datafiles.labels import Labels, Regrouped, kept_names
from marlin.datafiles.rows import Batch, Source, in_runs
from marlin.datafiles.sorting import Boards, packed
from marlin.datafiles.values import as_list
from marlin.errors import InputError
from marlin.game.cells import column_names
from marlin.notation.detect import read_value
from marlin.notation.reading import Options
from marlin.position import Position

MOVE_FIELDS = ("game", "ply", "moves", "played", "played_score")


class EachMove:
    """A `Source` of the position before each move. A row that is no game stays one row, with its error."""

    def __init__(self, games: Source, columns: list[str], options: Options) -> None:
        self._games, self._options = games, options
        self.unit = games.unit
        self.columns = [*kept_names(columns, MOVE_FIELDS), *MOVE_FIELDS]
        self._labels: Callable[[], Iterator[Labels]] | None = None

    def with_scores(self, labels: Callable[[], Iterator[Labels]]) -> EachMove:
        """The same rows, with `played_score` filled in from their labels."""
        scored = copy(self)
        scored._labels = labels
        return scored

    def fraction_read(self) -> float:
        return self._games.fraction_read()

    def batches(self) -> Iterator[Batch]:
        labels = Regrouped(self._labels()) if self._labels else None
        for run in in_runs(self._rows(), lambda row: len(row[2])):
            numbers, positions, records = zip(*run, strict=True)
            if labels and (found := labels.take(len(run))):
                for record, scores, is_bad in zip(records, found.scores.tolist(), found.bad, strict=True):
                    record["played_score"] = None if is_bad else scores[record["played"] - 1]
            yield Batch(numbers, positions, list(records))

    def boards(self) -> Iterator[Boards]:
        """The rows, as the labelling job takes them."""
        for numbers, positions, _ in self.batches():
            boards = Boards.blank(numbers)
            for place, position in enumerate(positions):
                if isinstance(position, InputError):
                    boards.errors[place] = str(position)
                else:
                    boards.boards[place] = np.frombuffer(packed(position), np.int8)
            yield boards

    def _rows(self) -> Iterator[tuple[int, Position | InputError, dict[str, Any]]]:
        count = 0
        for batch in self._games.batches():
            for number, fields, value in zip(
                batch.numbers, batch.records(), as_list(batch.values), strict=True
            ):
                count += 1
                own = dict(zip(kept_names(fields, MOVE_FIELDS), fields.values(), strict=True))
                own |= dict.fromkeys(MOVE_FIELDS) | {"game": count}
                try:
                    game = self._game(value)
                except InputError as error:
                    yield number, error, own
                    continue
                position = Position("", *game.rules)
                for column in map(column_names(game.width).index, game.moves):
                    yield (
                        number,
                        position,
                        own | {"ply": position.ply, "moves": position.moves, "played": column + 1},
                    )
                    position = position.play(column)

    def _game(self, value: Any) -> Position:
        reading = read_value(value, self._options)
        if reading.recovered:
            raise InputError("A board has no order of moves: --each-move needs the game's moves")
        if not reading.position.ply:
            raise InputError("The game has no moves")
        return reading.position
