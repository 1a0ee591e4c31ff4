"""Marlin's own agents: the levels, and a random mover. They keep to the clock, and never forfeit."""

from random import Random

from marlin.adapters.kaggle import time_for_move
from marlin.agents.interface import Agent, Play, Reply, TimeControl
from marlin.errors import InputError
from marlin.player import LEVELS, Player
from marlin.position import Position
from marlin.solver import Solver, can_estimate
from marlin.system.clock import Clock


class Level(Agent):
    """``level:N``."""

    def __init__(self, name: str, solver: Solver) -> None:
        levels = {f"level:{number}": number for number in range(1, len(LEVELS) + 1)}
        if name not in levels:
            raise InputError(f"There is no {name[:40]}: the levels are level:1 to level:{len(LEVELS)}")
        self.name, self._level, self._solver = name, levels[name], solver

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


class RandomMover(Agent):
    """``random``: any legal move, each as likely as the others."""

    name = "random"

    def new_game(self, seed: int) -> Play:
        dice = Random(seed)
        return lambda position, clock: Reply(dice.choice(position.legal_moves))
