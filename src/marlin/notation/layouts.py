"""The ways that programs lay a board out in an array, and the parsing of one such board."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

from marlin.errors import InputError
from marlin.game.cells import cell_name
from marlin.game.geometry import MIN_SIDE, Geometry
from marlin.notation.boards import Board, Order
from marlin.notation.options import Options
from marlin.notation.symbols import symbol_of, usual_symbols
from marlin.notation.text import quote

UCI_OUTCOMES = ("WIN", "LOSS", "DRAW")
PLANES = {"x": 1, "o": 2, "mover": 1, "other": 2, "empty": 0, "skip": None}
"""Where each kind of plane holds a 1: in an empty cell, or for a disc of colour 1 or 2."""

_BY_COLUMN = Order(column_major=True, top_first=False)
_UPWARDS = Order(top_first=False)


class Layout(NamedTuple):
    """Where an array keeps each cell, and what it writes there: `symbols`, or else 0 and 1 in `planes`."""

    name: str = ""
    symbols: tuple[str, ...] = ()
    planes: tuple[str, ...] = ()
    order: Order = Order()
    planes_last: bool = False
    flat: bool = False

    @property
    def axes(self) -> str:
        """Outermost first: ``r`` for rows, ``c`` for columns, ``p`` for planes."""
        cells = "cr" if self.order.column_major else "rc"
        return cells if not self.planes else cells + "p" if self.planes_last else "p" + cells

    @property
    def codes(self) -> tuple[tuple[str, ...], ...]:
        """What an empty cell, a disc of colour 1 and one of colour 2 hold, in each plane that is read."""
        if not self.planes:
            return tuple((symbol,) for symbol in self.symbols)
        read = [PLANES[plane] for plane in self.planes if plane != "skip"]
        return tuple(tuple("01"[holds == owner] for holds in read) for owner in range(3))

    def shape(self, geometry: Geometry) -> tuple[int, ...]:
        """The length of each axis."""
        lengths = {"r": geometry.height, "c": geometry.width, "p": len(self.planes)}
        return tuple(lengths[axis] for axis in self.axes)


LAYOUTS = {
    layout.name: layout
    for layout in (
        Layout("kaggle", ("0", "1", "2"), flat=True),
        Layout("pettingzoo", planes=("mover", "other"), planes_last=True),
        Layout("openspiel", planes=("x", "o", "empty"), order=_UPWARDS),
        Layout("uci", ("B", "X", "O"), order=_BY_COLUMN, flat=True),
        Layout("signed", ("0", "1", "-1")),
        Layout("columns", ("0", "1", "2"), order=_BY_COLUMN),
        Layout("openspiel-egocentric", planes=("other", "mover", "empty"), order=_UPWARDS),
    )
}


def layout_named(name: object) -> Layout:
    """The layout of this name; any other name is refused with the list."""
    layout = LAYOUTS.get(name.lower()) if isinstance(name, str) else None
    if layout is None:
        raise InputError(f"Unknown layout {quote(name)}: choose one of {', '.join(LAYOUTS)}")
    return layout


def layout_of(shape: tuple[int, ...], symbols: Iterable[str], options: Options) -> Layout:
    """The layout that the options state, with what the shape and the symbols define for the rest."""
    width, height = options.geometry.rules[:2]
    if options.layout or options.planes:
        layout = LAYOUTS[options.layout] if options.layout else Layout()
    elif len(shape) == 3 and not options.symbols and (shape[2] == 2 or shape[0] == 3):
        layout = LAYOUTS["pettingzoo" if shape[2] == 2 else "openspiel"]
    elif len(shape) > 2:
        raise InputError(f"No layout has boards of shape {shape}")
    else:
        layout = Layout(symbols=options.symbols or usual_symbols(symbols), flat=len(shape) == 1)
        if shape == (width, height) != (height, width) or (layout.flat and layout.symbols[0] == "B"):
            layout = layout._replace(order=_BY_COLUMN)
    if options.symbols:
        layout = layout._replace(symbols=options.symbols, planes=())
    if options.planes:
        last = shape[0] != len(options.planes) == shape[2] if len(shape) == 3 else layout.planes_last
        layout = layout._replace(planes=options.planes, planes_last=last)
    column_major, top_first = layout.order
    if options.column_major and not column_major:
        column_major, top_first = True, bool(options.layout) and top_first
    top_first = options.top_first or (top_first and not options.bottom_first)
    return layout._replace(order=Order(column_major, top_first))


@lru_cache(maxsize=64)
def offsets(layout: Layout, geometry: Geometry) -> tuple[tuple[int, ...], ...]:
    """For each plane read, where the cells stand in the flat array. They run by row, from the top."""
    places = layout.order.places(geometry.width, geometry.height)
    plane_step, step = (1, len(layout.planes)) if layout.axes[-1] == "p" else (geometry.cells, 1)
    return tuple(
        tuple(plane * plane_step + place * step for place in places)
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
        if (height, width) != (geometry.width, geometry.height) and min(width, height) >= MIN_SIDE:
            other = options.board(width, height)
            if layout.shape(other) == shape:
                return other
    wanted = f"{prod(expected)} cells" if layout.flat else f"shape {expected}"
    found = f"{shape[0]} cells" if len(shape) == 1 else f"shape {shape}"
    named = f" in the {layout.name} layout" if layout.name else ""
    raise InputError(f"A {geometry} board{named} has {wanted}, not {found}")


def parse_array(shape: tuple[int, ...], values: Sequence[Any], options: Options) -> Board:
    """The board in a flattened array of this shape."""
    if len(shape) == 1 and values and symbol_of(values[-1]) in UCI_OUTCOMES:
        shape, values = (shape[0] - 1,), values[:-1]
    try:
        symbols = {value: symbol_of(value) for value in dict.fromkeys(values)}
    except TypeError:
        raise InputError("The array holds something that is neither a move nor a cell") from None
    layout = layout_of(shape, symbols.values(), options)
    geometry = geometry_for(shape, layout, options)
    planes = ([symbols[values[at]] for at in plane] for plane in offsets(layout, geometry))
    held, owners = list(zip(*planes, strict=True)), {code: owner for owner, code in enumerate(layout.codes)}
    if not owners.keys() >= set(held):
        place = next(place for place, code in enumerate(held) if code not in owners)
        row, column = divmod(place, geometry.width)
        raise InputError(
            f"Cell {cell_name(column, geometry.height - 1 - row)} holds {_written(held[place])}, "
            f"but a cell is one of {', '.join(map(_written, owners))}"
        )
    return board_of(bytes(map(owners.__getitem__, held)), shape, layout, geometry, options)


def board_of(
    cells: bytes, shape: tuple[int, ...], layout: Layout, geometry: Geometry, options: Options
) -> Board:
    """The board with these cells, as a layout gave them."""
    orders = [layout.order]
    if not (options.top_first or options.bottom_first):
        orders.append(layout.order._replace(top_first=not layout.order.top_first))
        either_way = len(shape) == 1 or geometry.width == geometry.height
        if either_way and not (layout.name or layout.order.column_major):
            orders += [_BY_COLUMN, Order(column_major=True)]
    if "mover" in layout.planes:  # such planes show the turn themselves
        names, relative, options = ("OBSERVER", "OPPONENT"), True, options._replace(turn=None)
    else:
        names = ("X", "O") if layout.planes else (layout.symbols[1], layout.symbols[2])
        relative = layout.name == "signed" and not options.symbols
    return Board.of(cells, geometry, names, tuple(orders), options, relative)


def _written(code: Sequence[str]) -> str:
    shown = [
        symbol if symbol.lstrip("-").replace(".", "").isdigit() else quote(symbol.lower()) for symbol in code
    ]
    return shown[0][:24] if len(code) == 1 else f"({', '.join(shown):.60})"
