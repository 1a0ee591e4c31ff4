"""Why the best move is best, before it is made."""

from typing import Any, NamedTuple

from marlin.errors import SearchStopped
from marlin.game.score import Bounds
from marlin.position import Position, bitboards
from marlin.review.destinations import line_reason
from marlin.review.facts import landing_cell, safe_columns, threats
from marlin.review.ideas import NOUNS, idea_of
from marlin.review.plans import Aim, Plan, planner_for, quickest_win
from marlin.review.reasons import for_good_move
from marlin.review.report import Destination, Reason, best_columns
from marlin.review.results import Result, result_of
from marlin.review.searches import Searches
from marlin.solver import OnProgress, Solver, StopSignal
from marlin.solver.narrowing import best_of


class Advice(NamedTuple):
    """A best move, why it is best, and the facts of the position."""

    position: Position
    column: int
    bounds: tuple[Bounds | None, ...]
    """What is proven of each column. None for a full one."""
    why: Reason

    @property
    def reason(self) -> str:
        """Why the move is best, in plain words."""
        return self.why.text

    @property
    def leads_to(self) -> Destination | None:
        """Where best play leads, if no motif is proven of the move."""
        return self.why.leads_to

    @property
    def result(self) -> Result:
        """Who wins the position, and in how many moves."""
        return result_of(self.position, best_of(self.bounds))

    @property
    def results(self) -> tuple[Result | None, ...]:
        """The result of each column. None for a full one."""
        return tuple(bounds and result_of(self.position, bounds) for bounds in self.bounds)

    @property
    def threats(self) -> dict[str, tuple[str, ...]]:
        """The empty cells that would complete a winning line for ``X``, and for ``O``."""
        return {"X": threats(self.position, 1), "O": threats(self.position, 2)}

    def to_dict(self) -> dict[str, Any]:
        """The move and its reason as JSON holds them, with columns from 1."""
        return {"column": self.column + 1, **self.why.to_dict()}


def explain_best(
    position: Position,
    solver: Solver | None = None,
    *,
    time_limit: float | None = None,
    progress: OnProgress = None,
    stop: StopSignal | None = None,
) -> Advice:
    """A best move and the reason for it. Raises `SearchStopped` if no move is proven best in time.

    The scores come first. If they use up the time, the reason says only what needs no more search.
    """
    searches = Searches(Solver() if solver is None else solver, time_limit, progress, stop)
    columns = searches.solver.move_bounds(position, **searches.limits(time_limit))
    if not (advice := advise(position, columns, searches)):
        raise SearchStopped(*best_of(columns))
    return advice


def advise(position: Position, columns: tuple[Bounds | None, ...], searches: Searches) -> Advice | None:
    """The advice, given what is proven of every column. None if no move is proven best."""
    proven, score = best_columns(columns), best_of(columns)
    best = [column for column in bitboards(position)[0].centre_first if column in proven]
    if not best:
        return None
    # Where all moves lose at once, a player still blocks what can be blocked.
    dangers = threats(position, 3 - position.player, playable=True)
    best.sort(key=lambda column: landing_cell(position, column) not in dangers)
    facts = {column: for_good_move(position, column, columns) for column in best}
    for column, fact in facts.items():
        if fact.cells:
            return Advice(position, column, columns, fact._replace(line=(column,)))
    if plan := _plan(position, columns, best, searches):
        idea = idea_of(position, plan)
        why = idea.as_reason(f"{facts[idea.line[0]].text} The plan is {NOUNS[idea.kind]}.", idea.kind)
    else:
        known = score.lower if score.exact and safe_columns(position) else None
        why = line_reason(position, best[0], known, searches)
        why = why.saying(f"{facts[why.line[0]].text} {why.text}".strip())
    return Advice(position, why.line[0], columns, why)


def _plan(
    position: Position, columns: tuple[Bounds | None, ...], best: list[int], searches: Searches
) -> Plan | None:
    """The simplest plan that starts with a best move, and does as well as it in outcome."""
    least = best_of(columns).lower
    if least < 0:
        return None
    if least > 0 and (plan := quickest_win(position, columns, searches)) and plan.line[0] in best:
        return plan
    planner, choices = planner_for(position, searches)
    aim: Aim = "win" if least else "hold"
    return next(filter(None, (planner.find(position, best, aim, free) for free in choices)), None)
