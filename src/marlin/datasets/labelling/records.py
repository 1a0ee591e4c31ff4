"""What a labelling journal holds, and whether it holds the work of the job at hand.

A journal names its input, and of the options only --time-limit, --weak, --connect and --cylinder. Each record
has a checksum of the positions that it labels, their rules included, so any other options that read the same
positions resume it, and no others do.
"""

from __future__ import annotations

import json
import re
from typing import NamedTuple
from zlib import crc32

import numpy as np

from marlin.datafiles.boards import Boards
from marlin.datafiles.labels import Labels
from marlin.game.geometry import MAX_WIDTH
from marlin.game.rules import Rules
from marlin.migrations.labelling import labels_in_format_1, renamed_job

_JOB = re.compile(
    r"labels in format 2 for the input with SHA-256 (?P<digest>\w+), "
    r"time limit (?P<limit>[^\s,]+)(?P<weak>, weak)?(?:, rules (?P<rules>.+))?"
)
_STANDARD = "the standard rules"


def job_name(digest: str, time_limit: float | None, rules: Rules, weak: bool) -> str:
    """A journal's first record."""
    seconds = None if time_limit is None else float(time_limit)
    name = f"labels in format 2 for the input with SHA-256 {digest}, time limit {seconds}" + ", weak" * weak
    return name + f", rules{str(rules).removeprefix(rules.size)}" * rules.is_variant


def difference(job: str, other: str) -> str | None:
    """How the `other` job differs from this one, in words."""
    ours, theirs = _JOB.fullmatch(job), _JOB.fullmatch(renamed_job(other))
    if not (ours and theirs):
        return other[:100]
    if ours["digest"] != theirs["digest"]:
        return "its input had other content"
    if ours["rules"] != theirs["rules"]:
        return f"it was for {theirs['rules'] or _STANDARD}, not {ours['rules'] or _STANDARD}"
    if ours["weak"] != theirs["weak"]:
        return "it had --weak" if theirs["weak"] else "it had no --weak"
    if ours["limit"] != theirs["limit"]:
        return (
            "it had no --time-limit"
            if theirs["limit"] == "None"
            else f"it had --time-limit {theirs['limit']}"
        )
    return None


class Solved(NamedTuple):
    """The labels of a run of rows."""

    labels: Labels
    faults: list[tuple[int, str]]
    """The number and the error of each bad row."""
    checksum: int | None
    """Of the positions. A record of format 1 has none."""
    first: int | None = None
    """How many rows come before, if that was recorded. It places a record that follows damage."""

    @staticmethod
    def of(rows: Boards, labels: Labels) -> Solved:
        """The labels of these rows."""
        faults = list(zip(rows.numbers[labels.bad].tolist(), labels.errors[labels.bad], strict=True))
        return Solved(labels, faults, checksum_of(rows))

    def record(self) -> bytes:
        """In format 2: a line of JSON, then a byte for each score."""
        head = json.dumps({"checksum": self.checksum, "faults": self.faults, "first": self.first})
        return head.encode() + b"\n" + self.labels.scores.tobytes()

    @staticmethod
    def read(record: bytes) -> Solved:
        """What a record holds."""
        head, _, scores = record.partition(b"\n")
        if record.startswith(b"["):
            (labels, faults), checksum, first = labels_in_format_1(record), None, None
        else:
            labels, found = Labels.blank(len(scores) // MAX_WIDTH), json.loads(head)
            labels.scores[:] = np.frombuffer(scores, np.int8).reshape(-1, MAX_WIDTH)
            faults, checksum, first = found["faults"], found["checksum"], found.get("first")
        labels.errors[labels.bad] = [error for _, error in faults]
        return Solved(labels, [(number, error) for number, error in faults], checksum, first)


def checksum_of(rows: Boards) -> int:
    """What tells these positions from others."""
    return crc32(rows.boards.tobytes())
