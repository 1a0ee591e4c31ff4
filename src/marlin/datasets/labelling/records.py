"""What a labelling journal holds, and whether it holds the work of the job at hand.

A journal names its input and its time limit, and of the options only --connect and --cylinder. Each record
has a checksum of the positions that it labels, their rules included, so any other options that read the same
positions resume it, and no others do.
"""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from marlin.datafiles.labels import FULL, Labels
from marlin.datafiles.rows import Dialect, Source
from marlin.datafiles.sorting import Boards, has_variant, packed
from marlin.datafiles.text import JsonLines, PositionLines
from marlin.datafiles.values import as_list
from marlin.errors import InputError
from marlin.game.geometry import MAX_WIDTH, parse_size
from marlin.game.rules import Rules
from marlin.notation.detect import RowValues, read_value

_JOB = re.compile(
    r"labels (?:in format 2|by Marlin 1\.0\.0) for the input with SHA-256 (?P<digest>\w+), "
    r"(?:Dialect\(size=None, layout=(?:None|'(?P<layout>.*)'), zero_based=(?P<zero_based>\w+), "
    r"first=(?:None|'(?P<first>.*)'), field=.*\), size (?:None|(?P<size>\w+)), )?"
    r"time limit (?P<limit>[^\s,]+)(?:, rules (?P<rules>.+))?"
)
_STANDARD = "the standard rules"
_HEEDED_IN_FORMAT_1 = ("configuration", "rows", "columns", "inarow", "x_in_row")


def job_name(digest: str, time_limit: float | None, rules: Rules) -> str:
    """A journal's first record."""
    seconds = None if time_limit is None else float(time_limit)
    name = f"labels in format 2 for the input with SHA-256 {digest}, time limit {seconds}"
    return name + f", rules{str(rules).removeprefix(rules.size)}" * rules.is_variant


def difference(job: str, other: str) -> str | None:
    """How the `other` job differs from this one, in words."""
    ours, theirs = _JOB.fullmatch(job), _JOB.fullmatch(other)
    if not (ours and theirs):
        return other[:100]
    if ours["digest"] != theirs["digest"]:
        return "its input had other content"
    if ours["rules"] != theirs["rules"]:
        return f"it was for {theirs['rules'] or _STANDARD}, not {ours['rules'] or _STANDARD}"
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

    @staticmethod
    def of(rows: Boards, labels: Labels) -> Solved:
        """The labels of these rows."""
        faults = list(zip(rows.numbers[labels.bad].tolist(), labels.errors[labels.bad], strict=True))
        return Solved(labels, faults, checksum_of(rows))

    def record(self) -> bytes:
        """In format 2: a line of JSON, then a byte for each score."""
        head = json.dumps({"checksum": self.checksum, "faults": self.faults})
        return head.encode() + b"\n" + self.labels.scores.tobytes()

    @staticmethod
    def read(record: bytes) -> Solved:
        """A record in either format. Format 1 is JSON alone: each row's scores or error, faults and notes."""
        head, _, scores = record.partition(b"\n")
        found = json.loads(head)
        if isinstance(found, dict):
            labels = Labels.blank(len(scores) // MAX_WIDTH)
            labels.scores[:] = np.frombuffer(scores, np.int8).reshape(-1, MAX_WIDTH)
            faults, checksum = found["faults"], found["checksum"]
        else:
            labels, faults, checksum = Labels.blank(len(found[0])), found[1], None
            for scores_of_row, label in zip(labels.scores, found[0], strict=True):
                if not isinstance(label, str):
                    scores_of_row[: len(label)] = [FULL if score is None else score for score in label]
        labels.errors[labels.bad] = [error for _, error in faults]
        return Solved(labels, [(number, error) for number, error in faults], checksum)


def checksum_of(rows: Boards) -> int:
    """What tells these positions from others."""
    return crc32(rows.boards.tobytes())


class RowByRow:
    """Checks records of format 1, whose writer read each row by itself and heeded no turn."""

    def __init__(self, job: str, source: Source) -> None:
        named = _JOB.fullmatch(job)
        assert named is not None
        size = parse_size(named["size"]) if named["size"] else None
        self._options = Dialect(size, named["layout"], named["zero_based"] == "True", named["first"]).options
        self._heeded = _HEEDED_IN_FORMAT_1 if isinstance(source, JsonLines) else ()
        self._by_line = type(source) is PositionLines
        self._values = (value for batch in source.batches() for value in as_list(batch.values))

    def agrees(self, rows: Boards, labels: Labels) -> bool:
        """Whether the journal has the same positions and bad rows as these next rows."""
        if has_variant(rows.boards):  # its writer knew only the standard rules
            return False
        for board, now, then, value in zip(
            rows.boards, rows.errors, labels.errors, self._values, strict=False
        ):
            if self._by_line and isinstance(value, str) and "\n" in value:  # each of its lines was a row
                return False
            if then is not None and not then.startswith("Not every move"):
                if now is None:
                    return False
            elif self._read(value) != board.tobytes():
                return False
        return True

    def _read(self, value: Any) -> bytes | None:
        if isinstance(value, RowValues):
            fields = {n: v for n, v in value.fields.items() if n in self._heeded}
            if not isinstance(fields.get("configuration"), dict):
                fields.pop("configuration", None)
            value = RowValues(value.values, fields)
        with suppress(InputError):
            return packed(read_value(value, self._options).position)
        return None
