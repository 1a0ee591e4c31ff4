"""Labelling journals of format 1.

Their first record spelled out the reading options, and the others were JSON with no checksum of their
positions. Their writer read each row by itself, and heeded no turn.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from marlin.datafiles.boards import Boards, has_variant, packed
from marlin.datafiles.labels import FULL, Labels
from marlin.datafiles.rows import Source
from marlin.datafiles.text import JsonLines, PositionLines
from marlin.datafiles.values import as_list
from marlin.errors import InputError
from marlin.game.geometry import parse_size
from marlin.notation.boards import Board, Convention, First
from marlin.notation.detect import parse
from marlin.notation.fields import with_fields
from marlin.notation.stated import options_of
from marlin.notation.survey import attempt

_JOB = re.compile(
    r"labels by Marlin 1\.0\.0 (?P<input>for the input with SHA-256 \w+), "
    r"Dialect\(size=None, layout=(?:None|'(?P<layout>.*)'), zero_based=(?P<zero_based>\w+), "
    r"first=(?:None|'(?P<first>.*)'), field=.*\), size (?:None|(?P<size>\w+)), (?P<limit>time limit .*)"
)
_HEEDED = ("configuration", "rows", "columns", "inarow", "x_in_row")


def renamed_job(job: str) -> str:
    """A journal's first record, as format 2 has it."""
    return f"labels in format 2 {old['input']}, {old['limit']}" if (old := _JOB.fullmatch(job)) else job


def labels_in_format_1(record: bytes) -> tuple[Labels, list[tuple[int, str]]]:
    """A record's scores and its faults."""
    rows, faults, _ = json.loads(record)
    labels = Labels.blank(len(rows))
    for scores, row in zip(labels.scores, rows, strict=True):
        if not isinstance(row, str):
            scores[: len(row)] = [FULL if score is None else score for score in row]
    return labels, faults


class RowByRow:
    """Checks that the records of a journal are of the positions that its file is now read as."""

    def __init__(self, job: str, source: Source) -> None:
        named = _JOB.fullmatch(job)
        assert named is not None
        width, height = parse_size(named["size"]).rules[:2] if named["size"] else (None, None)
        self._options = options_of(
            width=width,
            height=height,
            layout=named["layout"],
            zero_based=named["zero_based"] == "True",
            first=named["first"],
        )
        self._then = self._read(source)

    def agrees(self, rows: Boards, labels: Labels) -> bool:
        """Whether the journal has the same positions and bad rows as these next rows."""
        if has_variant(rows.boards):  # its writer knew only the standard rules
            return False
        for board, now, then, read in zip(rows.boards, rows.errors, labels.errors, self._then, strict=False):
            was_bad = then is not None and not then.startswith("Not every move")
            if now is None if was_bad else read != board.tobytes():
                return False
        return True

    def _read(self, source: Source) -> Iterator[bytes | None]:
        heeded = _HEEDED if isinstance(source, JsonLines) else ()
        for batch in source.batches():
            for value, fields in zip(as_list(batch.values), batch.records(), strict=True):
                game = None
                # Each line of a drawing was a row of its own.
                if not (type(source) is PositionLines and isinstance(value, str) and "\n" in value):
                    with suppress(InputError):
                        said = [(name, fields[name]) for name in heeded if name in fields]
                        row = parse(value, with_fields(said, self._options))._replace(turn=None)
                        # The counts told who moved first, and gravity which way was up.
                        first = None if self._options.first else First(1, None)
                        orders = row.orders[:2] if isinstance(row, Board) else [None]
                        game = next(
                            filter(None, (attempt(row, Convention(False, o, first)) for o in orders)), None
                        )
                yield packed(game) if game else None
