"""Writing the input's rows with their labels, as the type of file that the output's name asks for."""

from __future__ import annotations

import gzip
import io
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import IO, Any, cast

from marlin.datafiles.delimited import Delimited, TableForm
from marlin.datafiles.labels import LABEL_FIELDS, Labelled, kept_names
from marlin.datafiles.npz import write_npz
from marlin.datafiles.rows import Batch, Source
from marlin.datafiles.sources import suffix_of
from marlin.datafiles.spelling import cell_texts, json_labels, json_texts, table_labels
from marlin.datafiles.values import as_json
from marlin.errors import InputError

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
_JSON = (".jsonl", ".ndjson", ".json")
_ENCODINGS = {"utf-8": "a byte order mark", "cp1252": "Windows-1252"}


class Writer:
    """How to write the file at `path`. Making one refuses an output that cannot be written."""

    def __init__(self, path: Path, keep_dialect: bool = False) -> None:
        self._suffix = ".jsonl" if str(path) == "-" else suffix_of(path)
        self._gzipped = path.name.lower().endswith(".gz")
        if self._suffix not in (*_JSON, *_DELIMITERS, ".parquet", ".npz"):
            raise InputError(
                f"The name {path.name} does not tell the output's type: end it in .jsonl, .csv, .tsv, "
                ".txt, .parquet or .npz"
            )
        if self._suffix == ".parquet":
            import_module("marlin.datafiles.parquet")
        if self._gzipped and self._suffix in (".parquet", ".npz"):
            raise InputError(f"A {self._suffix} file is compressed already: drop the .gz")
        if keep_dialect and self._suffix not in _DELIMITERS:
            raise InputError("--keep-dialect is for an output that ends in .csv, .tsv or .txt")
        self._keep_dialect = keep_dialect
        self._form = TableForm(_DELIMITERS.get(self._suffix, ","))
        self.needs_columns = self._suffix not in _JSON

    def suit(self, source: Source) -> str | None:
        """Get ready for a source, and say if the output will be saved unlike it."""
        if not (isinstance(source, Delimited) and self._suffix in _DELIMITERS):
            return None
        delimiter, encoding, marked, _ = source.form
        traits = [] if delimiter in ",\t" else [f"{delimiter!r} between cells"]
        if marked or encoding != "utf-8":
            traits.append(_ENCODINGS.get(encoding) or encoding[:6].upper())
        if self._keep_dialect:
            self._form = source.form
        elif traits:
            return f"The input has {' and '.join(traits)}, unlike the output: --keep-dialect keeps that"
        return None

    def write(self, file: IO[bytes], labelled: Labelled) -> None:
        """Write every row. The bytes depend on the rows and labels alone."""
        with gzip.GzipFile("", "wb", 6, file, mtime=0) if self._gzipped else nullcontext(file) as opened:
            stream = cast(IO[bytes], opened)
            if self._suffix in _DELIMITERS:
                _write_table(stream, labelled, self._form)
            else:
                {".parquet": _write_parquet, ".npz": write_npz}.get(self._suffix, _write_json_lines)(
                    stream, labelled
                )


def _write_json_lines(file: IO[bytes], labelled: Labelled) -> None:
    rules, ours = labelled.rule_columns(), labelled.rule_names + LABEL_FIELDS
    for batch, labels in labelled.batches():
        endings = json_labels(labels)
        if stated := rules(len(endings)):
            form = "".join(f'"{name}": %s, ' for name in labelled.rule_names) + "%s"
            endings = list(map(form.__mod__, zip(*map(json_texts, stated), endings, strict=True)))
        if isinstance(batch.fields, list):
            done = 0
            for names, records in groupby(batch.fields, tuple):
                rows = [record.values() for record in records]
                columns = list(zip(*rows, strict=True))
                file.write(_json_lines(kept_names(names, ours), columns, endings[done : done + len(rows)]))
                done += len(rows)
        else:
            file.write(_json_lines(kept_names(batch.fields, ours), batch.fields.values(), endings))


def _json_lines(names: list[str], columns: Iterable[Sequence[Any]], endings: list[str]) -> bytes:
    keys = (as_json(name).replace("%", "%%") for name in names)
    line = "{" + "".join(f"{key}: %s, " for key in keys) + "%s}\n"
    rows = zip(*map(json_texts, columns), endings, strict=True)
    return "".join(map(line.__mod__, rows)).encode(errors="backslashreplace")


def _write_table(file: IO[bytes], labelled: Labelled, form: TableForm) -> None:
    columns, width, delimiter = labelled.columns, labelled.width, form.delimiter
    scores, rules = [f"score_{column + 1}" for column in range(width)], labelled.rule_columns()
    ours = [*labelled.rule_names, "score", *scores, "best_moves", "outcome", "error"]
    text = io.TextIOWrapper(file, form.encoding, "backslashreplace", newline="")
    try:
        text.write("\ufeff" * form.marked + f"sep={delimiter}\r\n" * form.declared)
        text.write(delimiter.join(cell_texts([*kept_names(columns, ours), *ours], delimiter)) + "\r\n")
        for batch, labels in labelled.batches():
            cells = _own_cells(batch, columns, delimiter)
            cells += [cell_texts(column, delimiter) for column in rules(len(batch.numbers))]
            rows = zip(*cells, table_labels(labels, width, delimiter), strict=True)
            text.write("\r\n".join(map(delimiter.join, rows)) + "\r\n")
    finally:
        text.detach()


def _own_cells(batch: Batch, columns: list[str], delimiter: str) -> list[Sequence[str]]:
    """The input's fields by column. Rows that have few of them come already joined, in one."""
    if isinstance(batch.fields, dict) or 2 * sum(map(len, batch.fields)) >= len(batch.fields) * len(columns):
        return [cell_texts(batch.column(name), delimiter) for name in columns]
    places, rows = {name: place for place, name in enumerate(columns)}, []
    for record in batch.fields:
        cells = [""] * len(columns)
        for name, text in zip(record, cell_texts(list(record.values()), delimiter), strict=True):
            cells[places[name]] = text
        rows.append(delimiter.join(cells))
    return [rows]


def _write_parquet(file: IO[bytes], labelled: Labelled) -> None:
    from marlin.datafiles.parquet import write_parquet

    write_parquet(file, labelled)
