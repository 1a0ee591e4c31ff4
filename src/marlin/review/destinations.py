"""Where best play leads: the nearest position in which a motif holds, for a move that shows none yet.

The lines on which both players make only best moves are followed together, a move at a time, so the
first motif that is met is the soonest of those lines. A win always meets one: at the latest, the loser
faces a double threat or has to play under a threat.
"""

from collections.abc import Iterator
from contextlib import suppress
from weakref import WeakKeyDictionary

from marlin.errors import SearchStopped
from marlin.game.cells import each, is_odd, names
from marlin.game.score import last_move
from marlin.position import Position, bitboards
from marlin.review.facts import double_threat, has_playable_threat, landing_cell, last_column, safe_columns
from marlin.review.forcing import forcing_line
from marlin.review.ideas import idea_of
from marlin.review.pairing import Pairing, find_pairing
from marlin.review.plans import Plan
from marlin.review.report import Destination, Kind, Reason
from marlin.review.searches import Searches
from marlin.review.words import column_name, listed, number, played, side, steps, threats_in_words
from marlin.solver import Solver

CAVEAT = "That is one line of best play, not the proof."

SHOWN_MOVES = 8
"""The text shows so many moves of a best line that has no destination. `Reason.line` holds them all."""

MAX_LINES = 16
"""Once so many defences of one length are in hand, no more are looked for. They multiply fast."""

MAX_NODES = 20_000_000
"""Once the solver has searched so many positions for one destination, as few lines as can be are followed."""

LONGEST_FORCING = 19
"""A forcing sequence is looked for where the game has at most so many moves to go."""

_Line = tuple[int, ...]

_KNOWN: WeakKeyDictionary[Solver, dict[Position, tuple[Destination, _Line]]] = WeakKeyDictionary()
"""Each solver's destinations: what one move allows the next may miss, and games share their openings."""
_MAX_KNOWN = 1000


def line_reason(
    position: Position, column: int, score: int | None, searches: Searches, *, after_it: bool = False
) -> Reason:
    """The reason `line`: best play from a column to the end of the game.

    With the `score` of the position it has a destination, and may start with another best column. With
    `after_it` the column need not be best, and the score is that of the position after it.
    """
    before = (column,) if after_it else ()
    start = played(position, before)
    found, rest = (None, ()) if score is None or start.is_over else _recalled(start, score, searches)
    if found:
        line = (*before, *found.line)
        text = f"{_way_there(position, line)}, {found.text}."
        reason = Reason(f"{text} {CAVEAT}", "line", (), (*line, *rest))
        return reason.having(leads_to=found._replace(line=line, text=text))
    if (onward := searches.best_line(position.play(column))) is None:
        return Reason("", None, (), (column,))
    line = (column, *onward)
    shown = steps(position, line[:SHOWN_MOVES]) + (" ..." if len(line) > SHOWN_MOVES else ".")
    return Reason(
        f"One line of best play from column {column_name(position, column)}: {shown}", "line", (), line
    )


def _recalled(position: Position, score: int, searches: Searches) -> tuple[Destination | None, _Line]:
    """The `destination`, and best play from there to the end if there is time for it."""
    known = _KNOWN.setdefault(searches.solver, {})
    if recalled := known.get(position):
        return recalled
    found = destination(position, score, searches)
    if not found or (rest := searches.best_line(played(position, found.line))) is None:
        return found, ()
    if len(known) >= _MAX_KNOWN:
        known.clear()
    known[position] = found, rest
    return found, rest


def destination(position: Position, score: int, searches: Searches) -> Destination | None:
    """The soonest motif of the winner or, in a draw, of the side to move. Its text is a bare clause."""
    owner = position.player if score >= 0 else 3 - position.player
    with suppress(SearchStopped):
        for reached, line in _best_play(position, owner, score, searches):
            if (line or score > 0) and (found := motif_at(reached, owner, score)):
                return found._replace(line=(*line, *found.line))
    return None


def motif_at(position: Position, owner: int, score: int) -> Destination | None:
    """The motif that gives this player a score of this size here, if one does."""
    if position.player == owner:
        return _by_force(position, abs(score))
    return _by_waiting(position, to_win=score != 0)


def _best_play(
    position: Position, owner: int, score: int, searches: Searches
) -> Iterator[tuple[Position, _Line]]:
    """The positions that best play reaches, each with its line: the nearest first, then from the centre."""
    if searches.expired():
        return
    most_nodes, least_time = searches.solver.nodes + MAX_NODES, (searches.share() or 0) * 2 / 3
    layer: list[tuple[Position, _Line]] = [(position, ())]
    yield layer[0]
    while layer:
        parents, layer, score = layer, [], -score
        is_best: dict[int, bool] = {}
        for parent, line in parents:
            for column, child in _new_best_moves(parent, score, is_best, searches):
                layer.append((child, (*line, column)))
                yield layer[-1]
            costly = searches.solver.nodes > most_nodes or (searches.share() or 0) < least_time
            if (costly and layer) or (parent.player != owner and len(layer) >= MAX_LINES):
                break


def _new_best_moves(
    position: Position, score: int, is_best: dict[int, bool], searches: Searches
) -> Iterator[tuple[int, Position]]:
    """The moves that leave the opponent with this score, unless `is_best` has seen where they lead."""
    columns, has_best = safe_columns(position), False
    for column in columns:
        child = position.play(column)
        geometry, mine, occupied = bitboards(child)
        key = min(geometry.keys(mine, occupied))
        if key not in is_best and not child.is_over:
            # Some safe move is best, so the last needs no search if no other was.
            is_best[key] = (column == columns[-1] and not has_best) or searches.at_most(child, score)
            if is_best[key]:
                yield column, child
        has_best = has_best or is_best.get(key, False)


def _by_force(position: Position, score: int) -> Destination | None:
    """A forcing sequence of the side to move that is best play too, up to its double threat."""
    geometry, mine, occupied = bitboards(position)
    left = last_move(score, geometry.cells, position.ply) - position.ply
    line = forcing_line(geometry, mine, occupied) if score and 1 < left <= LONGEST_FORCING else None
    if not line or len(line) > left:
        return None
    cells = double_threat(played(position, line[:-3]), line[-3])
    me, opponent = side(position.player), side(3 - position.player)
    text = f"{me} has a double threat on {listed(cells)}, which one disc cannot stop"
    if len(line) == 3:
        return Destination("double threat", cells, line[:-2], position.player, text)
    text += f". From {landing_cell(position, line[0])} on it is a forcing sequence: {opponent} can only block"
    return Destination("forcing sequence", cells, line[:-2], position.player, text)


def _by_waiting(position: Position, *, to_win: bool) -> Destination | None:
    """A pairing of the player who has just moved, or threats under which the opponent has to play now."""
    if has_playable_threat(position):
        return None
    geometry, theirs, occupied = bitboards(position)
    owner, opponent = 3 - position.player, side(position.player)
    if not safe_columns(position):
        threats = geometry.playable(occupied) << 1
        kind: Kind = "odd threat" if any(is_odd(geometry, cell) for cell in each(threats)) else "even threat"
        text = f"{side(owner)} has {threats_in_words(geometry, threats)}, and {opponent} must play under one"
        return Destination(kind, names(geometry, threats), (), owner, text)
    if not (pairing := find_pairing(geometry, theirs, occupied, to_win=to_win)):
        return None
    before, column = position.undo(), last_column(position)
    idea = idea_of(before, Plan((column,), pairing))
    paired = tuple(sorted({*idea.held, *(cell for pair in idea.pairs for cell in pair)}))
    cells = idea.cells or paired or (landing_cell(before, column),)
    return Destination(idea.kind, cells, (), owner, _claim(position, pairing, cells), idea.pairs, idea.held)


def _claim(position: Position, pairing: Pairing, cells: tuple[str, ...]) -> str:
    """What a pairing does for the player who has just moved."""
    geometry, me, opponent = bitboards(position)[0], side(3 - position.player), side(position.player)
    four = number(geometry.connect)
    if pairing.threats:
        gates = listed(names(geometry, pairing.threats >> 1), "or")
        return (
            f"{me} has {threats_in_words(geometry, pairing.threats)}, and can stop every {four} of "
            f"{opponent}'s until {opponent} runs out of other moves and has to play {gates}, right below"
        )
    if pairing.four:
        return (
            f"{me} can follow up, playing on top of {opponent}'s discs: that gets {listed(cells)}, and so a "
            f"{four}, before {opponent} has one"
        )
    if pairing.held or pairing.pairs:
        return f"{me} can stop every {four} of {opponent}'s by answering on {listed(cells)}"
    return f"{me}'s disc on {cells[0]} leaves {opponent} no {four} to make"


def _way_there(position: Position, line: _Line) -> str:
    start, more = f"After column {column_name(position, line[0])}", len(line) - 1
    if not more:
        return start
    moves = steps(position.play(line[0]), line[1:])
    return f"{start} and {more} more move{'s' * (more > 1)} of best play ({moves})"
