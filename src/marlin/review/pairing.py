"""Pairings: ways to play out a game by rule, in which the opponent never makes four.

The player who has just moved pairs up some of the empty cells, and answers a disc on one cell of a
pair with the other. The rules follow Victor Allis's thesis (1988):

- A *follow-up* pair is one cell on top of another. The player never takes the lower, and so *holds*
  the upper. That needs a spare move whenever no answer is due. There is one if the cells in play
  are even in number and every held cell has an even number of them above it: at the player's turn
  some column then has an odd number, and its lowest is under no held cell.
- Any other pair is one cell on top of another, or two playable cells. The player gets one of them.
- A threat takes its column out of play from the cell under it, which the opponent cannot afford.
  When the cells in play run out, the opponent has to play there all the same.

A four of the opponent's is stopped if it has a held cell or both cells of a pair, or if the cells
under it would have given the player a four first.

A *four* is any winning line. The rules treat it as a set of cells, so they hold for lines of every
length, and across a cylinder's seam.
"""

from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations, product
from typing import NamedTuple

from marlin.game.cells import column_of, each, fours, under
from marlin.game.geometry import Geometry

MAX_STEPS = 200
"""The search for pairs that fit together gives up after so many choices."""


class Pairing(NamedTuple):
    """A pairing that stops every four of the opponent's. Each field is a set of cells."""

    held: int
    """The upper cells of the follow-up pairs."""
    pairs: tuple[int, ...]
    """The other pairs."""
    threats: int = 0
    """The threats under which the opponent has to give way."""
    four: int = 0
    """Held cells that complete a four."""
    waiting: int = 0
    """The cells in play."""


class _Stop(NamedTuple):
    """Pairs that together stop a four."""

    uppers: int
    """The upper cells of pairs within a column."""
    across: int = 0
    """A pair of playable cells."""


def find_pairing(geometry: Geometry, theirs: int, occupied: int, *, to_win: bool) -> Pairing | None:
    """A pairing with which the player who has just moved wins, or at least does not lose."""
    mine, empty = theirs ^ occupied, geometry.board ^ occupied
    playable = geometry.playable(occupied)
    ways = list(_ways_to_wait(geometry, mine, occupied, to_win))
    if not ways:
        return None
    # A four is known by the cells that it still lacks.
    their_fours = sorted({four & empty for four in fours(geometry) if not four & mine}, key=int.bit_count)
    my_fours = {four & empty for four in fours(geometry) if not four & theirs}
    for threats, waiting, rows in ways:
        holdable = waiting & rows & ~playable
        choices = []
        if to_win and not threats:
            wins = sorted((four for four in my_fours if not four & ~holdable), key=int.bit_count)
            choices.append([_Stop(four) for four in wins])
        gates = threats >> 1
        reachable = waiting | gates if threats else empty
        mine_in_play = [four for four in my_fours if not four & ~waiting]
        dangers = [four for four in their_fours if not four & ~reachable and (four & gates).bit_count() < 2]
        stops = cache(partial(_stops, geometry, mine_in_play, waiting, holdable, playable & waiting))
        # Most positions fail on the fours with no cell to hold, so those are tried alone first.
        hard = [four for four in dangers if not four & holdable]
        if not (all(choices) and all(map(stops, hard)) and _fitting([*choices, *map(stops, hard)])):
            continue
        if found := _fitting([*choices, *map(stops, dangers)]):
            uppers, across = found
            held = uppers & holdable
            stacked = (upper | upper >> 1 for upper in each(uppers ^ held))
            four = min((four for four in my_fours if not four & ~held), key=int.bit_count, default=0)
            return Pairing(held, (*across, *stacked), threats, 0 if threats else four, waiting)
    return None


def _ways_to_wait(
    geometry: Geometry, mine: int, occupied: int, to_win: bool
) -> Iterator[tuple[int, int, int]]:
    """The threats to wait on, the cells that they leave in play, and the cells that may then be held."""
    empty = geometry.board ^ occupied
    top_rows = sum(geometry.bottom << row for row in range(geometry.height - 1, -1, -2))
    threats = list(each(geometry.threats(mine, occupied) & ~geometry.playable(occupied)))
    for chosen in (*combinations(threats, 1), *combinations(threats, 2)):
        columns = [geometry.columns[column_of(geometry, threat)] for threat in chosen]
        waiting, rows = empty, top_rows
        for threat, column in zip(chosen, columns, strict=True):
            waiting &= ~column | under(geometry, threat >> 1)
            rows ^= 0 if threat & top_rows else column
        if waiting.bit_count() % 2 == 0 and len(set(columns)) == len(chosen):
            yield sum(chosen), waiting, rows
    if empty.bit_count() % 2 == 0:
        yield 0, empty, top_rows
    elif not to_win:
        # With the top cell of one column left to the opponent the rest is even. The opponent may take
        # that cell early, but only once the column is played out, so cells can be held there alone.
        for column in geometry.columns:
            if top := column & empty & ~(column >> 1):
                yield 0, empty ^ top, column & ~top_rows


def _stops(
    geometry: Geometry, my_fours: list[int], waiting: int, holdable: int, playable: int, four: int
) -> list[_Stop]:
    """The ways to stop one of the opponent's fours, the simplest first."""
    open_cells = list(each(four & playable))
    stops = [_Stop(upper) for upper in each(four & holdable)]
    stops += [_Stop(upper) for upper in each(four & (four << 1) & waiting & ~holdable)]
    stops += [_Stop(0, one | other) for one, other in combinations(open_cells, 2)]
    paired_up = (four & waiting & ~holdable) >> 1
    beyond = ~(under(geometry, four) & (holdable | paired_up | (playable if open_cells else 0)))
    for sooner in [mine for mine in my_fours if not mine & beyond]:
        # Each cell of my four is held, or is paired with one that the opponent's four needs.
        ways = [
            [_Stop(upper) for upper in (cell & holdable, (cell << 1) & four & waiting & ~holdable) if upper]
            + [_Stop(0, cell | other) for other in open_cells if cell & playable & ~other]
            for cell in each(sooner)
        ]
        for parts in product(*ways):
            across = [part.across for part in parts if part.across]
            if len(across) < 2:
                stops.append(_Stop(sum({part.uppers for part in parts}), sum(across)))
    return stops


def _fitting(choices: list[list[_Stop]]) -> tuple[int, tuple[int, ...]] | None:
    return _fit(choices, 0, (), iter(range(MAX_STEPS)))


def _fit(
    choices: list[list[_Stop]], uppers: int, across: tuple[int, ...], steps: Iterator[int]
) -> tuple[int, tuple[int, ...]] | None:
    """One stop from each list, added to the pairs so far, such that no two pairs share a cell."""
    paired, left = sum(across), []
    for stops in choices:
        fitting = []
        for stop in stops:
            all_uppers, new = uppers | stop.uppers, 0 if stop.across in across else stop.across
            if all_uppers == uppers and not new:
                break
            if not ((all_uppers | paired | new) & (all_uppers >> 1) or new & paired):
                fitting.append(stop if new == stop.across else _Stop(stop.uppers))
        else:
            if not fitting:
                return None
            left.append(fitting)
    if not left:
        return uppers, across
    hardest = min(left, key=len)
    for stop, _ in zip(hardest, steps, strict=False):
        if found := _fit(
            left, uppers | stop.uppers, (*across, stop.across) if stop.across else across, steps
        ):
            return found
    return None
