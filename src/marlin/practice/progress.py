"""A player's progress: drills that FSRS brings back when they are due, and a record of every attempt."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

import fsrs
from platformdirs import user_data_path

from marlin.errors import InputError
from marlin.game.rules import Rules
from marlin.position import Position
from marlin.practice.attempt import Attempt

_APPLICATION = int.from_bytes(b"Mrln")
_TABLES = (
    """CREATE TABLE drills (
        board TEXT PRIMARY KEY,  -- the same for every move order and for the mirror image
        moves TEXT NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL,
        source TEXT NOT NULL, answer INTEGER,
        card TEXT,  -- as FSRS writes it; null until the first attempt
        due REAL NOT NULL)""",
    """CREATE TABLE attempts (
        time REAL NOT NULL, board TEXT NOT NULL, drill INTEGER NOT NULL, motif TEXT NOT NULL,
        solved INTEGER NOT NULL, helped INTEGER NOT NULL)""",
)
_RULES = (
    "ALTER TABLE drills ADD connect INTEGER NOT NULL DEFAULT 4",
    "ALTER TABLE drills ADD cylinder INTEGER NOT NULL DEFAULT 0",
)
_FORMATS = (_TABLES, _RULES)
"""The statements that make each format from the one before it."""
VERSION = len(_FORMATS)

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


class Progress:
    """The progress file. Each call is one transaction, so threads and processes may share it."""

    def __init__(self) -> None:
        self.path = Path(
            os.environ.get("MARLIN_DATA_DIR") or user_data_path("marlin", False), "progress.sqlite"
        )

    def add(self, drills: Iterable[Drill]) -> int:
        """Add drills, due at once. Returns how many are new: a known position keeps its schedule."""
        rows = list(map(_row, drills))
        with self._open() as database:
            return _insert(database, rows)

    def set_repertoire(self, decisions: dict[Position, int], rules: Rules) -> int:
        """Make these the repertoire for some rules. Returns how many are new."""
        rows = [_row(Drill(position, "repertoire", column)) for position, column in decisions.items()]
        wanted = {row[:3] for row in rows}
        with self._open() as database:
            query = (
                "SELECT board, moves, answer FROM drills "
                "WHERE answer NOT NULL AND (width, height, connect, cylinder) = (?, ?, ?, ?)"
            )
            for old in set(database.execute(query, rules)) - wanted:
                database.execute("DELETE FROM drills WHERE board = ?", old[:1])
            new = _insert(database, rows)
            # A position that came as a mistake takes the repertoire's answer.
            query = "UPDATE drills SET moves = ?, source = 'repertoire', answer = ? WHERE board = ?"
            database.executemany(query, [(moves, answer, board) for board, moves, answer in wanted])
            return new

    def next_due(self) -> Drill | None:
        """The drill to do now: one that has come back, or else the oldest new one."""
        with self._open() as database:
            query = f"{_DRILLS} WHERE due <= ? ORDER BY card IS NULL, due, rowid"
            return _drill(database.execute(query, (_now().timestamp(),)).fetchone())

    def find(self, position: Position) -> Drill | None:
        """The drill of this very position, if there is one."""
        with self._open() as database:
            query = f"{_DRILLS} WHERE board = ? AND moves = ?"
            return _drill(database.execute(query, (_board(position), position.moves)).fetchone())

    def record(self, attempt: Attempt, *, drill: bool) -> None:
        """Note a finished attempt. A drill gets its next date, and a failed puzzle becomes a drill."""
        position, solved, now = attempt.puzzle.position, attempt.state == "solved", _now()
        board = _board(position)
        rating = fsrs.Rating.Again if not solved else fsrs.Rating.Hard if attempt.helped else fsrs.Rating.Good
        with self._open() as database:
            row = (now.timestamp(), board, drill, attempt.puzzle.motif, solved, attempt.helped)
            database.execute("INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?)", row)
            if not solved:
                _insert(database, [_row(Drill(position, "puzzle"))])
            for (saved,) in database.execute("SELECT card FROM drills WHERE board = ?", (board,)).fetchall():
                card = fsrs.Card.from_json(saved) if saved else fsrs.Card(card_id=0)
                card, _ = fsrs.Scheduler().review_card(card, rating, now)
                query = "UPDATE drills SET card = ?, due = ? WHERE board = ?"
                database.execute(query, (card.to_json(), card.due.timestamp(), board))

    def totals(self) -> Totals:
        """The counts so far."""
        with self._open() as database:
            query = "SELECT count(*) FROM attempts WHERE drill = ? AND solved = ?"
            counts = [
                database.execute(query, (drill, solved)).fetchone()[0]
                for drill in (0, 1)
                for solved in (1, 0)
            ]
            query = "SELECT count(*), total(due <= :now), min(CASE WHEN due > :now THEN due END) FROM drills"
            drills, due, soonest = database.execute(query, {"now": _now().timestamp()}).fetchone()
        return Totals._make((*counts, drills, int(due), soonest and datetime.fromtimestamp(soonest, UTC)))

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as database, database:
                database.execute("BEGIN IMMEDIATE")
                self._prepare(database)
                yield database
        except (sqlite3.Error, OSError) as error:
            raise InputError(f"The progress file {self.path} cannot be used: {error}") from None

    def _prepare(self, database: sqlite3.Connection) -> None:
        query = (
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )
        application, version, tables = database.execute(query).fetchone()
        if not (application or tables):
            database.execute(f"PRAGMA application_id = {_APPLICATION}")
            version = 0
        elif application != _APPLICATION:
            raise InputError(f"{self.path} is not a progress file of Marlin's")
        elif not 1 <= version <= VERSION:
            raise InputError(
                f"{self.path} has format {version}, but this Marlin reads 1 to {VERSION}: upgrade Marlin"
            )
        for reached, statements in enumerate(_FORMATS[version:], version + 1):
            for statement in (*statements, f"PRAGMA user_version = {reached}"):
                database.execute(statement)


_FIELDS = "moves, answer, source, width, height, connect, cylinder"
_DRILLS = f"SELECT {_FIELDS} FROM drills"
_Fields = tuple[str, int | None, Source, int, int, int, bool]
_Row = tuple[str, *_Fields]


def _row(drill: Drill) -> _Row:
    position = drill.position
    return _board(position), position.moves, drill.answer, drill.source, *position.rules


def _insert(database: sqlite3.Connection, rows: list[_Row]) -> int:
    now = _now().timestamp()
    query = f"INSERT OR IGNORE INTO drills (board, {_FIELDS}, due) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
    return database.executemany(query, [(*row, now) for row in rows]).rowcount


def _drill(row: _Fields | None) -> Drill | None:
    return row and Drill(Position(row[0], *row[3:]), source=row[2], answer=row[1])


def _board(position: Position) -> str:
    grids = (
        "/".join("".join(".XO"[owner] for owner in row) for row in each.grid)
        for each in (position, position.mirror())
    )
    return min(grids) + f" {position.rules}" * position.rules.is_variant


def _now() -> datetime:
    return datetime.now(UTC)
