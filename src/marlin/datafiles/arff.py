"""Weka's and OpenML's format: a header that declares the columns, and rows that are dense or sparse.

`csv` splits the rows. No library reads the rest: liac-arff has no wheel, and SciPy reads no text.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any

from marlin.datafiles.lines import MAX_LINE, TOO_LONG, Excerpt, TextFile, is_blank
from marlin.datafiles.tables import Record
from marlin.errors import InputError

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(.*)""", re.IGNORECASE)
_SPARSE_VALUE = re.compile(r"""([0-9]{1,9})\s+('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^,\s]+)""")
_ESCAPE = re.compile(r"\\(.)")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


def arff_records(file: TextFile) -> Iterator[Record]:
    """The names of the columns, and then the rows, with None for a value that is missing."""
    lines, kinds = file.lines(), {}
    for _, line in takewhile(lambda line: not line[1].strip().lower().startswith("@data"), lines):
        if declared := _ATTRIBUTE.match(line):
            kinds[declared[1].strip("'\"")] = declared[2].strip()
        if len(kinds) > MAX_LINE // 64 or line.strip()[:1] not in "@%":
            raise InputError("The ARFF file has no @data line after its attributes")
    if not kinds:
        raise InputError("The ARFF file has no @attribute line")
    yield Record(0, list(kinds))
    # Where a sparse row leaves it out, a value is its attribute's first choice, or else 0.
    unstated = [_split(kind[1:-1])[0] if re.match(r"\{.+\}", kind) else "0" for kind in kinds.values()]
    for number, line in lines:
        if isinstance(line, Excerpt):
            yield Record(number, [str(line)], TOO_LONG)
        elif not is_blank(line) and not line.strip().startswith("%"):
            try:
                texts = _sparse(line, unstated) if line.strip().startswith("{") else _split(line)
                yield Record(number, [_typed(*pair) for pair in zip(texts, kinds.values(), strict=True)])
            except (csv.Error, IndexError, ValueError):
                yield Record(number, [line], f"The row does not fit the header's {len(kinds)} attributes")


def _split(line: str) -> list[str]:
    line = _ESCAPE.sub(lambda escape: "\\" + _CONTROLS.get(escape[1], escape[1]), line.strip())
    quote = min("'\"", key=lambda mark: (line + mark).index(mark))
    cells = next(csv.reader([line], quotechar=quote, escapechar="\\", skipinitialspace=True))
    return [cell.strip(" ") for cell in cells]


def _sparse(line: str, unstated: list[str]) -> list[str]:
    texts = list(unstated)
    for index, value in _SPARSE_VALUE.findall(line.strip()[1:-1]):
        texts[int(index)] = _split(value)[0]
    return texts


def _typed(text: str, kind: str) -> Any:
    if text == "?":
        return None
    if kind.lower() == "integer":
        with suppress(ValueError):  # a float would lose a long game's last moves
            return int(text)
    return (float(text) if text else None) if kind.lower() in ("numeric", "real", "integer") else text
