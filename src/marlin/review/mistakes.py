"""Why a move is worse than another: the simplest motif that can be proven of it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple, cast

from marlin.game.cells import each, names, place
from marlin.game.score import Bounds, sign, win_score
from marlin.position import Position, bitboards
from marlin.review.destinations import CAVEAT, line_reason
from marlin.review.facts import above, landing_cell, threats, wins_at_once
from marlin.review.ideas import NOUNS, Idea, idea_of
from marlin.review.plans import Aim, Plan, columns_scoring, planner_for, quickest_win
from marlin.review.report import Motif, Reason
from marlin.review.results import clause
from marlin.review.searches import Searches
from marlin.review.words import column_name, listed, side
from marlin.solver.narrowing import best_of

_Half = Literal["missed", "allowed"]
"""What the player had before the move, or what the opponent has after it."""


class _Lead(NamedTuple):
    """Where to look for a plan: among the moves passed over, or among the opponent's replies."""

    half: _Half
    columns: list[int]
    aim: Aim


class Mistake:
    """A move that another is proven to beat."""

    def __init__(
        self, position: Position, column: int, columns: tuple[Bounds | None, ...], searches: Searches
    ) -> None:
        self._position, self._column, self._columns, self._searches = position, column, columns, searches
        self._after, self._cell = position.play(column), landing_cell(position, column)
        self._starts: dict[_Half, Position] = {"missed": position, "allowed": self._after}
        self._played, self._best = cast(Bounds, columns[column]), best_of(columns)
        self._turns = sign(self._played.upper) < sign(self._best.lower)
        self._better = columns_scoring(position, columns, self._played.upper + 1)
        self._me, self._opponent = side(position.player), side(3 - position.player)
        self._name = f"Column {column_name(position, column)}"
        self._planner, self._choices = planner_for(position, searches)

    def reason(self) -> Reason:
        """The motif in words, and the results of this move and of a better one."""
        main = self._motif("missed", "allowed") or self._line(
            "allowed" if self._played.upper < 0 else "missed"
        )
        parts = [main]
        if self._best.lower > 0 > self._played.upper:
            missed, allowed = (self._motif(half) or self._line(half) for half in self._starts)
            parts = [missed, allowed] if main in (missed, allowed) else [main, missed, allowed]
            main = main.having(missed=missed, allowed=allowed)
        better = next((part.line[0] for part in parts if part.line[0] in self._better), self._better[0])
        text = " ".join(part.text for part in parts if part.text)
        if text.count(CAVEAT) > 1:
            text = text.replace(f" {CAVEAT}", "") + " Each is one line of best play, not the proof."
        results = f"With {self._result(self._column)}; with {self._result(better)}."
        return main.saying((f"{results} {text}" if main.motif == "line" else f"{text} {results}").strip())

    def allowed(self) -> Reason:
        """Only what the move lets the opponent do, and its result. No better move is given away."""
        reason = self._motif("allowed") or self._line("allowed")
        return reason.saying(f"{reason.text} With {self._result(self._column)}.".strip())

    def _result(self, column: int) -> str:
        result = clause(self._position, cast(Bounds, self._columns[column]))
        return f"column {column_name(self._position, column)}, {result}"

    def _motif(self, *halves: _Half) -> Reason | None:
        return self._at_once(halves) or self._tactic(halves) or self._strategy(halves)

    @cached_property
    def _replies(self) -> tuple[Bounds | None, ...]:
        return () if self._after.is_over else self._searches.move_bounds(self._after)

    def _at_once(self, halves: tuple[_Half, ...]) -> Reason | None:
        if "missed" in halves and (wins := wins_at_once(self._position)):
            text = f"{self._name} misses a win at once on {listed(wins, 'or')}."
            return Reason(text, "missed win", wins, (self._better[0],))
        if not ("allowed" in halves and (losing := wins_at_once(self._after))):
            return None
        open_threats = threats(self._position, self._after.player, playable=True)
        cell = next((cell for cell in losing if cell in open_threats), losing[0])
        line = (self._column, place(cell)[0])
        if cell in open_threats:
            text = f"{self._name} does not block {self._opponent}'s threat on {cell}."
            return Reason(text, "missed block", (cell,), line)
        text = f"{self._name} puts a disc on {self._cell}, right under {self._opponent}'s threat on {cell}."
        return Reason(text, "under a threat", (cell,), line)

    def _tactic(self, halves: tuple[_Half, ...]) -> Reason | None:
        """The shortest win by threats that the move missed or allowed."""
        plans = {half: plan for half in halves if (plan := self._attacks.get(half))}
        if not plans:
            return None
        half = min(plans, key=lambda half: plans[half].length())
        return self._told(half, idea_of(self._starts[half], plans[half]))

    @cached_property
    def _attacks(self) -> dict[_Half, Plan]:
        """The wins by threats that account for a difference: each beats what its player had anyway."""
        position, after, plans = self._position, self._after, dict[_Half, Plan]()
        if self._best.lower > 0 and not wins_at_once(position):
            plan = quickest_win(position, self._columns, self._searches)
            if plan and _score(position, plan) > self._played.upper and plan.line[0] in self._better:
                plans["missed"] = plan
        if self._played.upper < 0 and not wins_at_once(after):
            plan = quickest_win(after, self._replies, self._searches)
            if plan and _score(after, plan) > -self._best.lower:
                plans["allowed"] = plan
        return plans

    def _strategy(self, halves: tuple[_Half, ...]) -> Reason | None:
        """For a change of outcome: a plan that ends in a pairing, or what became of the player's threat."""
        if not self._turns:
            return None
        leads = [lead for lead in self._leads() if lead.half in halves][: None if halves[1:] else 1]
        undercut = self._undercut() if "allowed" in halves else None
        for choices in self._choices:
            first = None
            for half, columns, aim in leads:
                if (first is None or (half == "missed" and not choices)) and (
                    plan := self._planner.find(self._starts[half], columns, aim, choices)
                ):
                    idea = idea_of(self._starts[half], plan)
                    if half == "missed" and (own_doing := self._spoiled(idea) or self._wasted(plan, idea)):
                        return own_doing
                    first = first or self._told(half, idea)
            if first:
                return undercut or first
        return undercut or (self._spoiled(None) if halves[1:] else None)

    def _leads(self) -> Iterator[_Lead]:
        """Wins come before draws, and what the move allowed before what it missed."""
        position, after = self._position, self._after
        if self._played.upper < 0:
            yield _Lead("allowed", columns_scoring(after, self._replies, 1), "win")
        if self._best.lower > 0:
            yield _Lead("missed", columns_scoring(position, self._columns, 1), "win")
            yield _Lead("allowed", columns_scoring(after, self._replies, 0), "hold")
        if self._played.upper < 0:
            yield _Lead("missed", columns_scoring(position, self._columns, 0), "hold")

    def _told(self, half: _Half, idea: Idea) -> Reason:
        motif, noun = cast(Motif, f"{half} {idea.kind}"), NOUNS[idea.kind]
        if half == "allowed":
            return idea.as_reason(f"{self._name} allows {noun}.", motif, self._column)
        better = column_name(self._position, idea.line[0])
        return idea.as_reason(f"{self._name} misses {noun}, which starts in column {better}.", motif)

    def _spoiled(self, better: Idea | None) -> Reason | None:
        """The disc lands under the player's own threat, on which any better plan rests."""
        cell = above(self._cell)
        if cell not in threats(self._position, self._position.player) or (
            better and cell not in better.cells
        ):
            return None
        text = (
            f"{self._name} spoils {self._me}'s own threat on {cell}: the disc lands under it, and "
            f"{self._opponent} blocks."
        )
        instead = f" Instead, {better.text}" if better else ""
        return Reason(text + instead, "spoiled threat", (cell,), (self._column, self._column))

    def _wasted(self, plan: Plan, better: Idea) -> Reason | None:
        """The player could wait and be given the cell above, but hands it to the opponent."""
        cell = above(self._cell)
        if (
            len(plan.line) > 1
            or plan.answers
            or cell not in better.held
            or self._column not in self._punishing()
        ):
            return None
        lead = (
            f"{self._name} wastes a waiting move: {self._opponent} would have had to play {self._cell} and "
            f"give {cell} to {self._me}, and now takes {cell}. Instead,"
        )
        return better._replace(cells=(cell,)).as_reason(lead, "wasted waiting move")

    def _undercut(self) -> Reason | None:
        """Each reply that punishes the move makes a threat right under one of the player's."""
        geometry, theirs, occupied = bitboards(self._after)
        playable, replies = geometry.playable(occupied), self._punishing()
        cells = (geometry.threats(theirs ^ occupied, occupied) >> 1) & ~geometry.threats(theirs, occupied)
        for reply in replies:
            disc = playable & geometry.columns[reply]
            cells &= geometry.threats(theirs | disc, occupied | disc) & ~geometry.playable(occupied | disc)
        if not (cells and replies and all(bounds.exact for bounds in self._replies if bounds)):
            return None
        cell = next(each(cells))
        lower, upper = names(geometry, cell | cell << 1)
        text = (
            f"{self._name} lets {self._opponent} undercut {self._me}'s threat on {upper}: {self._opponent} "
            f"plays {landing_cell(self._after, replies[0])} and threatens {lower}, right under it. From then "
            f"on, whenever {self._me} blocks {lower}, {self._opponent} blocks {upper}."
        )
        return Reason(text, "undercut threat", (lower, upper), (self._column, replies[0]))

    def _line(self, half: _Half) -> Reason:
        """Best play after the move or in its place and, if the outcome changed, where that leads."""
        position, played, best = self._position, self._played, self._best
        if half == "allowed":
            score = -played.lower if self._turns and played.exact else None
            lead = f"{self._name} lets {self._opponent} {'win' if played.upper < 0 else 'draw'}."
            reason = line_reason(position, self._column, score, self._searches, after_it=True)
        else:
            score = best.lower if self._turns and best.exact else None
            lead = f"{self._name} misses a win."
            reason = line_reason(position, self._better[0], score, self._searches)
        return reason.saying(f"{lead} {reason.text}") if reason.leads_to else reason

    def _punishing(self) -> list[int]:
        """The replies that keep the outcome which the move gave the opponent."""
        return columns_scoring(self._after, self._replies, sign(-self._played.upper))


def _score(position: Position, plan: Plan) -> int:
    """The least that a win by threats scores."""
    return win_score(position.width * position.height, position.ply + plan.length() - 1)
