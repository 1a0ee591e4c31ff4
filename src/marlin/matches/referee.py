"""Playing one game, and finding the move that decided it."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from marlin.agents.interface import Agent, Reply, TimeControl
from marlin.errors import SearchStopped
from marlin.matches.result import Game
from marlin.position import Position
from marlin.solver import Solver
from marlin.solver.timed import Timed


class Fixture(NamedTuple):
    """A game to be played."""

    opening: Position
    a_plays: int
    """1 if A is X, and 2 if it is O."""
    seeds: tuple[int, int]


def fixtures(openings: Iterator[Position], dice: Random) -> Iterator[Fixture]:
    """Each opening twice, from either side."""
    for opening in openings:
        for a_plays in (1, 2):
            yield Fixture(opening, a_plays, (dice.getrandbits(64), dice.getrandbits(64)))


class Referee:
    """Plays fixtures between two agents. It is a job for the runner."""

    def __init__(
        self, a: Agent, b: Agent, clock: TimeControl, solver: Solver, time_limit: float | None
    ) -> None:
        self._agents, self._clock = (a, b), clock
        self._solver, self._time_limit = solver, time_limit

    def __call__(self, fixture: Fixture) -> Game:
        plays = [agent.new_game(seed) for agent, seed in zip(self._agents, fixture.seeds, strict=True)]
        clocks = [self._clock] * 2
        position, reply, history = fixture.opening, Reply(None), []
        while not position.is_over:
            side = position.player != fixture.a_plays
            reply = plays[side](position, clocks[side])
            if reply.column is None:
                break
            clocks[side] = clocks[side].after(reply.seconds)
            history.append(position)
            position = position.play(reply.column)
        game = Game(position, fixture.opening.ply, fixture.a_plays)
        if reply.fault:
            return replace(game, fault=reply.fault, detail=reply.detail, thrown_away=position.ply + 1)
        try:
            return replace(game, thrown_away=self._last_change(history, position.winner))
        except SearchStopped:
            return replace(game, proven=False)

    def prepare(self) -> None:
        """Nothing: the first search loads the kernel."""

    def stop(self) -> None:
        self._solver.stop()

    def _last_change(self, history: list[Position], winner: int | None) -> int | None:
        """The number of the last move that changed the outcome. From the end, most proofs are trivial."""
        timed = Timed(self._solver, self._time_limit)
        for position in reversed(history):
            outcome = self._solver.solve(position, weak=True, **timed.limits())
            if outcome != (0 if winner is None else 1 if winner == position.player else -1):
                return position.ply + 1
        return None
