"""Parquet files, through pyarrow. The only module that imports it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from marlin.datafiles.content import Content, require_bounded
from marlin.datafiles.labels import ABSENT, FULL, LABEL_FIELDS, Labelled, Labels, Regrouped, kept_names
from marlin.datafiles.rows import BATCH_ROWS, SAMPLE_ROWS, Batch, Notify, distinct
from marlin.datafiles.tables import table_of
from marlin.datafiles.values import as_list, as_text
from marlin.errors import InputError, MarlinError
from marlin.notation.options import Options

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
    from pyarrow import compute
except ImportError:
    raise MarlinError("Parquet files need pyarrow: pip install '.[parquet]' in a clone") from None

_BATCH_BYTES = 1 << 22
_LABEL_TYPES = (pa.int8(), pa.list_(pa.int8()), pa.list_(pa.int8()), pa.string(), pa.string())
_RULE_TYPES = (pa.string(), pa.int8(), pa.bool_())
_SCALAR_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), str: pa.string()}

Kind = tuple[int, type]
"""How deep in lists a value lies, and its type."""


class ParquetFile:
    """A Parquet file, or a folder with its files. The position is in one column, or spread over many."""

    unit = "row"

    def __init__(self, stored: Content | tuple[Path, list[Path]], options: Options, notify: Notify) -> None:
        self._stored = stored
        self._count = self._done = expanded = 0
        with _naming_damage():
            schemas = []
            for opened, size in self._files():
                file = opened()
                self._count += file.metadata.num_rows
                require_bounded(pages := _least_bytes(file.metadata), size)
                expanded += pages + _text_bytes(opened, file.schema, size)
                schemas.append(file.schema_arrow)
            self._step = max(1, min(BATCH_ROWS, _BATCH_BYTES * self._count // max(1, expanded)))
            self._own_names = schemas[0].names
            self.schema = schemas[0] if isinstance(stored, Content) else self._folder(schemas).schema
            self.columns = distinct(self.schema.names)
        sample = islice(zip(*next(self._values(), []), strict=True), SAMPLE_ROWS)
        self._table = table_of(self.columns, list(sample), options, notify)

    def fraction_read(self) -> float:
        return self._done / max(1, self._count)

    def batches(self) -> Iterator[Batch]:
        self._done = 0
        for columns in self._values():
            numbers = range(self._done + 1, self._done + len(columns[0]) + 1)
            self._done += len(numbers)
            yield self._table.batch(numbers, columns)

    def record_batches(self) -> Iterator[Any]:
        """The rows, with their own types."""
        with _naming_damage():
            if not isinstance(self._stored, Content):
                folder = self._folder([self.schema])
                ahead = {"batch_readahead": 0, "fragment_readahead": 0, "use_threads": False}
                yield from filter(len, folder.to_batches(batch_size=self._step, **ahead))
                return
            for opened, _ in self._files():
                yield from filter(len, opened().iter_batches(self._step, use_threads=False))

    def _values(self) -> Iterator[list[list[Any]]]:
        for batch in self.record_batches():
            with _naming_damage():
                columns = list(map(_plain_values, batch.columns))
            yield columns

    def _files(self) -> Iterator[tuple[Callable[..., Any], int]]:
        """For each file, what opens it, and its size."""
        reader = partial(pq.ParquetFile, buffer_size=1 << 20, pre_buffer=False)
        if isinstance(self._stored, Content):
            yield partial(reader, self._stored.open()), self._stored.size
            return
        for path in self._stored[1]:
            with path.open("rb") as file:
                yield partial(reader, file), path.stat().st_size

    def _folder(self, schemas: list[Any]) -> Any:
        """The folder as one table, with every file's columns and those that its subfolders' names give."""
        from pyarrow import dataset

        assert not isinstance(self._stored, Content)
        folder, paths = self._stored
        keys = {part.partition("=")[0] for part in paths[0].relative_to(folder).parent.parts}
        hive = None if keys <= set(self._own_names) else "hive"  # Polars writes its keys into the files too
        options = {"format": "parquet", "partitioning": hive, "partition_base_dir": str(folder)}
        found = dataset.dataset(list(map(str, paths)), **options)
        schema = pa.unify_schemas([*schemas, found.schema], promote_options="permissive")
        return dataset.dataset(list(map(str, paths)), schema=schema, **options)


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"The Parquet data is damaged: {(str(error) or '?').splitlines()[0][:200]}"
        ) from None


def _least_bytes(metadata: Any) -> int:
    """What a file expands to at least: its pages, or the size of its values where they encode runs."""
    lengths = [max(1, metadata.schema.column(at).length) for at in range(metadata.num_columns)]
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = ((group.column(at), length) for group in groups for at, length in enumerate(lengths))
    return sum(max(chunk.total_uncompressed_size, chunk.num_values * length) for chunk, length in chunks)


def _text_bytes(opened: Callable[..., Any], schema: Any, size: int) -> int:
    """What a file's text expands to, found without expanding it: it may store a value once for many rows."""
    paths, total = [leaf.path for leaf in schema if leaf.physical_type == "BYTE_ARRAY"], 0
    for batch in (
        opened(read_dictionary=paths).iter_batches(columns=paths, use_threads=False) if paths else ()
    ):
        require_bounded(total := total + sum(map(_bytes_in, batch.columns)), size)
    return total


def _bytes_in(column: Any) -> int:
    if pa.types.is_dictionary(column.type):
        return int(compute.sum(compute.binary_length(column.dictionary).take(column.indices)).as_py() or 0)
    if pa.types.is_struct(column.type):
        return sum(map(_bytes_in, column.flatten()))
    return _bytes_in(column.values) if hasattr(column, "values") else int(column.nbytes)


def _plain_values(column: Any) -> list[Any]:
    if (textual := _with_times_as_text(column.type)) != column.type:
        column = column.cast(textual)
    values: list[Any] = column.to_pylist()
    if pa.types.is_floating(column.type) and column.type.bit_width < 64:  # these may have lost digits
        short = np.float32 if column.type.bit_width == 32 else np.float16
        return [None if value is None else short(value) for value in values]
    return values


def _with_times_as_text(kind: Any) -> Any:
    """A type with text for every time in it, since Python's own times cannot hold nanoseconds."""
    if pa.types.is_temporal(kind):
        return pa.string()
    if pa.types.is_dictionary(kind):
        return _with_times_as_text(kind.value_type)
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_with_times_as_text(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(_with_times_as_text(kind.key_type), _with_times_as_text(kind.item_type))
    if pa.types.is_nested(kind) and hasattr(kind, "value_type"):
        inner = _with_times_as_text(kind.value_type)
        return kind if inner == kind.value_type else pa.large_list(inner)
    return kind


def write_parquet(file: IO[bytes], labelled: Labelled) -> None:
    """Write the input's columns, with their own types and metadata if it has any, and then the labels."""
    batches: Iterator[list[Any]]
    source, columns, labels = labelled.source, labelled.columns, Regrouped(labelled.labels())
    names, rules = kept_names(columns, labelled.rule_names + LABEL_FIELDS), labelled.rule_columns()
    if isinstance(source, ParquetFile):
        fields = [field.with_name(name) for field, name in zip(source.schema, names, strict=True)]
        metadata = _renamed(source.schema.metadata or {}, dict(zip(source.schema.names, names, strict=True)))
        batches = (batch.columns for batch in source.record_batches())
    else:
        inferred = _types_of(source.batches(), columns)
        fields = [
            pa.field(_sound(name), kind or pa.string()) for name, kind in zip(names, inferred, strict=True)
        ]
        metadata = {}
        batches = (_arrays_of(batch, columns, inferred) for batch in source.batches())
    fields += zip(labelled.rule_names, _RULE_TYPES, strict=False)
    schema = pa.schema([*fields, *zip(LABEL_FIELDS, _LABEL_TYPES, strict=True)], metadata or None)
    with pq.ParquetWriter(file, schema) as writer:
        for arrays in batches:
            run = labels.take(len(arrays[0]))
            assert run is not None
            stated = map(pa.array, rules(len(arrays[0])), _RULE_TYPES)
            writer.write_batch(pa.record_batch([*arrays, *stated, *_label_arrays(run)], schema=schema))


def _renamed(metadata: dict[bytes, bytes], names: dict[str, str]) -> dict[bytes, bytes]:
    """A file's metadata, in which pandas finds its index and its types under the columns' new names."""
    with suppress(KeyError, TypeError, ValueError, AttributeError):
        pandas = json.loads(metadata[b"pandas"])
        pandas["index_columns"] = [
            names.get(n, n) if isinstance(n, str) else n for n in pandas["index_columns"]
        ]
        for column in pandas["columns"]:
            if (name := names.get(column["field_name"], column["field_name"])) != column["field_name"]:
                column["field_name"] = column["name"] = name
        return metadata | {b"pandas": json.dumps(pandas).encode()}
    return metadata


def _label_arrays(labels: Labels) -> list[Any]:
    bad, best = labels.bad, labels.best

    def lists(values: Any, among: Any) -> Any:
        starts = np.concatenate([[0], among.sum(axis=1).cumsum()]).astype(np.int32)
        return pa.ListArray.from_arrays(starts, pa.array(values, mask=values == FULL), mask=pa.array(bad))

    present = labels.scores != ABSENT
    return [
        pa.array(labels.score, mask=bad),
        lists(labels.scores[present], present),
        lists((best.nonzero()[1] + 1).astype(np.int8), best),
        pa.array(labels.outcomes(), pa.string(), mask=bad),
        pa.array([error and _sound(error) for error in labels.errors], pa.string()),
    ]


def _sound(text: str) -> str:
    """Text without the lone surrogates that JSON allows."""
    return text.encode(errors="backslashreplace").decode()


def _arrays_of(batch: Batch, columns: list[str], types: list[Any]) -> list[Any]:
    arrays = []
    for name, kind in zip(columns, types, strict=True):
        column = batch.column(name)
        if _is_block_of_numbers(column):
            array = pa.array(np.ravel(column).astype(np.float64 if column.dtype.kind == "f" else np.int64))  # type: ignore[attr-defined]
            for length in reversed(np.shape(column)[1:]):
                array = pa.ListArray.from_arrays(np.arange(0, len(array) + 1, length, dtype=np.int32), array)
            arrays.append(array)
            continue
        values = as_list(column)
        if kind is None or kind == pa.string():
            values = [None if v is None else as_text(v).encode(errors="backslashreplace") for v in values]
        arrays.append(pa.array(values, kind or pa.string()))
    return arrays


def _is_block_of_numbers(column: Any) -> bool:
    """Whether a column is a NumPy array whose type alone tells its type in Parquet."""
    numeric = isinstance(column, np.ndarray) and column.dtype.kind in "iuf"
    return numeric and column.dtype not in (np.uint64, np.longdouble) and column.size > 0


def _types_of(batches: Iterable[Batch], columns: list[str]) -> list[Any]:
    """The type that holds every value of each column, or None where only text can."""
    kinds: dict[str, set[Kind]] = {name: set() for name in columns}
    for batch in batches:
        for name in columns:
            column = batch.column(name)
            _add_kinds(as_list(column[:1] if _is_block_of_numbers(column) else column), 0, kinds[name])
    return [_common_type(kinds[name]) for name in columns]


def _add_kinds(values: Iterable[Any], depth: int, kinds: set[Kind]) -> None:
    for value in values:
        if isinstance(value, list):
            kinds.add((depth, list))
            _add_kinds(value, depth + 1, kinds)
        elif type(value) is int and abs(value) > 1 << 53:  # an int64 may hold it, but no float does
            kinds.update([(depth, int), (depth, np.int64 if abs(value) < 1 << 63 else object)])
        elif type(value) is str and depth and _sound(value) != value:
            kinds.add((depth, object))
        elif value is not None:
            kinds.add((depth, float if isinstance(value, np.floating) else type(value)))


def _common_type(kinds: set[Kind]) -> Any:
    depth = sum(kind is list for _, kind in kinds)
    leaves = {kind for _, kind in kinds if kind is not list}
    if any(level != depth for level, kind in kinds if kind is not list):
        return None
    leaf = int if leaves == {int, np.int64} else float if leaves == {int, float} else None
    common = _SCALAR_TYPES.get(leaves.pop() if len(leaves) == 1 else leaf or object)
    for _ in range(depth if common else 0):
        common = pa.list_(common)
    return common
