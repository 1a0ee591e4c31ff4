"""The positions of a data file: the one path from its rows, for every command."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from marlin.datafiles.content import Spool
from marlin.datafiles.rows import Batch, Notify
from marlin.datafiles.runs import Run, told_apart
from marlin.datafiles.sources import Input
from marlin.datafiles.values import as_json, as_list
from marlin.errors import InputError
from marlin.game.moves import Game
from marlin.notation.advice import SAMPLE_ROWS, advice
from marlin.notation.boards import Convention
from marlin.notation.detect import ACCEPTED
from marlin.notation.moves import Moves
from marlin.notation.options import Options
from marlin.notation.survey import Parsed, Survey, attempt
from marlin.position import Position

if TYPE_CHECKING:
    from marlin.datafiles.boards import Boards
    from marlin.game.geometry import Geometry
    from marlin.notation.arrays import Prover
    from marlin.solver import Solver

GIVE_UP_ROWS = 2000
"""A file that starts with so many unreadable rows is refused."""
_RUNS_REMEMBERED = 2000


class PositionFile:
    """A file whose rows are all parsed, and whose one convention is settled. Making one may refuse it.

    With a `prover`, rows that are alike are read together in NumPy. `on_batch` sees each batch once.
    """

    def __init__(
        self,
        stored: Input,
        options: Options,
        notify: Notify,
        prover: Prover | None = None,
        on_batch: Callable[[Batch, int, float], None] = lambda batch, rows, fraction: None,
    ) -> None:
        self._options, self._prover = options._replace(field=None), prover and _remembering(prover)
        self._spool = Spool(stored.scratch)
        self._survey = Survey(options)
        self._sample: dict[str, tuple[Any, Options]] = {}
        self._fault, self._unparsed, self._any_readable = "", 0, False
        self.count = 0
        notes: dict[str, None] = {}  # held back until the file is known to be readable
        with stored.naming():
            self.source = stored.source(options, lambda note: notes.setdefault(note))
            for batch in self.source.batches():
                if stored.text and stored.text.damaged:
                    batch = _without_damage(batch, stored.text.encoding)
                self._add(batch, Run.of(batch, self._options, prover is not None))
                on_batch(batch, self.count, stored.fraction_read())
            if self.count and not self._any_readable:
                self._refuse(self.count, whatever_the_advice=True)
            self.convention = self._survey.settle(self._suspects, lambda note: notes.setdefault(note))
            unread, fault = self._survey.faults[self.convention]
            if 2 * (unread := unread + self._unparsed) > self.count:
                self._fault = self._fault or fault
                self._refuse(unread, whatever_the_advice=unread == self.count or any(self.convention[:3]))
        for note in notes:
            notify(note)

    def runs(self) -> Iterator[Run]:
        """The parsed rows, in the batches of the `source`."""
        return map(pickle.loads, self._spool.records())

    def boards(self, run: Run) -> Boards:
        """The boards of one of the `runs`. This needs the prover."""
        assert self._prover
        return run.boards(self.convention, self._prover)

    def entries(self) -> Iterator[Entry]:
        """The rows one by one."""
        for batch, run in zip(self.source.batches(), self.runs(), strict=True):
            for place, (number, fields) in enumerate(zip(batch.numbers, batch.records(), strict=True)):
                yield Entry(self.source.unit, number, fields, run.game(place, self.convention))

    def _add(self, batch: Batch, run: Run) -> None:
        self._spool.append(pickle.dumps(run))
        for row in (*(stack.like for stack in run.stacks), *run.rest.values()):
            if isinstance(row, InputError):
                self._unparsed += 1
            else:
                self._survey.meet(row)
        wanted = SAMPLE_ROWS - self.count
        for told, places in told_apart(batch, self._options).items() if wanted > 0 else ():
            for at in (at for at in places[:wanted] if at < wanted and isinstance(told, Options)):
                value: Any = as_list(batch.values[at : at + 1])[0], told
                self._sample[f"{self.source.unit} {batch.numbers[at]}"] = value
        for place, number in enumerate(batch.numbers) if not self._any_readable else ():
            row = run.row(place)
            if not isinstance(row, InputError) and any(attempt(row, c) for c in self._survey.conventions()):
                self._any_readable = True
                break
            self._fault = self._fault or f"{self.source.unit} {number}: {run.game(place, Convention())}"
            if self.count + place + 1 == GIVE_UP_ROWS:
                self.count = GIVE_UP_ROWS
                self._refuse(GIVE_UP_ROWS, whatever_the_advice=True)
        self.count += len(batch.numbers)

    def _suspects(self, one: Convention, other: Convention | None) -> Iterator[tuple[str, Parsed]]:
        for run in self.runs():
            for number, row in run.suspects(one, other, self._prover):
                yield f"{self.source.unit} {number}", row

    def _refuse(self, unread: int, whatever_the_advice: bool) -> None:
        """Refuse a file whose errors are the rule, unless its few good rows are plainly good."""
        cause = self._fault
        if self.count > 1:
            cause = f"{unread:,} of the {self.count:,} rows examined cannot be read ({cause})"
        if refusal := advice(cause, self._sample, self._options):
            raise refusal
        if whatever_the_advice:
            raise InputError(f"{cause}. {ACCEPTED}")


class Entry(NamedTuple):
    """One row of a file."""

    unit: str
    number: int
    fields: dict[str, Any]
    game: Game | InputError

    @property
    def place(self) -> str:
        """Such as ``line 3`` or ``row 3``."""
        return f"{self.unit} {self.number}"

    @property
    def position(self) -> Position | InputError:
        """The row's position, which may be a finished game, or the reason why it has none."""
        return self.game if isinstance(self.game, InputError) else Position(self.game.moves, *self.game.rules)

    @property
    def recovered(self) -> bool:
        """Whether the row is a board, so that its move order is only one of those that reach it."""
        return isinstance(self.game, Game) and self.game.recovered


class Entries(NamedTuple):
    """A run of a file's rows."""

    unit: str
    batch: Batch
    boards: Boards
    run: Run
    convention: Convention

    @property
    def moves(self) -> list[str | None]:
        """Each row's move string. None for a board or a bad row."""
        moves: list[str | None] = [None] * len(self.run.numbers)
        for stack in self.run.stacks:
            for place, string in zip(stack.places.tolist(), stack.moves(self.convention), strict=False):
                moves[place] = string
        for place, row in self.run.rest.items():
            if isinstance(row, Moves) and isinstance(game := self.run.game(place, self.convention), Game):
                moves[place] = game.moves
        return [None if error else string for string, error in zip(moves, self.boards.errors, strict=True)]

    def place(self, index: int) -> str:
        """Such as ``line 3`` or ``row 3``."""
        return f"{self.unit} {self.run.numbers[index]}"

    def position(self, index: int) -> Position:
        """A row's position, with the order of its moves if it has one. A bad row raises its error."""
        if isinstance(game := self.run.game(index, self.convention), InputError):
            raise game
        return Position(game.moves, *game.rules)


def read_positions(path: Path, options: Options, notify: Notify) -> Iterator[Entry]:
    """The rows of a file; ``-`` is standard input. One that cannot be read raises before its first row."""
    with ExitStack() as scratch:
        yield from PositionFile(Input(path, scratch), options, notify).entries()


def read_runs(path: Path, options: Options, solver: Solver, notify: Notify) -> Iterator[Entries]:
    """The same rows as `read_positions` gives, many at a time. All are held in memory."""
    from marlin.solver.batches import are_playable

    batches: list[Batch] = []
    with ExitStack() as scratch:
        stored, prover = Input(path, scratch), partial(are_playable, solver)
        file = PositionFile(stored, options, notify, prover, lambda batch, *_: batches.append(batch))
        for batch, run in zip(batches, file.runs(), strict=True):
            yield Entries(file.source.unit, batch, file.boards(run), run, file.convention)


def _remembering(prover: Prover) -> Prover:
    """A prover that is spared a second look at the first runs, which settling the convention has seen."""
    known: dict[tuple[bytes, Geometry], Any] = {}

    def prove(grids: Any, geometry: Geometry) -> Any:
        if (proven := known.get(key := (sha256(grids.tobytes()).digest(), geometry))) is None:
            proven = prover(grids, geometry)
            if len(known) < _RUNS_REMEMBERED:
                known[key] = proven
        return proven.copy()

    return prove


def _without_damage(batch: Batch, encoding: str) -> Batch:
    """The batch with an error for each row that has bytes of another encoding than its file's."""
    error = InputError(f"The row has bytes that are not {encoding.upper()}, as the file's other text is")
    rows = zip(batch.values, batch.records(), strict=True)
    return batch._replace(values=[error if "\ufffd" in as_json(fields) else value for value, fields in rows])
