"""A long solve's memory: its tree and its findings, and the journal from which both are rebuilt.

docs/long-solves.md gives the format. Every record states facts about positions, so any part of a
journal is true without the rest.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from marlin.errors import InputError
from marlin.frontier.solving.library import Library
from marlin.frontier.solving.record import Run
from marlin.frontier.solving.tree import Node, Tree
from marlin.game.geometry import parse_rules
from marlin.game.score import Bounds
from marlin.migrations.checkpoints import runs_in
from marlin.position import Position, bitboards
from marlin.runner.journal import Journal, job_in, read_journal
from marlin.solver.known import child_of
from marlin.solver.tasks import FINDING, Board, Findings, Move, Report, Split, findings_of

VERSION = 2
FILE_NAME = "solve.journal"
_SPARE_BYTES = 64 << 20
_KEPT = 1 << 18
_RECORD_FINDINGS = 1 << 16


class Memory:
    """All that is known of one position, and of those that follow from it."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.geometry, mine, occupied = bitboards(position)
        self.tree, self.library = Tree(self.geometry), Library()
        self._goals: dict[Node, None] = {}
        self.root = self.goal((mine, occupied))
        self.children = {
            column: self.goal(child_of(self.geometry, (mine, occupied), column))
            for column in position.legal_moves
        }
        self.runs: list[Run] = []
        """The last is the one under way, if any is."""
        self.standing: dict[str, Any] | None = None
        """How the search stood when it last said."""

    @property
    def nodes(self) -> int:
        """Over all runs, as are the `seconds`."""
        return sum(run.nodes for run in self.runs)

    @property
    def seconds(self) -> float:
        return sum(run.seconds for run in self.runs)

    def goal(self, board: Board) -> Node:
        """The node of a position that is asked about. What is proven of it is never dropped."""
        node = self.tree.node(board)
        self._goals[node] = None
        return node

    def take(self, report: Report, findings: Findings, source: str | None = None) -> bool:
        """Take in what a task has proven in the process `source`. Says whether that settles a split node."""
        self.library.add(findings, source)
        settled = self.tree.absorb(report)
        self.library.add(findings_of((node.board, node.bounds, node.spent) for node in settled))
        return bool(settled)

    def replay(self, record: bytes, folder: Path) -> bool:
        """Take in a record of a folder's journal. Says whether it is a task's, and not a snapshot's."""
        line, _, packed = record.partition(b"\n")
        try:
            fields, findings = json.loads(line), np.frombuffer(packed, FINDING)
            reports = [_report(*report) for report in fields["reports"]]
            runs = {run.started: run for run in (*self.runs, *(Run(**run) for run in runs_in(fields)))}
            goals = [(mine, occupied) for mine, occupied in fields.get("goals", ())]
        except (ValueError, TypeError, LookupError):
            raise InputError(f"The checkpoint {folder} holds a record that is not a solve's") from None
        self.library.add(findings)
        for report in reports:
            Memory.take(self, report, findings[:0])
        for board in goals:
            self.goal(board)
        self.runs, self.standing = list(runs.values()), fields.get("standing", self.standing)
        return len(reports) == 1


class Checkpoint(Memory):
    """A memory that is kept in a folder, by one process at a time.

    A new folder is for `position`. An old one must be for that, or for a position that leads to it.
    """

    def __init__(self, folder: Path, position: Position, notify: Callable[[str], None]) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"The checkpoint {folder} is a file, not a folder")
        folder.mkdir(parents=True, exist_ok=True)
        job = {"job": "solve", "version": VERSION, "rules": str(position.rules), "moves": position.moves}
        self.journal = Journal(
            folder / FILE_NAME,
            json.dumps(job),
            differs=lambda theirs: _admit(folder, _position_of(theirs, folder), position),
            notify=notify,
            independent=True,
        )
        try:
            super().__init__(_position_of(self.journal.job, folder))
            self._appended = sum(len(each) for each in self.journal.records() if self.replay(each, folder))
        except BaseException:
            self.journal.close()
            raise
        self._goals_written = len(self._goals)

    def take(self, report: Report, findings: Findings, source: str | None = None) -> bool:
        settles = super().take(report, findings, source)  # first, as it refuses a contradiction
        self.keep(report, findings)
        if self._appended > _SPARE_BYTES:
            self.compact()
        return settles

    def keep(self, report: Report, findings: Findings) -> None:
        """Keep a task's results for the next run only. Ctrl-C may have left the tree half done."""
        line = self._line([report], self.runs[-1:], self._goals_written)
        self.journal.append(record := line + self.library.worth_keeping(findings).tobytes())
        self._appended, self._goals_written = self._appended + len(record), len(self._goals)

    def compact(self) -> None:
        """Write the journal afresh, without the settled parts of the tree and the older cheap findings."""
        if self._appended:
            self.journal.rewrite(self._snapshot())
            self._appended = 0

    def _snapshot(self) -> Iterator[bytes]:
        reports, findings = self.tree.prune(self._goals), self.library.thin(_KEPT)
        yield self._line(reports, self.runs, 0)
        findings = findings[np.argsort(~findings["work"], kind="stable")]  # the costliest first
        for start in range(0, len(findings), _RECORD_FINDINGS):
            yield self._line([], self.runs, len(self._goals)) + findings[start:][:_RECORD_FINDINGS].tobytes()

    def _line(self, reports: list[Report], runs: list[Run], first_goal: int) -> bytes:
        fields = {
            "reports": reports,
            "goals": [goal.board for goal in islice(self._goals, first_goal, None)],
            "runs": [run.to_dict() for run in runs],
            "standing": self.standing,
        }
        return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def position_in(folder: Path) -> Position | None:
    """The position that a folder is for. None if it has no checkpoint that says."""
    job = job_in(folder / FILE_NAME)
    return None if job is None else _position_of(job, folder)


def read_checkpoint(folder: Path) -> Memory:
    """What a folder holds, without a lock or a write: its solve may be running."""
    if (job := job_in(folder / FILE_NAME)) is None:
        raise InputError(f"There is no checkpoint in {folder}, or it is damaged at its start")
    memory = Memory(_position_of(job, folder))
    for record in read_journal(folder / FILE_NAME, job):
        memory.replay(record, folder)
    return memory


def _position_of(job: str, folder: Path) -> Position:
    try:
        fields = json.loads(job)
        version = fields["version"] if fields["job"] == "solve" else None
        if version in range(1, VERSION + 1):
            return Position(fields["moves"], *parse_rules(fields["rules"]).rules)
    except (ValueError, TypeError, KeyError, AttributeError):
        version = None
    where = f"The checkpoint {folder}"
    if version is None:
        raise InputError(f"{where} holds the work of another kind of job: choose another folder")
    raise InputError(f"{where} has format {version!r:.20}, and this Marlin reads up to {VERSION}: upgrade it")


def _admit(folder: Path, theirs: Position, position: Position) -> None:
    """Refuse a position unless it has all the discs of the folder's, or of its mirror image."""
    if theirs.rules != position.rules:
        raise InputError(
            f"The checkpoint {folder} is for {theirs.rules}, not {position.rules}: choose another folder"
        )
    _, mine, occupied = bitboards(position)
    mine ^= occupied * ((position.ply - theirs.ply) % 2)
    for _, their_own, their_discs in map(bitboards, (theirs, theirs.mirror())):
        if (mine & their_discs, occupied & their_discs) == (their_own, their_discs):
            return
    there, here = (each.moves or "the empty board" for each in (theirs, position))
    raise InputError(
        f"The checkpoint {folder} is for {there} and what follows, not {here}: choose another folder"
    )


def _report(board: list[int], bounds: list[int], nodes: int, splits: list[Any]) -> Report:
    def move(child: list[int], known: list[int], odds: float, spent: int) -> Move:
        return Move((child[0], child[1]), Bounds(*known), odds, spent)

    parts = (
        Split((at[0], at[1]), probe, tuple(move(*each) for each in moves)) for at, probe, moves in splits
    )
    return Report((board[0], board[1]), Bounds(*bounds), nodes, tuple(parts))
