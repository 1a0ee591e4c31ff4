"""A file of games, as a row for each move."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from typing import Any

from marlin.datafiles.boards import Boards
from marlin.datafiles.labels import Labels, Regrouped, kept_names
from marlin.datafiles.positions import PositionFile
from marlin.datafiles.rows import Batch, in_runs
from marlin.errors import InputError
from marlin.game.cells import column_names
from marlin.game.moves import Game

MOVE_FIELDS = ("game", "ply", "moves", "played", "played_score")


class EachMove:
    """A `Source` of the position before each move. A row that is no game stays one row, with its error."""

    def __init__(self, games: PositionFile, columns: list[str]) -> None:
        self._games = games
        self.unit = games.source.unit
        self.columns = [*kept_names(columns, MOVE_FIELDS), *MOVE_FIELDS]
        self._labels: Callable[[], Iterator[Labels]] | None = None

    def with_scores(self, labels: Callable[[], Iterator[Labels]]) -> EachMove:
        """The same rows, with `played_score` filled in from their labels."""
        scored = copy(self)
        scored._labels = labels
        return scored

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
        for numbers, positions, *_ in self.batches():
            boards = Boards.blank(numbers)
            for place, position in enumerate(positions):
                boards.put_one(place, position)
            yield boards

    def _rows(self) -> Iterator[tuple[int, Game | InputError, dict[str, Any]]]:
        for count, (_, number, fields, found) in enumerate(self._games.entries(), 1):
            own = dict(zip(kept_names(fields, MOVE_FIELDS), fields.values(), strict=True))
            own |= dict.fromkeys(MOVE_FIELDS) | {"game": count}
            try:
                moves, rules, *_ = _game(found)
            except InputError as error:
                yield number, error, own
                continue
            for ply, column in enumerate(map(column_names(rules.width).index, moves)):
                move = {"ply": ply, "moves": moves[:ply], "played": column + 1}
                yield number, Game(moves[:ply], rules), own | move


def _game(found: Game | InputError) -> Game:
    if isinstance(found, InputError):
        raise found
    if found.recovered:
        raise InputError("A board has no order of moves: --each-move needs the game's moves")
    if not found.whole.moves:
        raise InputError("The game has no moves")
    return found.whole
