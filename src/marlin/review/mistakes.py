"""Why a move is worse than another: the simplest motif that can be proven of it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, cast

from marlin.game.cells import each, names, place
from marlin.game.phases import phase_at
from marlin.game.score import Bounds, sign, win_score
from marlin.position import Position, bitboards
from marlin.review.facts import landing_cell, threats, wins_at_once
from marlin.review.ideas import NOUNS, Idea, idea_of
from marlin.review.plans import Aim, Plan, Planner, columns_scoring, quickest_win
from marlin.review.report import Motif, PairedReason, Reason, best_of
from marlin.review.searches import Searches
from marlin.review.words import column_name, listed, result, side, steps

SHOWN_MOVES = 8
"""The text shows so many moves of a best line. `Reason.line` holds them all."""

EFFORT, OPENING_EFFORT = 1200, 60
"""The positions in which to look for a pairing. In the opening there seldom is one."""


class _Lead(NamedTuple):
    """Where to look for a plan: among the moves passed over, or among the opponent's replies."""

    position: Position
    columns: list[int]
    aim: Aim


class Mistake:
    """A move that another is proven to beat."""

    def __init__(
        self, position: Position, column: int, columns: tuple[Bounds | None, ...], searches: Searches
    ) -> None:
        self._position, self._column, self._columns, self._searches = position, column, columns, searches
        self._after, self._cell = position.play(column), landing_cell(position, column)
        self._played, self._best = cast(Bounds, columns[column]), best_of(columns)
        self._better = columns_scoring(position, columns, self._played.upper + 1)
        self._me, self._opponent = side(position.player), side(3 - position.player)

    def reason(self) -> Reason:
        """The motif in words, and the results of this move and of a better one."""
        position, played = self._position, result(self._position, self._played)
        if missed := wins_at_once(position):
            text = f"Missed a win at once on {listed(missed, 'or')}. With this move, {played}."
            return Reason(text, "missed win", missed, (self._better[0],))
        reason = self._loss_at_once() or self._tactic() or self._strategy() or self._line()
        better = reason.line[0] if reason.line[0] in self._better else self._better[0]
        comparison = (
            f"With this move, {played}; with column {column_name(position, better)}, "
            f"{result(position, cast(Bounds, self._columns[better]))}."
        )
        parts = (comparison, reason.text) if reason.motif == "line" else (reason.text, comparison)
        return _paired(reason._replace(text=" ".join(parts).strip()), reason)

    @cached_property
    def _replies(self) -> tuple[Bounds | None, ...]:
        return () if self._after.is_over else self._searches.move_bounds(self._after)

    def _loss_at_once(self) -> Reason | None:
        if not (losing := wins_at_once(self._after)):
            return None
        open_threats = threats(self._position, self._after.player, playable=True)
        cell = next((cell for cell in losing if cell in open_threats), losing[0])
        line = (self._column, place(cell)[0])
        if cell in open_threats:
            return Reason(
                f"Did not block {self._opponent}'s threat on {cell}.", "missed block", (cell,), line
            )
        text = f"The disc lands on {self._cell}, right under {self._opponent}'s threat on {cell}."
        return Reason(text, "under a threat", (cell,), line)

    def _tactic(self) -> Reason | None:
        """The shortest win by threats that the move missed or allowed, if it accounts for a difference."""
        missed = quickest_win(self._position, self._columns, self._searches) if self._best.lower > 0 else None
        allowed = quickest_win(self._after, self._replies, self._searches) if self._played.upper < 0 else None
        # A plan must do better than the player who has it could anyway.
        if missed and not (
            _score(self._position, missed) > self._played.upper and missed.line[0] in self._better
        ):
            missed = None
        if allowed and _score(self._after, allowed) <= -self._best.lower:
            allowed = None
        if missed and not (allowed and allowed.length() < missed.length()):
            return self._told(self._position, idea_of(self._position, missed))
        return allowed and self._told(self._after, idea_of(self._after, allowed))

    def _strategy(self) -> Reason | None:
        """For a change of outcome: a plan that ends in a pairing, or what became of the player's threat."""
        if sign(self._played.upper) == sign(self._best.lower):
            return None
        position = self._position
        opening = phase_at(position.rules, position.ply) == "opening"
        planner = Planner(self._searches, OPENING_EFFORT if opening else EFFORT)
        leads = list(self._leads())
        for choices in range(2 if opening else 3):
            first = None
            for start, columns, aim in leads:
                if (first is None or (start is position and not choices)) and (
                    plan := planner.find(start, columns, aim, choices)
                ):
                    idea = idea_of(start, plan)
                    if start is position and (own_doing := self._spoiled(idea) or self._wasted(plan, idea)):
                        return own_doing
                    first = first or self._told(start, idea)
            if first:
                return self._undercut() or first
        return self._undercut() or self._spoiled(None)

    def _leads(self) -> Iterator[_Lead]:
        """Wins come before draws, and what the move allowed before what it missed."""
        position, after = self._position, self._after
        if self._played.upper < 0:
            yield _Lead(after, columns_scoring(after, self._replies, 1), "win")
        if self._best.lower > 0:
            yield _Lead(position, columns_scoring(position, self._columns, 1), "win")
            yield _Lead(after, columns_scoring(after, self._replies, 0), "hold")
        if self._played.upper < 0:
            yield _Lead(position, columns_scoring(position, self._columns, 0), "hold")

    def _told(self, start: Position, idea: Idea) -> Reason:
        missed = start is self._position
        verb, line = ("missed", idea.line) if missed else ("allowed", (self._column, *idea.line))
        text = f"{verb.capitalize()} {NOUNS[idea.kind]}. {idea.text}"
        return _paired(Reason(text, cast(Motif, f"{verb} {idea.kind}"), idea.cells, line), idea)

    def _spoiled(self, better: Idea | None) -> Reason | None:
        """The disc lands under the player's own threat, on which any better plan rests."""
        cell = self._above()
        if cell not in threats(self._position, self._position.player) or (
            better and cell not in better.cells
        ):
            return None
        text = (
            f"Spoils {self._me}'s own threat on {cell}: the disc lands under it, and {self._opponent} blocks."
        )
        instead = f" Instead, {better.text}" if better else ""
        return Reason(text + instead, "spoiled threat", (cell,), (self._column, self._column))

    def _wasted(self, plan: Plan, better: Idea) -> Reason | None:
        """The player could wait and be given the cell above, but hands it to the opponent."""
        cell = self._above()
        if (
            len(plan.line) > 1
            or plan.answers
            or cell not in better.held
            or self._column not in self._punishing()
        ):
            return None
        text = (
            f"Wastes a waiting move: {self._opponent} would have had to play {self._cell} and give {cell} to "
            f"{self._me}, and now takes {cell}. Instead, {better.text}"
        )
        return _paired(Reason(text, "wasted waiting move", (cell,), better.line), better)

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
            f"Lets {self._opponent} undercut {self._me}'s threat on {upper}: {self._opponent} plays "
            f"{landing_cell(self._after, replies[0])} and threatens {lower}, right under it. From then on, "
            f"whenever {self._me} blocks {lower}, {self._opponent} blocks {upper}."
        )
        return Reason(text, "undercut threat", (lower, upper), (self._column, replies[0]))

    def _line(self) -> Reason:
        """Best play after a move that loses, or else after a best move."""
        position = self._position
        first = self._column if self._played.upper < 0 else self._better[0]
        rest = self._searches.best_line(position.play(first))
        if rest is None:
            return Reason("", None, (), (first,))
        line = (first, *rest)
        shown = steps(position, line[:SHOWN_MOVES]) + (" ..." if len(line) > SHOWN_MOVES else ".")
        title = "Best play from this move" if first == self._column else "Better"
        return Reason(f"No simple motif shows why. {title}: {shown}", "line", (), line)

    def _punishing(self) -> list[int]:
        """The replies that keep the outcome which the move gave the opponent."""
        return columns_scoring(self._after, self._replies, sign(-self._played.upper))

    def _above(self) -> str:
        return f"{self._cell[0]}{int(self._cell[1:]) + 1}"


def _paired(reason: Reason, source: Idea | Reason) -> Reason:
    """The reason, with the pairing of `source` if that has one."""
    if not (isinstance(source, Idea | PairedReason) and (source.pairs or source.held)):
        return reason
    paired = PairedReason(*reason)
    paired.pairs, paired.held = source.pairs, source.held
    return paired


def _score(position: Position, plan: Plan) -> int:
    """The least that a win by threats scores."""
    return win_score(position.width * position.height, position.ply + plan.length() - 1)
