"""The progress file: where it is, its format, and opening it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from marlin.errors import InputError
from marlin.migrations.progress import UPGRADES

VERSION = 3

_APPLICATION = int.from_bytes(b"Mrln")
_TABLES = (
    """CREATE TABLE drills (
        board TEXT PRIMARY KEY,  -- the same for every move order and for the mirror image
        moves TEXT NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL,
        source TEXT NOT NULL,  -- 'repertoire' only if nothing else asks for the drill
        answer INTEGER,  -- the repertoire's column, from 0
        card TEXT,  -- as FSRS writes it; null until the first attempt
        due REAL NOT NULL, connect INTEGER NOT NULL, cylinder INTEGER NOT NULL)""",
    """CREATE TABLE attempts (
        time REAL NOT NULL, board TEXT NOT NULL, drill INTEGER NOT NULL, motif TEXT NOT NULL,
        solved INTEGER NOT NULL, helped INTEGER NOT NULL, token TEXT)""",
)


def data_folder() -> Path:
    """Where this user's own files are kept."""
    if chosen := os.environ.get("MARLIN_DATA_DIR"):
        return Path(chosen)
    from platformdirs import user_data_path  # The site names a folder, and has no such package.

    return user_data_path("marlin", False)


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """The file, made or upgraded if need be. All that is done to it is saved, or nothing."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database, database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda text: text.decode(errors="replace")
            database.execute("BEGIN IMMEDIATE")
            for statement in _preparations(database, path):
                database.execute(statement)
            yield database
    except (sqlite3.Error, OSError) as error:
        raise InputError(f"The progress file {path} cannot be used: {error}") from None


def _preparations(database: sqlite3.Connection, path: Path) -> list[str]:
    query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    application, version, tables = database.execute(query).fetchone()
    if not (application or tables):
        statements = [f"PRAGMA application_id = {_APPLICATION}", *_TABLES]
    elif application != _APPLICATION:
        raise InputError(f"{path} is not a progress file of Marlin's")
    elif not 1 <= version <= VERSION:
        raise InputError(f"{path} has format {version}, but this Marlin reads 1 to {VERSION}: upgrade Marlin")
    else:
        statements = [statement for old in range(version, VERSION) for statement in UPGRADES[old]]
    return statements and [*statements, f"PRAGMA user_version = {VERSION}"]
