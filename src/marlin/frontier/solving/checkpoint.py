"""A long solve's memory: its tree and its findings, and the journal from which both are rebuilt.

docs/long-solves.md gives the format. Every record states facts about positions, so any part of a
journal is true without the rest.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from marlin.errors import InputError
from marlin.frontier.solving.library import Library
from marlin.frontier.solving.tree import Node, Tree
from marlin.game.geometry import parse_rules
from marlin.game.score import Bounds
from marlin.position import Position, bitboards
from marlin.runner.journal import Journal
from marlin.solver.known import child_of
from marlin.solver.tasks import FINDING, Findings, Move, Report, Split, findings_of

VERSION = 1
FILE_NAME = "solve.journal"
_SPARE_BYTES = 64 << 20
_KEPT, _KEPT_AT_THE_END = 1 << 18, 1 << 12
_RECORD_FINDINGS = 1 << 16


class Memory:
    """All that is known in the solve of one position."""

    def __init__(self, position: Position) -> None:
        self.geometry, mine, occupied = bitboards(position)
        self.tree, self.library = Tree(self.geometry), Library()
        self.root = self.tree.node((mine, occupied))
        self.children: dict[int, Node] = {
            column: self.tree.node(child_of(self.geometry, (mine, occupied), column))
            for column in position.legal_moves
        }
        self.nodes = 0
        self.seconds = 0.0

    def take(self, report: Report, findings: Findings, source: str | None = None) -> bool:
        """Take in what a task has proven in the process `source`. Says whether that settles a split node."""
        self.nodes += report.nodes
        self.library.add(findings, source)
        settled = self.tree.absorb(report)
        self.library.add(findings_of((node.board, node.bounds, node.spent) for node in settled))
        return bool(settled)


class Checkpoint(Memory):
    """A memory that is kept in a folder, by one process at a time."""

    def __init__(self, folder: Path, position: Position, notify: Callable[[str], None]) -> None:
        super().__init__(position)
        self._folder, self._position = folder, position
        if folder.exists() and not folder.is_dir():
            raise InputError(f"The checkpoint {folder} is a file, not a folder")
        folder.mkdir(parents=True, exist_ok=True)
        job = {"job": "solve", "version": VERSION, "rules": str(position.rules), "moves": position.moves}
        self.journal = Journal(
            folder / FILE_NAME, json.dumps(job), differs=self._admit, notify=notify, independent=True
        )
        self._appended = 0
        try:
            for record in self.journal.records():
                self._replay(record)
        except BaseException:
            self.journal.close()
            raise

    def take(self, report: Report, findings: Findings, source: str | None = None) -> bool:
        settles = super().take(report, findings, source)  # first, as it refuses a contradiction
        self._append(report, findings)
        if self._appended > _SPARE_BYTES:
            self.compact()
        return settles

    def keep(self, report: Report, findings: Findings) -> None:
        """Keep a task's results for the next run only. Ctrl-C may have left the tree half done."""
        self.nodes += report.nodes
        self._append(report, findings)

    def compact(self, finished: bool = False) -> None:
        """Write the journal afresh, without the settled parts of the tree and the older cheap findings."""
        if self._appended:
            self.journal.rewrite(self._snapshot(_KEPT_AT_THE_END if finished else _KEPT))
            self._appended = 0

    def _append(self, report: Report, findings: Findings) -> None:
        record = self._record([report], self.library.worth_keeping(findings))
        self.journal.append(record)
        self._appended += len(record)

    def _snapshot(self, kept: int) -> Iterator[bytes]:
        reports, findings = self.tree.prune([self.root, *self.children.values()]), self.library.thin(kept)
        yield self._record(reports, findings[:0])
        findings = findings[np.argsort(~findings["work"], kind="stable")]  # the costliest first
        for start in range(0, len(findings), _RECORD_FINDINGS):
            yield self._record([], findings[start : start + _RECORD_FINDINGS])

    def _record(self, reports: list[Report], findings: Findings) -> bytes:
        fields = {"reports": reports, "nodes": self.nodes, "seconds": round(self.seconds, 6)}
        return json.dumps(fields, separators=(",", ":")).encode() + b"\n" + findings.tobytes()

    def _replay(self, record: bytes) -> None:
        line, _, packed = record.partition(b"\n")
        try:
            fields, findings = json.loads(line), np.frombuffer(packed, FINDING)
            reports = [_report(*report) for report in fields["reports"]]
            totals = int(fields["nodes"]), float(fields["seconds"])
        except (ValueError, TypeError, LookupError):
            raise InputError(f"The checkpoint {self._folder} holds a record that is not a solve's") from None
        self.library.add(findings)
        for report in reports:
            super().take(report, findings[:0])
        self.nodes, self.seconds = totals
        if len(reports) == 1:  # A snapshot's records have more, or none.
            self._appended += len(record)

    def _admit(self, job: str) -> None:
        """Refuse another job's journal, unless its position is this one by other moves, or mirrored."""
        where = f"The checkpoint {self._folder}"
        try:
            fields = json.loads(job)
            version = fields["version"] if fields["job"] == "solve" else None
            if version == VERSION:
                theirs = Position(fields["moves"], *parse_rules(fields["rules"]).rules)
        except (ValueError, TypeError, KeyError, AttributeError):
            version = None
        if version is None:
            raise InputError(f"{where} holds the work of another kind of job: choose another folder")
        if version != VERSION:
            raise InputError(
                f"{where} has format {version!r:.20}, and this Marlin reads {VERSION}: upgrade it"
            )
        geometry, mine, occupied = bitboards(theirs)
        if geometry is not self.geometry:
            raise InputError(f"{where} is for {geometry}, not {self.geometry}: choose another folder")
        if mine + occupied not in geometry.keys(*self.root.board):
            there, here = (position.moves or "the empty board" for position in (theirs, self._position))
            raise InputError(f"{where} is for {there}, not {here}: choose another folder")


def _report(board: list[int], bounds: list[int], nodes: int, splits: list[Any]) -> Report:
    def move(child: list[int], known: list[int], odds: float, spent: int) -> Move:
        return Move((child[0], child[1]), Bounds(*known), odds, spent)

    parts = (
        Split((at[0], at[1]), probe, tuple(move(*each) for each in moves)) for at, probe, moves in splits
    )
    return Report((board[0], board[1]), Bounds(*bounds), nodes, tuple(parts))
