"""Labelled rows as a NumPy archive: an array for each field and each label, and targets to train on."""

from __future__ import annotations

import pickle
import re
import shutil
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from marlin.datafiles.arrays import NumpyFile
from marlin.datafiles.content import Spool
from marlin.datafiles.labels import FULL, LABEL_FIELDS, Labelled, Labels, Regrouped, kept_names
from marlin.datafiles.rows import BATCH_ROWS, distinct
from marlin.datafiles.values import as_list, as_text
from marlin.errors import InputError

LONGEST_TEXT = 4096
"""Every row of an array is as long as its longest."""


def write_npz(file: IO[bytes], labelled: Labelled) -> None:
    """A NumPy input's arrays are copied as they are. Any other input gets its boards as an array too."""
    source, width = labelled.source, labelled.width
    count = longest_error = 0
    for labels in labelled.labels():
        count += len(labels.scores)
        longest_error = max([longest_error, *map(len, labels.errors[labels.bad])])

    def floats(scores: Any) -> Any:
        return np.where(scores > FULL, scores, np.float32("nan"))

    def policy(labels: Labels) -> Any:
        best = labels.best[:, :width]
        return best / np.maximum(1, best.sum(axis=1, keepdims=True))

    forms: dict[str, tuple[str, tuple[int, ...], Callable[[Labels], Any]]] = {
        "score": ("<f4", (), lambda labels: floats(labels.score)),
        "scores": ("<f4", (width,), lambda labels: floats(labels.scores[:, :width])),
        "best_moves": ("?", (width,), lambda labels: labels.best[:, :width]),
        "outcome": ("<U4", (), lambda labels: labels.outcomes()),
        "error": (f"<U{longest_error or 1}", (), lambda labels: np.where(labels.bad, labels.errors, "")),
        "policy": ("<f4", (width,), policy),
        "value": ("<f4", (), lambda labels: np.sign(floats(labels.score))),
    }
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, ExitStack() as scratch:

        def write(name: str, dtype: Any, shape: tuple[int, ...], runs: Iterable[NDArray[Any]]) -> None:
            while f"{name}.npy" in archive.namelist():  # an input's own `policy` or `value` keeps its name
                name = f"marlin_{name}"
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": (count, *shape)}
                npy.write_array_header_1_0(member, header)
                for run in runs:
                    member.write(run.astype(dtype).tobytes())

        spool, ours = Spool(scratch), labelled.rule_names + LABEL_FIELDS
        if isinstance(source, NumpyFile):
            names = kept_names([array.name for array in source.arrays], ours)
            for array, name in zip(source.arrays, names, strict=True):
                with array.open() as stream, archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    shutil.copyfileobj(stream, member)
        else:
            columns = {name: _Column(name) for name in labelled.columns}
            for batch in source.batches():
                for name, column in columns.items():
                    column.add(batch.column(name), spool)
            names = kept_names(distinct(re.sub(r"[/\\\0\ud800-\udfff]", "_", n) for n in columns), ours)
            for name, column in zip(names, columns.values(), strict=True):
                write(name, *column.form(spool))
            height = _height(labelled)
            write("boards", "i1", (height, width, 2), (_planes(b, height, width) for b in labelled.boards()))
        rules, stated = labelled.rule_columns(), {name: _Column(name) for name in labelled.rule_names}
        while run := rules(BATCH_ROWS):
            for column, values in zip(stated.values(), run, strict=True):
                column.add(values, spool)
        for name, column in stated.items():
            write(name, *column.form(spool))
        for name, (dtype, shape, convert) in forms.items():
            runs = iter(partial(Regrouped(labelled.labels()).take, BATCH_ROWS), None)
            write(name, dtype, shape, map(convert, runs))


class _Column:
    """One field: numbers if every row has numbers of one shape, with NaN for a gap, and otherwise text."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._places: list[int] = []
        self._fits_a_float = True
        self._kinds: set[tuple[Any, tuple[int, ...]] | None] = set()

    def add(self, values: Sequence[Any], spool: Spool) -> None:
        self._places.append(spool.append(pickle.dumps(values)))
        self._fits_a_float &= all(abs(value) <= 1 << 53 for value in as_list(values) if type(value) is int)
        numbers = _numbers(values)
        self._kinds.add(None if numbers is None else (numbers.dtype, numbers.shape[1:]))

    def form(self, spool: Spool) -> tuple[Any, tuple[int, ...], Iterator[Any]]:
        """The array's type, the shape of a row, and its runs."""

        def runs(convert: Callable[[Any], Any]) -> Iterator[Any]:
            return (convert(pickle.loads(spool.record(place))) for place in self._places)

        kinds = [kind for kind in self._kinds if kind]
        if None not in self._kinds and len(shapes := {shape for _, shape in kinds}) == 1:
            dtype = np.result_type(*(dtype for dtype, _ in kinds))
            if dtype.kind != "f" or self._fits_a_float:
                return dtype, shapes.pop(), runs(_numbers)
        longest = max(runs(lambda values: max(map(len, _texts(values)), default=0)), default=0)
        if longest > LONGEST_TEXT:
            raise InputError(
                f"The field {self._name[:40]!r} has text of over {LONGEST_TEXT:,} characters, "
                "too long for an array: write .jsonl or .parquet"
            )
        return f"<U{longest or 1}", (), runs(lambda values: np.array(_texts(values), str))


def _texts(values: Sequence[Any]) -> list[str]:
    return list(map(as_text, as_list(values)))


def _numbers(values: Any) -> NDArray[Any] | None:
    """The values as an array of numbers, if they are such."""
    if not isinstance(values, np.ndarray):
        if any(isinstance(value, str) for value in values):
            return None
        with suppress(ValueError, OverflowError):
            values = np.array([np.nan if value is None else value for value in values])
    return values if isinstance(values, np.ndarray) and values.dtype.kind in "biuf" else None


def _height(labelled: Labelled) -> int:
    sizes = {
        (w, h) for boards in labelled.boards() for w, h in np.unique(boards[:, :2], axis=0).tolist() if w
    }
    if len(sizes) > 1:
        raise InputError(
            "The boards are of several sizes, which one array cannot hold: write .jsonl or .parquet"
        )
    return int(sizes.pop()[1]) if sizes else 0


def _planes(boards: NDArray[np.int8], height: int, width: int) -> NDArray[np.bool_]:
    """The ``pettingzoo`` layout: the discs of the side to move, and the opponent's. A bad row has none."""
    grids = boards[:, 2 : 2 + height * width].reshape(len(boards), height, width)
    mover = 1 + np.count_nonzero(grids, axis=(1, 2), keepdims=True) % 2
    return np.stack([grids == mover, grids == 3 - mover], axis=-1)
