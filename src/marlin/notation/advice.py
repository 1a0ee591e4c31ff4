"""Reading a value that stands alone, and finding the options that do read input that was refused."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import permutations, product
from math import prod
from typing import Any

from marlin.errors import AmbiguousError, InputError
from marlin.game.geometry import MAX_WIDTH, MIN_SIDE, geometry_of
from marlin.game.moves import Game
from marlin.notation import detect
from marlin.notation.boards import Convention
from marlin.notation.options import Options
from marlin.notation.stated import options_of
from marlin.notation.survey import Parsed, Survey, attempt
from marlin.notation.symbols import OWNERS

SAMPLE_ROWS = 100
_MOST_PLANES = 4
_MOST_CELLS = 72  # on a larger board, one search for a move order can take seconds
_OF_THE_FORM = ("layout", "first", "symbols", "planes", "bottom_first", "top_first", "column_major")

Form = dict[str, Any]


def read_one(value: Any, options: Options) -> tuple[Game, tuple[str, ...]]:
    """The game in a text or another value, with a note if it was not read by its form's definition."""
    notes: list[str] = []
    try:
        row = detect.parse(value, options)
        convention = Survey(options, [row]).settle(lambda one, other: [("", row)], notes.append)
        return row.game(convention), tuple(notes)
    except AmbiguousError:
        raise
    except InputError as error:
        raise advice(str(error), {"": (value, options)}, options) or error from None


def advice(
    cause: str, by_place: Mapping[str, tuple[Any, Options]], options: Options
) -> AmbiguousError | None:
    """A refusal that names all the options that read some rows, each given with what its record says."""
    if not (sample := list(by_place.values())):
        return None
    resets = {name: Options._field_defaults[name] for name in _OF_THE_FORM if getattr(options, name)}
    allowed = len(sample) // 10
    found: dict[tuple[bytes | None, ...], tuple[Form, Survey, Convention, list[Parsed | None]]] = {}
    for form in _forms(sample, options):
        stated = {name: getattr(options_of(**form), name) for name in resets | form}
        rows = [_parsed(value, told._replace(**stated)) for value, told in sample]
        survey = Survey(options._replace(**stated), filter(None, rows))
        for convention in survey.conventions():
            if (boards := _boards(rows, convention, allowed)) is not None:
                if boards.count(None) < allowed:
                    allowed, found = boards.count(None), {}
                found.setdefault(boards, (resets | form, survey, convention, rows))
                if not (
                    form or any(convention[:3]) or None in boards
                ):  # as it is defined, but for the options
                    break
        if found and not form:  # its own symbols are beyond doubt
            break
    if not found:
        return None
    # The row to show is the one that tells the most ways apart.
    at = max(range(len(sample)), key=lambda at: len({boards[at] for boards in found} - {None}))
    ways = [(*way, row) for *way, rows in found.values() if (row := rows[at] or next(filter(None, rows)))]
    cause += ". The options given do not describe it" * bool(resets)
    return Survey.refusal(cause, ways, list(by_place)[at])  # type: ignore[arg-type]


def _parsed(value: Any, options: Options) -> Parsed | None:
    with suppress(InputError):
        return detect.parse(value, options)
    return None


def _boards(rows: list[Parsed | None], way: Convention, failures: int) -> tuple[bytes | None, ...] | None:
    """The cells of each row under a convention, unless too many fail."""
    boards = []
    for row in rows:
        game = row and attempt(row, way)
        boards.append(game.cells if game else None)
        if (failures := failures - (not game)) < 0:
            return None
    return tuple(boards)


def _forms(sample: Sequence[tuple[Any, Options]], options: Options) -> Iterator[Form]:
    """Encodings that suit the shape and the symbols of the values, the simplest first."""
    shapes: Counter[tuple[int, ...]] = Counter()
    symbols: Counter[str] = Counter()
    for value, told in sample:
        with suppress(InputError):
            shape, cells = detect.contents(value, told)
            shapes[shape] += 1
            symbols.update(cells)
    shape, usual = max(shapes, key=shapes.__getitem__, default=(0,)), options.geometry.cells
    depths = {shape[0], shape[2]} if len(shape) == 3 else {prod(shape) / usual}
    counts = [count for count in range(2, _MOST_PLANES + 1) if count in depths]
    yield {}
    if not 0 < prod(shape) <= _MOST_CELLS * max(counts, default=1):
        return
    kinds: list[Form] = [{"planes": ",".join(planes)} for count in counts for planes in _plane_lists(count)]
    lists = _symbol_lists([symbol for symbol, _ in symbols.most_common(3)]) if len(shape) < 3 else []
    kinds += [{"symbols": names} | first for first in ({}, {"first": "mover"}) for names in lists]
    sizes: list[Form] = [{}]
    if len(shape) == 1 and not (options.sized or shape[0] % usual == 0):
        sizes, kinds = [{"width": w, "height": h} for w, h in _sizes_of(shape[0])], [{}, *kinds]
    ways: list[Form] = [{}, {"column_major": True}] if len(shape) > 1 else [{}]
    yield from (size | kind | way for size, way, kind in product(sizes, ways, kinds))


def _symbol_lists(symbols: list[str]) -> list[str]:
    if len(symbols) < 3 or any("," in symbol or len(symbol) > 12 for symbol in symbols):
        return []
    orders = permutations(sorted(symbols, key=lambda symbol: (OWNERS.get(symbol, 0), symbol)))
    # Numbers stand for anything, but a dot is no disc and an X is no empty cell.
    signs = {symbol: OWNERS[symbol] for symbol in symbols if symbol in OWNERS and symbol[-1:] not in [*"012"]}
    return [
        ",".join(order).lower()
        for order in orders
        if all(bool(owner) == bool(order.index(symbol)) for symbol, owner in signs.items())
    ]


def _plane_lists(count: int) -> Iterator[tuple[str, ...]]:
    rests = [("empty", *["skip"] * (count - 3))] * (count > 2) + [("skip",) * (count - 2)]
    for players, rest in product((("x", "o"), ("mover", "other")), rests):
        yield from dict.fromkeys(permutations((*players, *rest)))


def _sizes_of(cells: int) -> Iterator[tuple[int, int]]:
    for width in range(MAX_WIDTH, MIN_SIDE - 1, -1):
        with suppress(InputError):
            if geometry_of(width, cells // width).cells == cells:
                yield width, cells // width
