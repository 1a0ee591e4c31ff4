"""Parquet files, through pyarrow. The only module that imports it."""

from __future__ import annotations

import json
import re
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


class ParquetFile:
    """A Parquet file, or a folder with its files. The position is in one column, or spread over many."""

    unit = "row"

    def __init__(self, stored: Content | tuple[Path, list[Path]], options: Options, notify: Notify) -> None:
        self._stored = stored
        count = expanded = 0
        with _naming_damage():
            schemas = []
            for opened, size in self._files():
                file = opened()
                count += file.metadata.num_rows
                require_bounded(pages := _least_bytes(file.metadata), size)
                expanded += pages + _text_bytes(opened, file.schema, size)
                schemas.append(file.schema_arrow)
            self._step = max(1, min(BATCH_ROWS, _BATCH_BYTES * count // max(1, expanded)))
            self._own_names = schemas[0].names
            self.schema = schemas[0] if isinstance(stored, Content) else self._folder(schemas).schema
            self.columns = distinct(self.schema.names)
        sample = islice(zip(*next(self._values(), []), strict=True), SAMPLE_ROWS)
        self._table = table_of(self.columns, list(sample), options, notify)

    def batches(self) -> Iterator[Batch]:
        done = 0
        for columns in self._values():
            numbers = range(done + 1, done + len(columns[0]) + 1)
            done += len(numbers)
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
        fields = list(map(pa.field, map(_sound, names), inferred))
        metadata = {}
        batches = (list(map(_array, map(batch.column, columns), inferred)) for batch in source.batches())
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


def _array(column: Any, kind: Any = None) -> Any:
    """A column in a type, or in the one that pyarrow finds for it."""
    if kind == pa.string():
        return pa.array(
            [None if value is None else _sound(as_text(value)) for value in as_list(column)], kind
        )
    if isinstance(column, np.ndarray) and column.ndim > 1 and column.size:
        array = pa.array(column.ravel().astype(column.dtype.newbyteorder("=")))
        for length in reversed(column.shape[1:]):
            array = pa.ListArray.from_arrays(np.arange(0, len(array) + 1, length, dtype=np.int32), array)
        return array if kind is None else array.cast(kind)
    return pa.array(as_list(column), kind)


def _types_of(batches: Iterable[Batch], columns: list[str]) -> list[Any]:
    """The type that holds every value of each column, or else text."""
    kinds, too_long = dict.fromkeys(columns, pa.null()), set()
    for batch in batches:
        for name in (name for name in batch.names() if kinds[name] != pa.string()):
            try:
                found = _array(batch.column(name))
                both = [pa.schema({"": kinds[name]}), pa.schema({"": found.type})]
                kinds[name] = pa.unify_schemas(both, promote_options="permissive").types[0]
            except (pa.ArrowException, OverflowError, UnicodeError):
                kinds[name] = pa.string()
                continue
            while pa.types.is_list(found.type):
                found = found.flatten()
            if found.type == pa.int64() and (compute.max(compute.abs(found)).as_py() or 0) > 1 << 53:
                too_long.add(name)  # for a float, should another batch have one
    # An object is kept as its JSON, since each row's may have other fields.
    return [
        pa.string() if re.search("struct|null" + "|double" * (name in too_long), str(kind)) else kind
        for name, kind in kinds.items()
    ]
