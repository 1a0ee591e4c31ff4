"""What every kind of data file is read as: rows of named fields, each holding one position."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from marlin.datafiles.values import as_list
from marlin.errors import InputError
from marlin.game.cells import cell_name
from marlin.game.geometry import Geometry
from marlin.notation.detect import RowValues
from marlin.notation.options import options_of
from marlin.notation.reading import Options
from marlin.notation.rules import states_rules
from marlin.notation.text import field_name, quote
from marlin.notation.turns import TURN_FIELDS

BATCH_ROWS = 8192
_BATCH_LENGTH = 1 << 20
_NOTES_SHOWN = 10

BOARD_NAMES = ("board", "boards", "grid", "observation", "observations", "obs")
MOVES_NAMES = ("moves", "move_list", "move_sequence", "move_string", "sequence")
POSITION_NAMES = (*BOARD_NAMES, *MOVES_NAMES, "pos", "position", "positions")

Notify = Callable[[str], None]
Item = TypeVar("Item")


class Dialect(NamedTuple):
    """What the user has said about a file's positions. None leaves it to the file."""

    size: Geometry | None = None
    layout: str | None = None
    zero_based: bool | None = None
    first: str | None = None
    field: str | None = None
    """The name of the field that holds the position, or its column number from 1."""
    symbols: str | None = None
    planes: str | None = None
    bottom_first: bool = False
    top_first: bool = False
    column_major: bool = False
    blank_is_board: bool = False
    """Whether a blank line of plain text is the empty board, as it is for ``marlin solve``."""
    connect: int | None = None
    cylinder: bool | None = None

    @property
    def geometry(self) -> Geometry:
        """The rules given, with the standard game's for the rest."""
        return Options(connect=self.connect, cylinder=self.cylinder).on(self.size).geometry

    @property
    def options(self) -> Options:
        """What bears on a single position. A bad value is refused."""
        stated = {name: value for name, value in self._asdict().items() if name not in _OF_THE_FILE}
        return options_of(**stated).on(self.size)

    def position_fields(self, names: Iterable[str]) -> list[str]:
        """Those of a row's fields that hold its position, going by their names in any case."""
        plain = {name: field_name(name) for name in names}
        if self.field is not None:
            return (
                [self.field]
                if self.field in plain
                else [n for n in plain if plain[n] == field_name(self.field)]
            )
        # A layout speaks of boards, so with one a board's field is preferred to a field of moves.
        of_boards = self.layout or self.symbols or self.planes or self.column_major
        boards = [name for name in plain if plain[name] in BOARD_NAMES] if of_boards else []
        return boards or [name for name in plain if plain[name] in POSITION_NAMES]

    def square_fields(self, names: Sequence[str]) -> slice | None:
        """The run of columns that are named ``a1``, ``a2`` and so on, for the cells of a board by column."""
        plain, geometry = list(map(field_name, names)), self.geometry
        start = plain.index("a1") if "a1" in plain else len(plain)
        squares = [
            cell_name(column, row) for column in range(geometry.width) for row in range(geometry.height)
        ]
        return slice(start, start + len(squares)) if plain[start : start + len(squares)] == squares else None

    def no_position_field(self, names: Iterable[str]) -> str:
        """The message for fields among which the position was not found."""
        found = ", ".join(map(quote, list(names)[:12])) or "no fields"
        if self.field is not None:
            return f"There is no field {quote(self.field)} among {found}"
        return f"Cannot tell which of {found} holds the position: name it moves or board, or give --field"

    def require_position_fields(self, names: list[str]) -> list[str]:
        """The position's fields among a table's columns. A lone column needs no name."""
        if found := self.position_fields(names) or (names if len(names) == 1 and self.field is None else []):
            return found
        if self.field in [str(number) for number in range(1, len(names) + 1)]:
            return [names[int(self.field) - 1]]
        raise InputError(self.no_position_field(names))


_OF_THE_FILE = ("size", "field", "blank_is_board")


class Batch(NamedTuple):
    """A run of a file's rows. Any of its sequences may be a NumPy array."""

    numbers: Sequence[int]
    """Each row's line, or in a file without lines its place, from 1."""
    values: Sequence[Any]
    """What spells each row's position, or the `InputError` that says why nothing does."""
    fields: dict[str, Sequence[Any]] | list[dict[str, Any]]
    """By column, or else by row."""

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

    def fraction_read(self) -> float:
        """How far the current pass has come, from 0 to 1."""


def distinct(names: Iterable[str]) -> list[str]:
    """Names for columns: their own, but for one that is blank or is taken by an earlier column."""
    taken: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name.strip() or f"column_{number}"
        while name in taken:
            name = f"{name}_{number}"
        taken[name] = None
    return list(taken)


def context_fields(names: Iterable[str], others: Sequence[str]) -> list[str]:
    """The fields, apart from some `others`, that say whose turn it is or what the rules are."""
    plain = {name: field_name(name) for name in names if name not in others}
    return [name for name in plain if plain[name] in TURN_FIELDS or states_rules(plain[name])]


def row_values(positions: list[Any], context: dict[str, Any]) -> Sequence[Any]:
    """`Batch.values`, from the columns that hold positions (None for a gap) and those that bear on them."""
    if len(positions) == 1 and not context and (hasattr(positions[0], "dtype") or None not in positions[0]):
        return positions[0]  # type: ignore[no-any-return]
    values: list[Any] = []
    for at, row in enumerate(zip(*map(as_list, positions), strict=True)):
        given = [value for value in row if value is not None]
        fields = {name: column[at] for name, column in context.items()}
        values.append(RowValues(given, fields) if fields or len(given) != 1 else given[0])
    return values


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


class Notes:
    """What was assumed of a file, held back until the file is known to be readable."""

    def __init__(self) -> None:
        self._notes: dict[str, None] = {}

    def add(self, note: str) -> None:
        """Keep a note, unless it is here already."""
        self._notes[note] = None

    def tell(self, notify: Notify) -> None:
        """Pass on the first few."""
        for number, note in enumerate(list(self._notes)[:_NOTES_SHOWN], 1):
            notify(
                f"{note}. Further notes are not shown" if number == _NOTES_SHOWN < len(self._notes) else note
            )
