"""Marlin's own agents: the levels, two textbook searches, and a random mover. They never forfeit."""

from random import Random

from marlin.adapters.kaggle import time_for_move
from marlin.agents.interface import Agent, Play, Reply, TimeControl
from marlin.errors import InputError
from marlin.game.geometry import MAX_BITS
from marlin.game.score import ANY_SCORE, Bounds, win_score
from marlin.player import LEVELS, Player
from marlin.position import Position
from marlin.solver import Solver, can_estimate, score_within
from marlin.solver.monte_carlo import TreeSearch
from marlin.system.clock import Clock

MAX_ROLLOUTS = 1_000_000


def _number_in(name: str, most: int) -> int:
    kind, _, number = name.partition(":")
    if not (number.isdecimal() and len(number) < 20 and 1 <= int(number) <= most):
        raise InputError(f"There is no {name[:40]}: there are {kind}:1 to {kind}:{most}")
    return int(number)


class Level(Agent):
    """``level:N``."""

    def __init__(self, name: str, solver: Solver) -> None:
        self.name, self._level, self._solver = name, _number_in(name, len(LEVELS)), solver

    def new_game(self, seed: int) -> Play:
        player = Player(self._level, seed=seed, solver=self._solver)

        def play(position: Position, clock: TimeControl) -> Reply:
            if player.searches:
                self._solver.load(*position.rules)
            deadline = _Deadline(seconds := time_for_move(*clock))
            # The judgement takes a share of the time, so it has to know how much there is.
            player.time_limit = seconds if can_estimate(self._solver, position) else None
            choice = player.choose(position, stop=deadline)
            return Reply(choice.column, seconds=deadline.seconds)

        return play


class _Deadline(Clock):
    """A stop signal. Under a time limit the solver hedges with many small probes, which doubles a match."""

    def is_set(self) -> bool:
        return self.expired()


class MonteCarlo(Agent):
    """``mcts:N``: N rollouts a move, whatever the clock."""

    def __init__(self, name: str, solver: Solver) -> None:
        self.name, self._search = name, TreeSearch(_number_in(name, MAX_ROLLOUTS))

    def new_game(self, seed: int) -> Play:
        dice = Random(seed)
        return lambda position, clock: Reply(self._search.choose(position, dice.getrandbits(63)))


class Minimax(Agent):
    """``minimax:N``: the soonest win or the latest loss within N plies, whatever the clock. Ties go by lot.

    With no evaluation, a search to a depth is the solver's own, in a window that leaves out later endings.
    """

    def __init__(self, name: str, solver: Solver) -> None:
        self.name, self._plies, self._solver = name, _number_in(name, MAX_BITS), solver

    def new_game(self, seed: int) -> Play:
        dice = Random(seed)

        def play(position: Position, clock: TimeControl) -> Reply:
            columns = list(filter(position.is_winning_move, position.legal_moves))
            if not columns:
                scores = {c: self._score(position.play(c), self._plies - 1) for c in position.legal_moves}
                columns = [column for column, score in scores.items() if score == min(scores.values())]
            return Reply(dice.choice(columns))

        return play

    def _score(self, position: Position, plies: int) -> int:
        """The score of a position that nobody has won yet, if it is decided within so many plies. Else 0."""
        if position.is_over:
            return 0
        cells = position.width * position.height
        later_win = max(0, win_score(cells, position.ply) - (plies + 1) // 2)
        later_loss = -max(0, win_score(cells, position.ply + 1) - plies // 2)
        won = score_within(self._solver, position, Bounds(later_win, ANY_SCORE.upper), None, None, None)
        if won.lower > later_win:
            return won.lower
        lost = score_within(self._solver, position, Bounds(ANY_SCORE.lower, later_loss), None, None, None)
        return lost.upper if lost.upper < later_loss else 0


class RandomMover(Agent):
    """``random``: any legal move, each as likely as the others."""

    name = "random"

    def new_game(self, seed: int) -> Play:
        dice = Random(seed)
        return lambda position, clock: Reply(dice.choice(position.legal_moves))
