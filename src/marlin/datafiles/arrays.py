"""NumPy's ``.npy`` and ``.npz`` files, read a run of rows at a time. Nothing is ever unpickled."""

from __future__ import annotations

import warnings
import zipfile
from collections.abc import Iterator
from math import prod
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from marlin.datafiles.content import Content
from marlin.datafiles.lines import MAX_LINE
from marlin.datafiles.rows import BATCH_ROWS, SAMPLE_ROWS, Batch, Notify
from marlin.datafiles.tables import table_of
from marlin.datafiles.values import as_list
from marlin.errors import InputError
from marlin.notation.detect import is_position_name
from marlin.notation.layouts import layout_of
from marlin.notation.options import Options
from marlin.notation.text import quote

_RUN_BYTES = 1 << 22


class StoredArray:
    """One array of a file: the whole of an ``.npy``, or a `member` of an ``.npz``."""

    def __init__(
        self, content: Content, archive: zipfile.ZipFile | None = None, member: str = "board"
    ) -> None:
        self._content = content
        self._archive = archive
        self._member = member
        self.name = member.removesuffix(".npy")
        with self.open() as stream:
            self.shape, self._by_column, self.dtype = self._header(stream)
            self._start = stream.tell()
        self.row_bytes = prod(self.shape[1:]) * self.dtype.itemsize
        size = archive.getinfo(member).file_size if archive else content.size
        if not self.dtype.hasobject and self._start + prod(self.shape) * self.dtype.itemsize > size:
            raise self._fault(f"is truncated: it should have shape {str(self.shape)[:80]}")

    def open(self) -> IO[bytes]:
        """The array as an ``.npy`` stream."""
        return self._archive.open(self._member) if self._archive else self._content.open()

    def require_rows(self) -> None:
        """Refuse an array that cannot be read row by row."""
        if self.dtype.hasobject:
            raise self._fault("holds pickled objects: save it as numbers or as text")
        if not 0 < self.row_bytes <= MAX_LINE:
            raise InputError(f"A row of the array {quote(self.name)} must take 1 to {MAX_LINE:,} bytes")

    def runs(self, step: int) -> Iterator[Any]:
        """The rows, so many at a time."""
        count = self.shape[0] if self.shape else 1
        if self._by_column and count:
            # Rows do not lie together in Fortran order, so the file is mapped, and a compressed one expanded.
            if self._archive or self._content.gzipped:
                self._content, self._archive = Content.copy_of(self.open(), self._content.scratch), None
            for start in range(0, count, step):
                whole = np.memmap(self._content.file, self.dtype, "r", self._start, self.shape or (1,), "F")
                yield np.array(whole[start : start + step], order="C")
            return
        with self.open() as stream:
            stream.read(self._start)
            for start in range(0, count, step):
                rows = min(step, count - start)
                if len(data := stream.read(rows * self.row_bytes)) < rows * self.row_bytes:
                    raise self._fault("is truncated")
                yield np.frombuffer(data, self.dtype).reshape(rows, *self.shape[1:])

    def _header(self, stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
        try:
            with warnings.catch_warnings(action="ignore"):
                version, _ = npy.read_magic(stream)
                header = (npy.read_array_header_1_0 if version == 1 else npy.read_array_header_2_0)(stream)
                if version == 3 and header[2].names:  # NumPy has no public reader for its UTF-8 header
                    header[2].names = tuple(name.encode("latin-1").decode() for name in header[2].names)
        except (
            ValueError,
            SyntaxError,
            TokenError,
            TypeError,
            OverflowError,
            RecursionError,
            MemoryError,
            IndexError,
        ):
            raise self._fault("has a damaged header") from None
        shape, _, dtype = header
        if min(shape, default=0) < 0 or len(shape) > 32 or dtype.shape or bool in map(type, shape):
            raise self._fault(f"has a damaged header: no array has shape {str(shape)[:80]}")
        return header

    def _fault(self, what: str) -> InputError:
        return InputError(f"The array {quote(self.name)} {what}")


class NumpyFile:
    """A file whose arrays have a row for each position. Arrays of any other length are not fields."""

    unit = "row"

    def __init__(
        self, content: Content, archive: zipfile.ZipFile | None, options: Options, notify: Notify
    ) -> None:
        members = [name for name in archive.namelist() if name.endswith(".npy")] if archive else ["board"]
        if not members:
            raise InputError(
                "This archive holds neither NumPy arrays nor a workbook: save a spreadsheet as CSV"
            )
        self.arrays = [StoredArray(content, archive, member) for member in members]
        owners = {name: array for array in self.arrays for name in array.dtype.names or [array.name]}
        named = [array for name, array in owners.items() if is_position_name(name, options)]
        shape = max(named or self.arrays, key=lambda array: prod(array.shape) * array.dtype.itemsize).shape
        if not shape or shape in _shapes_of_one_board(shape, options):
            raise InputError(f"An array of shape {shape} is not a batch: put a single board in a list")
        self._fields = [array for array in self.arrays if array.shape[:1] == shape[:1]]
        for array in self._fields:
            array.require_rows()
        self.columns = [name for name, array in owners.items() if array in self._fields]
        others = {name: array for name, array in owners.items() if name not in self.columns}
        self._constants = [
            (name, as_list(next(array.runs(1)))[0])
            for name, array in others.items()
            if array.shape in ((), (1,)) and array.dtype.kind in "biufU" and array.row_bytes
        ]
        if others:
            notify(f"Only .npz output keeps the arrays without a row for each position: {', '.join(others)}")
        sample = zip(*map(as_list, next(self._columns(SAMPLE_ROWS), [])), strict=True)
        self._table = table_of(self.columns, list(sample), options, notify)

    def batches(self) -> Iterator[Batch]:
        done = 0
        for columns in self._columns(BATCH_ROWS):
            numbers = range(done + 1, done + len(columns[0]) + 1)
            done += len(numbers)
            yield self._table.batch(numbers, columns)._replace(constants=self._constants)

    def _columns(self, rows: int) -> Iterator[list[Any]]:
        step = max(1, min(rows, _RUN_BYTES // sum(array.row_bytes for array in self._fields)))
        for runs in zip(*(array.runs(step) for array in self._fields), strict=True):
            columns: dict[str, Any] = {}
            for array, run in zip(self._fields, runs, strict=True):
                names = array.dtype.names
                columns |= {name: run[name] for name in names} if names else {array.name: run}
            yield [columns[name] for name in self.columns]


def _shapes_of_one_board(shape: tuple[int, ...], options: Options) -> list[tuple[int, ...]]:
    width, height = options.geometry.width, options.geometry.height
    if not options.arrays_only:
        return [(height, width), (width, height), (height, width, 2)]
    return [layout_of(shape if options.planes else (), (), options).shape(options.geometry)]
