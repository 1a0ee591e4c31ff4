"""The reason for a verdict, in plain words."""

from marlin.game.score import Bounds, sign
from marlin.position import Position
from marlin.review.facts import double_threat, is_forced, landing_cell, threats
from marlin.review.mistakes import Mistake
from marlin.review.report import Reason, Verdict
from marlin.review.results import clause
from marlin.review.searches import Searches
from marlin.review.words import both, column_name, listed, number, side
from marlin.solver.narrowing import best_of


def explain(
    position: Position, column: int, columns: tuple[Bounds | None, ...], verdict: Verdict, searches: Searches
) -> Reason:
    """The reason for the verdict on a move, given what is proven of every column."""
    played = columns[column]
    assert played is not None
    if best_of(columns).lower > played.upper:
        return Mistake(position, column, columns, searches).reason()
    if verdict == "not proven":
        so_far = f" With column {column_name(position, column)}, {clause(position, played)}."
        return Reason(f"Not proven in the time given.{so_far * (played.lower * played.upper > 0)}")
    return for_good_move(position, column, columns)


def for_good_move(position: Position, column: int, columns: tuple[Bounds | None, ...]) -> Reason:
    """What the board and the scores say of a move that is best or forced, with no search."""
    known = {move: bounds for move, bounds in enumerate(columns) if bounds}
    played, cell, opponent = known[column], landing_cell(position, column), side(3 - position.player)
    name = f"Column {column_name(position, column)}"
    if position.is_winning_move(column):
        return Reason(f"{name} makes {number(position.rules.connect)} in a row on {cell}.", "win", (cell,))
    if cells := double_threat(position, column):
        return Reason(f"{name} makes a double threat: {both(cells)}.", "double threat", cells)
    dangers = threats(position, 3 - position.player, playable=True)
    if len(dangers) > 1:
        return Reason(f"No move helps: {opponent} threatens {listed(dangers)}.", None, dangers)
    if dangers == (cell,):
        return Reason(f"{name} blocks {opponent}'s threat on {cell}.", "block", dangers)
    if len(known) == 1:
        return Reason(f"{name} is the only legal move.")
    if is_forced(position, column):
        return Reason(f"{name} is the only move that does not let {opponent} win at once.")
    others = max(bounds.upper for move, bounds in known.items() if move != column)
    ending = clause(position, played)
    if sign(others) < sign(played.lower):
        does = f"wins: {ending}" if played.lower > 0 else "does not lose"
        return Reason(f"{name} is the only move that {does}.", "only move")
    if played.lower > 0:
        return Reason(f"{name} wins as soon as any move: {ending}.")
    if played.upper < 0:
        return Reason(f"{name} holds out as long as any move: {ending}.")
    return Reason(f"{name} holds the draw." if played.exact else f"{name} scores as much as any move.")
