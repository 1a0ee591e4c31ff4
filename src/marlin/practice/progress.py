"""A player's progress: drills that FSRS brings back when they are due, and a record of every attempt."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from sqlite3 import Connection, Row
from typing import Literal, NamedTuple, get_args

import fsrs

from marlin.game.rules import Rules
from marlin.position import Position
from marlin.practice.attempt import Attempt
from marlin.practice.database import data_folder, transaction

SKIPPED_FOR = timedelta(days=1)
_LONGEST_WAIT = timedelta(days=fsrs.Scheduler().maximum_interval + 1)

Source = Literal["mistake", "puzzle", "repertoire"]


class Drill(NamedTuple):
    """A position to come back to."""

    position: Position
    source: Source
    answer: int | None = None
    """The repertoire's column. Elsewhere, any move that meets the goal will do."""


class Totals(NamedTuple):
    """How far a player has come."""

    puzzles_solved: int
    puzzles_failed: int
    drills_solved: int
    drills_failed: int
    drills: int
    due: int
    next_due: datetime | None
    """When the first drill that is not yet due will be."""
    repertoires: list[str]
    """The rules that have one."""
    damaged: int
    """The drills that cannot be read. They stay in the file, and are passed over."""


class Progress:
    """The progress file. Each call is one transaction, so threads and processes may share it."""

    def __init__(self) -> None:
        self.path = data_folder() / "progress.sqlite"

    def add(self, drills: Iterable[Drill]) -> int:
        """Add drills, due at once. Returns how many are new: a known position keeps its schedule."""
        drills = list(drills)
        with transaction(self.path) as database:
            return sum(_add(database, drill) for drill in drills)

    def set_repertoire(self, decisions: dict[Position, int], rules: Rules) -> tuple[int, int]:
        """Make these the repertoire for some rules. Returns how many decisions are new, and how many went."""
        wanted = set(map(_board, decisions))
        with transaction(self.path) as database:
            query = (
                "SELECT board FROM drills "
                "WHERE answer NOT NULL AND (width, height, connect, cylinder) = (?, ?, ?, ?)"
            )
            gone = [tuple(row) for row in database.execute(query, rules) if row["board"] not in wanted]
            database.executemany("DELETE FROM drills WHERE board = ? AND source = 'repertoire'", gone)
            database.executemany("UPDATE drills SET answer = NULL WHERE board = ?", gone)
            drills = (Drill(position, "repertoire", column) for position, column in decisions.items())
            return sum(_add(database, drill) for drill in drills), len(gone)

    def next_due(self, among: Collection[Rules] | None = None) -> Drill | None:
        """The drill to do now: one that has come back, or else the oldest new one."""
        with transaction(self.path) as database:
            rows = database.execute("SELECT * FROM drills ORDER BY card IS NULL, due, rowid").fetchall()
        now = _now()
        due = filter(None, (_drill(row) for row in rows if _due(row, now) <= now))
        return next((drill for drill in due if among is None or drill.position.rules in among), None)

    def find(self, position: Position) -> Drill | None:
        """The drill of this position, in whatever move order or mirror image it was added."""
        with transaction(self.path) as database:
            known = _find(database, position)
        if known is None:
            return None
        if known.answer is not None and known.position != position:
            return Drill(position, known.source, position.width - 1 - known.answer)
        return known._replace(position=position)

    def skip(self, position: Position) -> None:
        """Put a drill off, and count it as neither solved nor failed."""
        with transaction(self.path) as database:
            later = (_now() + SKIPPED_FOR).timestamp()
            database.execute("UPDATE drills SET due = ? WHERE board = ?", (later, _board(position)))

    def remove(self, position: Position) -> int:
        """Remove a drill. Returns 1, or 0 if there was none."""
        with transaction(self.path) as database:
            return database.execute("DELETE FROM drills WHERE board = ?", (_board(position),)).rowcount

    def record(self, attempt: Attempt, *, drill: bool, token: str | None = None) -> None:
        """Note a finished attempt. A drill gets its next date, and a failed puzzle becomes a drill.

        An attempt that is sent again with its `token` counts once.
        """
        position, solved, now = attempt.puzzle.position, attempt.state == "solved", _now()
        board = _board(position)
        with transaction(self.path) as database:
            query = "SELECT 1 FROM attempts WHERE board = ? AND token = ?"
            if database.execute(query, (board, token)).fetchone():
                return
            row = (now.timestamp(), board, drill, attempt.puzzle.motif, solved, attempt.helped, token)
            database.execute(_INSERT_ATTEMPT, row)
            if not (solved or drill):
                _add(database, Drill(position, "puzzle"))
            for (saved,) in database.execute("SELECT card FROM drills WHERE board = ?", (board,)).fetchall():
                try:
                    card = fsrs.Card.from_json(saved) if saved else fsrs.Card(card_id=0)
                    card = _reviewed(card, now, solved, attempt.helped)
                except Exception:  # FSRS checks no card, so a damaged one fails in any way.
                    card = _replayed(database, board)
                _schedule(database, board, card)

    def merge(self, path: Path) -> tuple[int, int]:
        """Add what another progress file has. Returns how many drills and attempts are new."""
        with transaction(path) as other:
            drills = other.execute("SELECT * FROM drills").fetchall()
            attempts = list(map(tuple, other.execute("SELECT * FROM attempts")))
        with transaction(self.path) as database:
            known = set(map(tuple, database.execute("SELECT * FROM attempts")))
            attempts = [attempt for attempt in attempts if attempt not in known]
            database.executemany(_INSERT_ATTEMPT, attempts)
            new, tried = 0, {board for _, board, *_ in attempts}
            for row in drills:
                if not (drill := _drill(row)):
                    continue
                added = _add(database, drill._replace(source=row["source"]))
                new += added
                if added:
                    query = "UPDATE drills SET card = ?, due = ? WHERE board = ?"
                    database.execute(query, (row["card"], row["due"], row["board"]))
                elif row["board"] in tried:
                    _schedule(database, row["board"], _replayed(database, row["board"]))
        return new, len(attempts)

    def totals(self) -> Totals:
        """The counts so far."""
        with transaction(self.path) as database:
            query = "SELECT count(*) FROM attempts WHERE drill = ? AND solved = ?"
            counts = [
                database.execute(query, (drill, solved)).fetchone()[0]
                for drill in (0, 1)
                for solved in (1, 0)
            ]
            rows = database.execute("SELECT * FROM drills").fetchall()
        now = _now()
        drills = [(drill, _due(row, now)) for row in rows if (drill := _drill(row))]
        later = [due for _, due in drills if due > now]
        repertoires = sorted({str(drill.position.rules) for drill, _ in drills if drill.answer is not None})
        dates = len(drills), len(drills) - len(later), min(later, default=None)
        return Totals._make((*counts, *dates, repertoires, len(rows) - len(drills)))


_INSERT_ATTEMPT = "INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?)"


def _add(database: Connection, drill: Drill) -> bool:
    """Whether the drill is new. One that is also a mistake or a puzzle outlives its repertoire."""
    position, board = drill.position, _board(drill.position)
    if _find(database, position) is None:
        row = (board, position.moves, *position.rules, drill.source, drill.answer, _now().timestamp())
        database.execute(
            "REPLACE INTO drills (board, moves, width, height, connect, cylinder, source, answer, due) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            row,
        )
        return True
    if drill.answer is not None:
        query = "UPDATE drills SET moves = ?, answer = ? WHERE board = ?"
        database.execute(query, (position.moves, drill.answer, board))
    query = "UPDATE drills SET source = ? WHERE board = ? AND source = 'repertoire'"
    database.execute(query, (drill.source, board))
    return False


def _find(database: Connection, position: Position) -> Drill | None:
    row = database.execute("SELECT * FROM drills WHERE board = ?", (_board(position),)).fetchone()
    return _drill(row) if row else None


def _drill(row: Row) -> Drill | None:
    """None for a damaged row. The board and the moves say the same thing twice, so they check each other."""
    with suppress(ValueError, TypeError):
        position = Position(row["moves"], row["width"], row["height"], row["connect"], bool(row["cylinder"]))
        source, answer = row["source"], row["answer"]
        sound = source in get_args(Source) and answer in (None, *position.legal_moves)
        if sound and _board(position) == row["board"]:
            return Drill(position, source if answer is None else "repertoire", answer)
    return None


def _due(row: Row, now: datetime) -> datetime:
    """A drill whose date is damaged is due now."""
    sound = isinstance(row["due"], float) and 0 <= row["due"] <= (now + _LONGEST_WAIT).timestamp()
    return datetime.fromtimestamp(row["due"], UTC) if sound else now


def _reviewed(card: fsrs.Card, time: datetime, solved: bool, helped: bool) -> fsrs.Card:
    rating = fsrs.Rating.Again if not solved else fsrs.Rating.Hard if helped else fsrs.Rating.Good
    return fsrs.Scheduler().review_card(card, rating, time)[0]


def _replayed(database: Connection, board: str) -> fsrs.Card:
    """The card that a drill's attempts lead to."""
    card, latest = fsrs.Card(card_id=0), (_now() + _LONGEST_WAIT).timestamp()
    query = "SELECT time, solved, helped FROM attempts WHERE board = ? AND time BETWEEN 0 AND ? ORDER BY time"
    for time, solved, helped in database.execute(query, (board, latest)):
        card = _reviewed(card, datetime.fromtimestamp(time, UTC), solved, helped)
    return card


def _schedule(database: Connection, board: str, card: fsrs.Card) -> None:
    query = "UPDATE drills SET card = ?, due = ? WHERE board = ?"
    database.execute(query, (card.to_json(), card.due.timestamp(), board))


def _board(position: Position) -> str:
    grids = (
        "/".join("".join(".XO"[owner] for owner in row) for row in each.grid)
        for each in (position, position.mirror())
    )
    return min(grids) + f" {position.rules}" * position.rules.is_variant


def _now() -> datetime:
    return datetime.now(UTC)
