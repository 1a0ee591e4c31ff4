"""What to tell the user about input that cannot be read: its format, or options that do read it."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations, product
from math import prod
from typing import Any

from marlin.errors import InputError
from marlin.game.geometry import MAX_WIDTH, MIN_SIDE, geometry_of
from marlin.notation import detect, nested
from marlin.notation.drawings import cells_of, is_column_labels
from marlin.notation.layouts import LAYOUTS
from marlin.notation.reading import Options
from marlin.notation.symbols import OWNERS, symbol_of
from marlin.position import Position

SAMPLE_ROWS = 100
_MOST_PLANES = 4
_MOST_SHOWN = 3
_MOST_CELLS = 72  # on a larger board, one search for a move order can take seconds
_FOREIGN = {
    "the LIBSVM format": r"\A\S{1,9}(?: +[0-9]{1,4}:[-0-9.]{1,9}){8}",
    "a Ludii trial": r"Move=\[Move:|\Agame=.*\.lud",
    "a list of cells": r"\b[a-l][0-9]{1,2} ?[(=:] ?[xoryXORY]\b",
}

Stated = dict[str, Any]


def advice(values: Sequence[Any], options: Options) -> str:
    """A sentence on how to read these rows, or nothing. Any options that it names have read them."""
    texts = [value[:2000] for value in values if isinstance(value, str)]
    for name, pattern in _FOREIGN.items():
        if texts and 2 * sum(bool(re.search(pattern, text)) for text in texts) > len(texts):
            return f"This looks like {name}, which Marlin does not read: give moves, a grid or an array"
    blank = Options(options.width, options.height, zero_based=options.zero_based)
    blank = blank._replace(connect=options.connect, cylinder=options.cylinder)
    allowed = len(values) // 10
    found: dict[tuple[Position | None, ...], Stated] = {}
    for stated in _candidates(values, blank):
        positions = _read_all(values, blank._replace(**stated), allowed)
        if positions is not None:
            if positions.count(None) < allowed:
                allowed, found = positions.count(None), {}
            found.setdefault(positions, stated)
    ways = [_spelled(stated) for stated in found.values()]
    if not ways:
        return ""
    instead = " in place of the options given" if options._replace(turn=None) != blank else ""
    if not ways[0]:
        return "It can be read without the options that describe it" if instead else ""
    choice = ", whichever describes it" if len(ways) > 1 else ""
    return f"It can be read with {' or with '.join(ways[:_MOST_SHOWN])}{instead}{choice}"


def _read_all(values: Sequence[Any], options: Options, failures: int) -> tuple[Position | None, ...] | None:
    positions: list[Position | None] = []
    for value in values:
        try:
            reading = detect.read_value(value, options)
            positions.append(reading.position)
        except InputError:
            positions.append(None)
            if (failures := failures - 1) < 0:
                return None
    return tuple(positions)


def _candidates(values: Sequence[Any], options: Options) -> Iterator[Stated]:
    """Encodings that suit the shape and the symbols of the values, the simplest first."""
    yield {}
    shapes: Counter[tuple[int, ...]] = Counter()
    symbols: Counter[str] = Counter()
    for value in values:
        with suppress(InputError):
            for part, _ in detect.parts(value, options):
                shape, cells = _contents(part)
                shapes[shape] += 1
                symbols.update(cells)
    if not shapes:
        return
    shape = shapes.most_common(1)[0][0]
    usual = options.geometry.cells
    depths = (
        {shape[0], shape[2]}
        if len(shape) == 3
        else {prod(shape) // usual}
        if prod(shape) % usual == 0
        else ()
    )
    counts = [count for count in depths if 2 <= count <= _MOST_PLANES]
    if prod(shape) > _MOST_CELLS * max(counts, default=1):
        return
    kinds: list[Stated] = [{"planes": planes} for count in counts for planes in _plane_lists(count)]
    if len(shape) < 3:
        kinds += [{"symbols": order} for order in _symbol_lists([name for name, _ in symbols.most_common(3)])]
    sizes: list[Stated] = [{}]
    if len(shape) == 1 and not (options.sized or shape[0] % usual == 0):
        sizes = [{"width": size[0], "height": size[1]} for size in _sizes_of(shape[0])]
    yield from ({"layout": name} for name in LAYOUTS if len(shape) != 2)
    for size, by_column, kind, top_first in product(sizes, (False, True), kinds, (True, False)):
        yield size | kind | {"column_major": by_column, "top_first": top_first}


def _contents(part: Any) -> tuple[tuple[int, ...], list[str]]:
    """The shape and the symbols of an array or a drawing."""
    if not isinstance(part, str):
        shape, values = nested.flatten(part)
        return shape, [symbol_of(value) for value in values if not isinstance(value, dict | list)]
    rows = [cells_of(line.upper()) for line in re.split("[\n/]", part)]
    rows = [row for row in rows if len(row) >= MIN_SIDE and len(set(row)) <= 3 and not is_column_labels(row)]
    if not rows:
        raise InputError("This is no board")
    return (len(rows), len(rows[0]))[len(rows) == 1 :], [cell for row in rows for cell in row]


def _symbol_lists(symbols: list[str]) -> Iterator[tuple[str, ...]]:
    if len(symbols) < 3 or any("," in symbol or len(symbol) > 12 for symbol in symbols):
        return
    for order in permutations(sorted(symbols, key=lambda symbol: (OWNERS.get(symbol, 0), symbol))):
        # Numbers stand for anything, but a dot is no disc and an X is no empty cell.
        misfits = [s for at, s in enumerate(order) if s in OWNERS and bool(OWNERS[s]) != bool(at)]
        if all(symbol.lstrip("-").isdigit() for symbol in misfits):
            yield order


def _plane_lists(count: int) -> Iterator[tuple[str, ...]]:
    rests = [("empty", *["skip"] * (count - 3))] * (count > 2) + [("skip",) * (count - 2)]
    for players, rest in product((("x", "o"), ("mover", "other")), rests):
        yield from dict.fromkeys(permutations((*players, *rest)))


def _sizes_of(cells: int) -> Iterator[tuple[int, int]]:
    for width in range(MAX_WIDTH, MIN_SIDE - 1, -1):
        with suppress(InputError):
            if geometry_of(width, cells // width).cells == cells:
                yield width, cells // width


def _spelled(stated: Stated) -> str:
    words = [f"--size {stated['width']}x{stated['height']}"] if "width" in stated else []
    words += [f"--layout {stated['layout']}"] if "layout" in stated else []
    words += [
        f"--{name} {shlex.quote(','.join(stated[name]))}" for name in ("symbols", "planes") if name in stated
    ]
    words += ["--column-major"] if stated.get("column_major") else []
    if stated.get("column_major") or stated.get("top_first") is False:
        words.append("--top-first" if stated["top_first"] else "--bottom-first")
    return " ".join(words)
