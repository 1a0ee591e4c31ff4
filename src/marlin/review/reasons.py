"""The reason for a verdict, in plain words."""

from marlin.game.score import Bounds, sign
from marlin.position import Position
from marlin.review.facts import double_threat, landing_cell, threats
from marlin.review.mistakes import Mistake
from marlin.review.report import Reason, Verdict, best_of
from marlin.review.searches import Searches
from marlin.review.words import both, listed, number, result


def explain(
    position: Position, column: int, columns: tuple[Bounds | None, ...], verdict: Verdict, searches: Searches
) -> Reason:
    """The reason for the verdict on a move, given what is proven of every column."""
    known = {move: bounds for move, bounds in enumerate(columns) if bounds}
    played = known[column]
    if best_of(columns).lower > played.upper:
        return Mistake(position, column, columns, searches).reason()
    if verdict == "not proven":
        so_far = f" With this move, {result(position, played)}." if played.lower * played.upper > 0 else ""
        return Reason(f"Not proven in the time given.{so_far}")
    return _for_good_move(position, column, known, verdict)


def _for_good_move(position: Position, column: int, known: dict[int, Bounds], verdict: Verdict) -> Reason:
    played, cell, opponent = known[column], landing_cell(position, column), "OX"[position.player - 1]
    if position.is_winning_move(column):
        return Reason(f"Makes {number(position.rules.connect)} in a row on {cell}.", "win", (cell,))
    if cells := double_threat(position, column):
        return Reason(f"Makes a double threat: {both(cells)}.", "double threat", cells)
    dangers = threats(position, 3 - position.player, playable=True)
    if len(dangers) > 1:
        return Reason(f"No move helps: {opponent} threatens {listed(dangers)}.", None, dangers)
    if dangers == (cell,):
        return Reason(f"Blocks {opponent}'s threat on {cell}.", "block", dangers)
    if verdict == "forced":
        return Reason(
            "The only legal move." if len(known) == 1 else f"Any other move lets {opponent} win at once."
        )
    others = max(bounds.upper for move, bounds in known.items() if move != column)
    ending = result(position, played)
    if sign(others) < sign(played.lower):
        text = (
            f"The only move that wins: {ending}." if played.lower > 0 else "The only move that does not lose."
        )
        return Reason(text, "only move")
    if played.lower > 0:
        return Reason(f"No move wins sooner: {ending}.")
    if played.upper < 0:
        return Reason(f"No move holds out longer: {ending}.")
    return Reason("Holds the draw." if played.exact else "No move scores more.")
