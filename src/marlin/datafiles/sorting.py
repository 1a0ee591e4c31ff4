"""Sorting the rows of a batch by kind, so that NumPy can read all those of a common kind at once.

This is only a faster way to the positions that `read_value` gives, and any row in doubt is left to that.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marlin.datafiles.rows import Batch
from marlin.datafiles.values import as_list
from marlin.errors import InputError
from marlin.game.geometry import Geometry, geometry_of
from marlin.notation import detect
from marlin.notation.advice import SAMPLE_ROWS
from marlin.notation.arrays import decode
from marlin.notation.boards import Board, read_board
from marlin.notation.layouts import layout_for
from marlin.notation.reading import Options
from marlin.notation.recover import upside_down
from marlin.notation.spreadsheet import KEPT_DIGITS
from marlin.notation.stacks import Grids, Mask, Prover, Stack, add_votes
from marlin.notation.survey import Survey
from marlin.notation.turns import with_fields
from marlin.position import Position, require_unfinished

FEWEST_ROWS = 64
"""Fewer rows are read one by one."""

Places = NDArray[np.intp]

_BOARD_BYTES = 128
_RULE_BYTES = np.array([0, 1, -2, -1])
_SEPARATED = re.compile(r"[0-9](?:(?:, ?| )[0-9])+|\[[0-9](?:, ?[0-9])+\]")
_WITHOUT_SEPARATORS = str.maketrans("", "", "[], ")
_AS_DIGITS = b"0123456789".ljust(256, b"?")


class Boards(NamedTuple):
    """Rows as unfinished games, or as the reasons why they are none."""

    numbers: NDArray[np.int64]
    boards: NDArray[np.int8]
    """For each row its width and height, its cells as in `Grids`, zeros, and two bytes that are zero in the
    standard game: the line's length less four, and the cylinder. A bad row has only zeros."""
    errors: NDArray[np.object_]

    @staticmethod
    def blank(numbers: Sequence[int]) -> Boards:
        """These rows, without a board or an error."""
        count = len(numbers)
        return Boards(np.array(numbers), np.zeros((count, _BOARD_BYTES), np.int8), np.full(count, None))

    def put(self, places: Places, grids: Grids, geometry: Geometry) -> None:
        """Fill in some rows."""
        width, height, connect, cylinder = geometry.rules
        self.boards[places[:, None], _RULE_BYTES] = width, height, connect - 4, cylinder
        self.boards[places, 2 : 2 + geometry.cells] = grids.reshape(len(grids), geometry.cells)


def packed(position: Position) -> bytes:
    """A position as a row of `Boards.boards`."""
    width, height, connect, cylinder = position.rules
    cells = (cell for row in position.grid for cell in row)
    return bytes((width, height, *cells)).ljust(_BOARD_BYTES - 2, b"\0") + bytes(
        ((connect - 4) % 256, cylinder)
    )


def has_variant(boards: NDArray[np.int8]) -> bool:
    """Whether any of some `Boards.boards` has other rules than the standard ones."""
    return bool(boards[:, -2:].any())


def by_rules(boards: NDArray[np.int8]) -> Iterator[tuple[Geometry, Places]]:
    """Each game that some `Boards.boards` are of, with its rows."""
    codes = np.ascontiguousarray(boards[:, _RULE_BYTES]).view(np.uint32).ravel()
    for code in np.unique(codes[codes > 0]).tolist():
        places = np.flatnonzero(codes == code)
        width, height, longer, cylinder = boards[places[0], _RULE_BYTES].tolist()
        yield geometry_of(width, height, 4 + longer, cylinder), places


class _Games(NamedTuple):
    """Strings of digits that are unfinished games, counted from 0 if they have a 0 and otherwise from 1."""

    geometry: Geometry
    places: Places
    digits: NDArray[np.bytes_]
    grids: Grids
    from_one: Mask
    from_zero: Mask


class Sorted(NamedTuple):
    """A batch that is parsed as far as it can be before the file's reading is settled."""

    numbers: Sequence[int]
    games: _Games | None
    stacks: list[tuple[Places, Stack]]
    rest: dict[int, Any]

    def under(self, options: Options, prover: Prover) -> Boards:
        """The rows under the settled options."""
        found = Boards.blank(self.numbers)

        def read(
            place: int, reader: Callable[[Any, Options], Any], value: Any, told: Options = options
        ) -> None:
            try:
                require_unfinished(position := reader(value, told).position)
                found.boards[place] = np.frombuffer(packed(position), np.int8)
            except InputError as error:
                found.errors[place] = str(error)

        if games := self.games:
            legal, grids = games.from_zero if options.zero_based else games.from_one, games.grids
            if options.zero_based:
                grids = np.where(games.from_one[:, None, None], np.roll(grids, 1, axis=2), grids)
            found.put(games.places[legal], grids[legal], games.geometry)
            for place, digits in zip(games.places[~legal], games.digits[~legal], strict=True):
                read(place, detect.read_value, digits.decode(), options.on(games.geometry))
        for places, stack in self.stacks:
            proven = prover(grids := stack.under(options), stack.like.geometry)
            found.put(places[proven], grids[proven], stack.like.geometry)
            for index in np.flatnonzero(~proven).tolist():
                read(places[index], read_board, stack.board(index))
        for place, value in self.rest.items():
            read(place, detect.read_value, value)
        return found


def sort_rows(batch: Batch, unit: str, survey: Survey, prover: Prover) -> Sorted:
    """Parse a batch, and add it to the survey."""
    values, options = batch.values, survey.options
    survey.keep(as_list(values[:SAMPLE_ROWS]))
    left = np.ones(len(values), bool)
    games, stacks = None, []

    def place_in(places: Places) -> Callable[[int], str]:
        return lambda index: f"{unit} {batch.numbers[places[index]]}"

    if len(values) >= FEWEST_ROWS:
        bare, told = _without_common_rules(values, options)
        if stacks := _stacked(bare, told):
            left[stacks[0][0]] = False
        elif games := _played(as_list(bare), told, prover):
            left[games.places] = False
            add_votes(
                survey.base,
                games.from_one,
                games.from_zero,
                games.from_one | games.from_zero,
                place_in(games.places),
            )
            survey.moves_at_stake += int(np.count_nonzero(games.grids[games.from_one & games.from_zero]))
            survey.rows += len(games.places)
    rest = {place: as_list(values[place : place + 1])[0] for place in np.flatnonzero(left).tolist()}
    if len(rest) >= FEWEST_ROWS:
        stacks += _parsed(rest, options)
    for place, value in rest.items():
        survey.add(f"{unit} {batch.numbers[place]}", value)
    for places, stack in stacks:
        for index in np.flatnonzero(stack.survey(survey, prover, place_in(places))).tolist():
            survey.add(place_in(places)(index), stack.board(index))
    return Sorted(batch.numbers, games, stacks, rest)


def _without_common_rules(values: Sequence[Any], options: Options) -> tuple[Sequence[Any], Options]:
    """If all rows state the same rules and no turn: their bare positions, and options with those rules."""
    first = values[0]
    if all(type(v) is detect.RowValues and len(v.values) == 1 and v.fields == first.fields for v in values):
        with suppress(InputError):
            if (told := with_fields(first.fields, options)).turn is None:
                return [value.values[0] for value in values], told
    return values, options


def _stacked(values: Any, options: Options) -> list[tuple[Places, Stack]]:
    """The rows that are arrays of numbers in the same layout as the fullest of them."""
    with suppress(InputError, ValueError, TypeError, OverflowError):
        if not isinstance(values[0], list | tuple | np.ndarray):
            return []
        is_numeric = isinstance(values, np.ndarray) and values.dtype.kind in "biuf"
        boards = values if is_numeric else np.array(values, np.float64)
        flat = boards.reshape(len(boards), -1)[:FEWEST_ROWS]
        fullest = int(((flat != 0).sum(axis=1) + flat.shape[1] * (flat < 0).any(axis=1)).argmax())
        like = detect.parse(as_list(values[fullest : fullest + 1])[0], options)
        if isinstance(like, Board) and (
            options.arrays_only or like.layout or like.geometry is options.geometry
        ):
            layout = layout_for(boards.shape[1:], options, like.layout or ("signed" if like.signed else None))
            if flat.shape[1] == np.prod(layout.shape(like.geometry)):
                grids, known = decode(boards, layout, like.geometry)
                if grids[fullest].tobytes() == like.cells:
                    places = np.flatnonzero(known.all(axis=1))
                    return [(places, Stack(like, grids[places]))]
    return []


def _parsed(rest: dict[int, Any], options: Options) -> list[tuple[Places, Stack]]:
    """Take the boards out of `rest`, parsed one by one and stacked with their likes."""
    alike: dict[Board, dict[int, bytes]] = defaultdict(dict)
    for tried, (place, value) in enumerate(rest.items()):
        if tried == FEWEST_ROWS // 4 and not alike:
            break
        with suppress(InputError, ValueError):
            [(part, told)] = detect.parts(value, options)
            board = detect.parse(part, told)
            if isinstance(board, Board) and board.turned in (
                None,
                upside_down(board.cells, board.geometry.width),
            ):
                alike[board._replace(cells=b"", turned=board.turned and b"?")][place] = board.cells
    stacks = []
    for like, boards in alike.items():
        if len(boards) >= FEWEST_ROWS // 4:
            grids = np.frombuffer(b"".join(boards.values()), np.int8)
            shape = (len(boards), like.geometry.height, like.geometry.width)
            stacks.append((np.array(list(boards)), Stack(like, grids.reshape(shape))))
            for place in boards:
                del rest[place]
    return stacks


def _played(values: Sequence[Any], options: Options, prover: Prover) -> _Games | None:
    """The rows that list their moves as digits, played out side by side."""
    geometry = options.geometry
    if options.arrays_only or geometry.width > 9:
        return None
    all_digits = set(map(type, values)) == {str} and (text := "".join(values)).isascii() and text.isdigit()
    digits = np.array(values if all_digits else list(map(_digits, values)), f"S{geometry.cells}")
    codes = digits.view(np.uint8).reshape(len(digits), geometry.cells)
    lengths = np.strings.str_len(digits)
    from_one, from_zero = (
        ~(codes == ord("0")).any(axis=1),
        (highest := codes.max(axis=1)) < ord("0") + geometry.width,
    )
    from_one &= highest <= ord("0") + geometry.width
    rounded = (lengths > KEPT_DIGITS) & (codes[:, KEPT_DIGITS:].max(axis=1, initial=0) == ord("0"))
    places = np.flatnonzero((from_one | from_zero) & (lengths > 0) & (lengths < geometry.cells) & ~rounded)
    if len(places) < FEWEST_ROWS // 4:
        return None
    columns = codes[places].view(np.int8) - (ord("0") + from_one[places, None].view(np.int8))
    grids, fitted = _dropped(columns, geometry)
    fitted[fitted] = prover(grids[fitted], geometry)  # with no line at the end, there was none on the way
    places = places[fitted]
    return _Games(geometry, places, digits[places], grids[fitted], from_one[places], from_zero[places])


def _digits(value: Any) -> str:
    """The moves in a value as a string of digits; empty if it is anything else."""
    if type(value) is str:
        if value.isascii() and value.isdigit():
            return value
        return (
            value.translate(_WITHOUT_SEPARATORS) if len(value) < 400 and _SEPARATED.fullmatch(value) else ""
        )
    if type(value) is list and set(map(type, value)) == {int} and 0 <= min(value) <= max(value) <= 9:
        return bytes(value).translate(_AS_DIGITS).decode()
    return ""


def _dropped(columns: NDArray[np.int8], geometry: Geometry) -> tuple[Grids, Mask]:
    """The grids after each row's columns, which end at a negative one, and whether all the discs fitted."""
    count, width, height = len(columns), geometry.width, geometry.height
    # A spare column takes the moves after a game's end, and a spare row those that overflow.
    stacks = np.zeros((count, width + 1, height + 1), np.int8)
    heights, cells = np.zeros(count * (width + 1), np.int8), stacks.reshape(-1)
    starts = np.arange(count) * (width + 1)
    for ply, played in enumerate(np.where(columns < 0, np.int8(width), columns).T):
        at = starts + played
        rows = heights[at]
        cells[at * (height + 1) + rows] = 1 + ply % 2
        heights[at] = np.minimum(rows + 1, height)
    grids = stacks[:, :width, height - 1 :: -1].transpose(0, 2, 1)
    return np.ascontiguousarray(grids), stacks[:, :width, height].max(axis=1) == 0
