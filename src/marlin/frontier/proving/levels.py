"""The finished levels of a proof's strategies, in a journal beside the solve's."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path

from marlin.frontier.proving.strategy import Levels
from marlin.position import Position
from marlin.runner.journal import Journal

VERSION = 1


@contextmanager
def kept_levels(folder: Path, position: Position, notify: Callable[[str], None]) -> Iterator[Levels]:
    """Replay the levels that a folder has for this proof, and keep the new ones."""
    job = {"job": "prove", "version": VERSION, "rules": str(position.rules), "moves": position.moves}
    path = folder / f"proof-{sha256(position.moves.encode()).hexdigest()[:12]}.journal"
    with closing(Journal(path, json.dumps(job), notify=notify)) as journal:
        kept = iter(list(journal.records()))

        def level(choose: Callable[[], bytes]) -> bytes:
            if (moves := next(kept, None)) is None:
                journal.append(moves := choose())
            return moves

        yield level
