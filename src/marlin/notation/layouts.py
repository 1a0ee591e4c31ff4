"""The ways that programs lay a board out in an array, and the parsing of one such board."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

from marlin.errors import InputError
from marlin.game.cells import cell_name
from marlin.game.geometry import Geometry
from marlin.notation.boards import Board
from marlin.notation.reading import Options
from marlin.notation.recover import upside_down
from marlin.notation.text import quote
from marlin.notation.turns import require_turn

UCI_OUTCOMES = ("win", "loss", "draw")
PLANES = {"x": 1, "o": 2, "mover": 1, "other": 2, "empty": 0, "skip": None}
"""Where each kind of plane holds a 1: in an empty cell, or for a disc of colour 1 or 2."""
STATED = "stated"
"""The name of a layout that the options alone describe."""


class Layout(NamedTuple):
    """Where an array keeps each cell, and what it writes there: `symbols`, or else 0 and 1 in `planes`."""

    name: str
    names: tuple[str, str]
    colours: str = "fixed"
    """As `Board.colours`."""
    symbols: tuple[Any, ...] = ()
    planes: tuple[str, ...] = ()
    top_first: bool = True
    column_major: bool = False
    planes_last: bool = False
    flat: bool = False

    @property
    def axes(self) -> str:
        """Outermost first: ``r`` for rows, ``c`` for columns, ``p`` for planes."""
        cells = "cr" if self.column_major else "rc"
        return cells if not self.planes else cells + "p" if self.planes_last else "p" + cells

    @property
    def codes(self) -> tuple[tuple[Any, ...], ...]:
        """What an empty cell, a disc of colour 1 and one of colour 2 hold, in each plane that is read."""
        if not self.planes:
            return tuple((symbol,) for symbol in self.symbols)
        read = [PLANES[plane] for plane in self.planes if plane != "skip"]
        return tuple(tuple(int(holds == owner) for holds in read) for owner in range(3))

    def shape(self, geometry: Geometry) -> tuple[int, ...]:
        """The length of each axis."""
        lengths = {"r": geometry.height, "c": geometry.width, "p": len(self.planes)}
        return tuple(lengths[axis] for axis in self.axes)


_MARKS, _LETTERS, _SIDES = ("mark 1", "mark 2"), ("x", "o"), ("the observer", "the opponent")
LAYOUTS = {
    layout.name: layout
    for layout in (
        Layout("kaggle", _MARKS, symbols=(0, 1, 2), flat=True),
        Layout("pettingzoo", _SIDES, "relative", planes=("mover", "other"), planes_last=True),
        Layout("openspiel", _LETTERS, planes=("x", "o", "empty"), top_first=False),
        Layout("uci", _LETTERS, symbols=("b", "x", "o"), top_first=False, column_major=True, flat=True),
        Layout("signed", ("+1", "-1"), "relative", symbols=(0, 1, -1)),
        Layout("columns", _MARKS, "counted", symbols=(0, 1, 2), top_first=False, column_major=True),
        Layout(
            "openspiel-egocentric", _SIDES, "relative", planes=("other", "mover", "empty"), top_first=False
        ),
    )
}


def layout_named(name: object) -> Layout:
    """The layout of this name; any other name is refused with the list."""
    layout = LAYOUTS.get(name.lower()) if isinstance(name, str) else None
    if layout is None:
        raise InputError(f"Unknown layout {quote(name)}: choose one of {', '.join(LAYOUTS)}")
    return layout


def layout_for(shape: tuple[int, ...], options: Options, assumed: str | None = None) -> Layout:
    """The layout that the options name or that is `assumed`, with whatever else they state."""
    name = options.layout or assumed
    layout = LAYOUTS[name] if name else Layout(STATED, _MARKS, "counted", symbols=(0, 1, 2))
    if options.symbols:
        symbols, (_, first, second) = tuple(map(plain, options.symbols)), options.symbols
        layout = layout._replace(names=(first, second), colours="fixed", symbols=symbols, planes=())
    if options.planes:
        relative = "mover" in options.planes
        layout = layout._replace(
            names=("the mover", "the other") if relative else _LETTERS,
            colours="relative" if relative else "fixed",
            planes=options.planes,
            planes_last=shape[0] != len(options.planes) == shape[2]
            if len(shape) == 3
            else layout.planes_last,
        )
    if options.column_major and not layout.column_major:
        layout = layout._replace(column_major=True, top_first=bool(options.layout) and layout.top_first)
    return layout if options.top_first is None else layout._replace(top_first=options.top_first)


@lru_cache(maxsize=64)
def offsets(layout: Layout, geometry: Geometry) -> tuple[tuple[int, ...], ...]:
    """For each plane read, where the cells stand in the flat array. They run by row, from the top."""
    shape = layout.shape(geometry)
    step = {axis: prod(shape[place + 1 :]) for place, axis in enumerate(layout.axes)}
    rows = range(geometry.height)[:: 1 if layout.top_first else -1]
    return tuple(
        tuple(
            plane * step.get("p", 0) + row * step["r"] + column * step["c"]
            for row in rows
            for column in range(geometry.width)
        )
        for plane, kind in enumerate(layout.planes or ["cells"])
        if kind != "skip"
    )


def geometry_for(shape: tuple[int, ...], layout: Layout, options: Options) -> Geometry:
    """The size of a board of this shape, flat or not. A shape sets the size unless the user has."""
    geometry = options.geometry
    expected = layout.shape(geometry)
    if shape in (expected, (prod(expected),)):
        return geometry
    if len(shape) == len(expected) and not options.sized:
        width, height = (shape[layout.axes.index(axis)] for axis in "cr")
        # Shown the standard board on its side, suspect the layout before believing in a 6x7 board.
        if (height, width) != (geometry.width, geometry.height) and min(width, height) >= 4:
            other = options.board(width, height)
            if layout.shape(other) == shape:
                return other
    wanted = f"{prod(expected)} cells" if layout.flat else f"shape {expected}"
    found = f"{shape[0]} cells" if len(shape) == 1 else f"shape {shape}"
    check = "--column-major" if layout.name == STATED else "--layout"
    raise InputError(
        f"A {geometry} board in the {layout.name} layout has {wanted}, not {found}: check {check} and --size"
    )


def parse_values(shape: tuple[int, ...], values: Sequence[Any], layout: Layout, options: Options) -> Board:
    """The board in a flattened array of this shape."""
    if layout.name == "uci" and len(shape) == 1 and values and plain(values[-1]) in UCI_OUTCOMES:
        shape, values = (shape[0] - 1,), values[:-1]
    geometry = geometry_for(shape, layout, options)
    return board_of(_cells(values, layout, geometry), layout, geometry, options)


def board_of(cells: bytes, layout: Layout, geometry: Geometry, options: Options) -> Board:
    """The board with these cells, as a layout gave them."""
    turn = options.turn
    if turn and layout.planes and (layout.colours == "relative" or not options.planes):
        # Planes that follow the mover show the turn themselves, and in OpenSpiel x always starts.
        if layout.colours != "relative":
            require_turn(turn, geometry.cells - cells.count(0), options)
        turn = None
    turned = upside_down(cells, geometry.width) if options.top_first is None else None
    name = None if layout.name == STATED else layout.name
    return Board(cells, geometry, layout.names, layout.colours, layout.top_first, turned, name, turn)


def bad_cell(place: int, held: Sequence[object], layout: Layout, geometry: Geometry) -> str:
    """The message for a cell, counted by row from the top, that holds no code of the layout."""

    def written(code: Sequence[object]) -> str:
        return quote(code[0]) if len(code) == 1 else f"({', '.join(map(quote, code))})"

    row, column = divmod(place, geometry.width)
    return (
        f"Cell {cell_name(column, geometry.height - 1 - row)} holds {written(held)}, "
        f"but the {layout.name} layout has only {', '.join(map(written, layout.codes))}"
    )


def _cells(values: Sequence[Any], layout: Layout, geometry: Geometry) -> bytes:
    if layout == LAYOUTS["kaggle"]:
        try:
            if max(cells := bytes(values)) <= 2:
                return cells
        except (TypeError, ValueError):
            pass  # floats, text or a bad value: the general path reads or names them
    codes = layout.codes
    owners = {code: owner for owner, code in enumerate(codes)}
    planes = [[values[offset] for offset in plane] for plane in offsets(layout, geometry)]
    try:
        return bytes(map(owners.__getitem__, zip(*planes, strict=True)))
    except (KeyError, TypeError):
        held = [tuple(map(plain, code)) for code in zip(*planes, strict=True)]
    if ("",) in codes:
        held = [("",) if code == (None,) else code for code in held]
    for place, code in enumerate(held):
        if code not in codes:
            raise InputError(bad_cell(place, code, layout, geometry))
    return bytes(map(codes.index, held))


def plain(value: object) -> object:
    """A cell that came as text, as the number or the lower-case word that it spells."""
    if isinstance(value, bytes):
        value = value.decode("latin-1")
    if not isinstance(value, str):
        return value
    try:
        number = float(value)
    except ValueError:
        return value.strip().lower()
    return int(number) if number.is_integer() else number
