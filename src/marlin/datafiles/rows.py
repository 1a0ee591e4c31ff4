"""What every kind of data file is read as: rows of named fields, each holding one position."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple, Protocol, TypeVar

from marlin.datafiles.values import as_list
from marlin.notation.detect import is_position_name, position_field
from marlin.notation.options import Options
from marlin.notation.text import quote

BATCH_ROWS = 8192
SAMPLE_ROWS = 40
"""The first rows, which tell where a file keeps its positions."""
_BATCH_LENGTH = 1 << 20

Notify = Callable[[str], None]
Item = TypeVar("Item")


class Batch(NamedTuple):
    """A run of a file's rows. Any of its sequences may be a NumPy array."""

    numbers: Sequence[int]
    """Each row's line, or in a file without lines its place, from 1."""
    values: Sequence[Any]
    """What spells each row's position, or the `InputError` that says why nothing does."""
    fields: dict[str, Sequence[Any]] | list[dict[str, Any]]
    """By column, or else by row."""
    constants: Sequence[tuple[str, Any]] = ()
    """Fields that the file states once, for all its rows."""

    def names(self) -> Iterable[str]:
        """Every field that some row has."""
        return dict.fromkeys(chain(*self.fields) if isinstance(self.fields, list) else self.fields)

    def column(self, name: str) -> Sequence[Any]:
        """One field of every row, with None where a row lacks it."""
        if isinstance(self.fields, list):
            return [record.get(name) for record in self.fields]
        return self.fields[name] if name in self.fields else [None] * len(self.numbers)

    def records(self) -> list[dict[str, Any]]:
        """The fields by row."""
        if isinstance(self.fields, list):
            return self.fields
        rows = zip(*map(as_list, self.fields.values()), strict=True)
        return [dict(zip(self.fields, row, strict=True)) for row in rows]


class Source(Protocol):
    """An open data file. It can be read any number of times, one pass at a time."""

    unit: str
    """What `Batch.numbers` count: ``line`` or ``row``."""
    columns: list[str]
    """The fields that the file declares. The rows of a file without a header may have others."""

    def batches(self) -> Iterator[Batch]:
        """The rows in order, without the blank ones."""


def distinct(names: Iterable[str]) -> list[str]:
    """Names for columns: their own, but for one that is blank or is taken by an earlier column."""
    taken: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name.strip() or f"column_{number}"
        while name in taken:
            name = f"{name}_{number}"
        taken[name] = None
    return list(taken)


def field_of(records: Sequence[Mapping[str, Any]], options: Options, notify: Notify) -> str:
    """The field that holds a file's positions, with a note if its name does not say so."""
    field = position_field(records, options)
    if options.field is None and not is_position_name(field, options):
        notify(f"The only field that holds positions is {quote(field)}")
    return field


def in_runs(items: Iterable[Item], length_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Items in runs that are short enough, in number and in total length, to be a batch."""
    run: list[Item] = []
    length = 0
    for item in items:
        run.append(item)
        length += length_of(item)
        if len(run) == BATCH_ROWS or length > _BATCH_LENGTH:
            yield run
            run, length = [], 0
    if run:
        yield run
