"""What a player asks of the solver."""

from random import Random

from marlin.errors import SearchStopped
from marlin.game.score import Bounds, win_score
from marlin.position import Position
from marlin.solver import OnProgress, Solver, StopSignal, can_estimate, score_within
from marlin.solver.analysis import Choice
from marlin.solver.narrowing import settled
from marlin.solver.timed import Timed

EASY_CELLS, EASY_SECONDS = 26, 0.2
"""A position with so few empty cells is analysed in far less than this time."""

_SHARE_FOR_A_QUESTION = 0.25
_SECONDS_FOR_EQUALS = 0.1


class Search(Timed):
    """The searches for one move in a position's game, under one clock."""

    def __init__(
        self,
        solver: Solver,
        position: Position,
        time_limit: float | None,
        progress: OnProgress,
        stop: StopSignal | None,
    ) -> None:
        self._estimates = time_limit != 0 and can_estimate(solver, position)
        if self._estimates and time_limit and not any(map(position.is_winning_move, position.legal_moves)):
            solver.load(*position.rules)  # A first compile must not use up the time.
        super().__init__(solver, time_limit, progress, stop)

    def best(self, position: Position, dice: Random) -> Choice:
        """Any of the best moves; when lost, one of those that are hardest to answer."""
        solver, nodes = self.solver, self.solver.nodes
        if wins := list(filter(position.is_winning_move, position.legal_moves)):
            score = win_score(position.width * position.height, position.ply)
            return Choice(dice.choice(wins), True, score, score, 0)
        if columns := self._quick_scores(position):
            score, column = max((bounds.lower, column) for column, bounds in enumerate(columns) if bounds)
            choice = Choice(column, True, score, score, 0)
        else:
            choice = solver.best_move(position, **self.limits())
            if not choice.proven:
                return choice
            # A move can be proven best before its score is known, and so before its equals are.
            if self._estimates and self.share() is not None:  # They may be out of reach: do not wait.
                self.clock.end_within(_SECONDS_FOR_EQUALS)
            columns = self._move_bounds(position)
            if (own := columns[choice.column]) and own.exact:
                choice = choice._replace(lower=own.lower, upper=own.upper)
        if choice.lower != choice.upper:
            return choice
        best = [
            column
            for column, bounds in enumerate(columns)
            if column == choice.column or (bounds and bounds.lower == choice.lower)
        ]
        if choice.upper < 0 and len(best) > 1:
            ease = {column: self._ease(position.play(column)) for column in best}
            best = [column for column in best if ease[column] == min(ease.values())]
        return choice._replace(column=dice.choice(best), nodes=solver.nodes - nodes)

    def wins_within(self, position: Position, moves: int) -> bool:
        """Whether the side to move is proven to win in so many of its own moves.

        Raises `SearchStopped` if that is too far to see in a share of the time, and an estimate can follow.
        """
        if position.is_over:
            return False
        slower = max(0, win_score(position.width * position.height, position.ply) - moves)
        window, seconds = Bounds(slower, slower + 1), self.share()
        if self._estimates and seconds:
            seconds *= _SHARE_FOR_A_QUESTION
        bounds = score_within(self.solver, position, window, **self.limits(seconds))
        if self._estimates and not settled(bounds, window):
            raise SearchStopped(*bounds)
        return bounds.lower > slower

    def _ease(self, won: Position) -> tuple[float, float]:
        """The share of moves that keep the win, and then the share that win soonest."""
        uppers = [bounds.upper for bounds in self._move_bounds(won) if bounds]
        return sum(upper > 0 for upper in uppers) / len(uppers), uppers.count(max(uppers)) / len(uppers)

    def _move_bounds(self, position: Position) -> tuple[Bounds | None, ...]:
        return self._quick_scores(position) or self.move_bounds(position)

    def _quick_scores(self, position: Position) -> tuple[Bounds | None, ...]:
        """Every exact score, by the solver's cheapest call, where it needs no watching. Otherwise none."""
        seconds, stopped = self.share(), self.clock.stopped()
        few_cells = position.width * position.height - position.ply <= EASY_CELLS
        if not few_cells or stopped or (seconds is not None and seconds < EASY_SECONDS):
            return ()
        (scores,) = self.solver.analyze_many([position])
        return tuple(None if score is None else Bounds(score, score) for score in scores)
