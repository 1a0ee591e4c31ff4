"""Whole games between two agents, from varied openings with colours swapped.

>>> match = play_match("level:4", "random", games=10, seed=1)
>>> match.wins + match.draws + match.losses
10
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing

from marlin.agents import AgentSpec, is_built_in, open_agent
from marlin.agents.interface import clock_for
from marlin.errors import InputError
from marlin.game.geometry import geometry_of
from marlin.matches.referee import Referee, fixtures
from marlin.matches.result import Game, Match
from marlin.runner.workers import Workers
from marlin.solver import Solver
from marlin.system.clock import require_time_limit

__all__ = ["Game", "Match", "play_match"]

MAX_GAMES = 1_000_000
_GAMES_WORTH_A_PROCESS = 25


def play_match(
    a: AgentSpec,
    b: AgentSpec,
    games: int = 100,
    *,
    seed: int = 0,
    opening_plies: int = 4,
    width: int = 7,
    height: int = 6,
    connect: int = 4,
    cylinder: bool = False,
    move_time: float | None = None,
    time_limit: float | None = 2,
    solver: Solver | None = None,
    progress: Callable[[Game], None] | None = None,
) -> Match:
    """Play `a` against `b`. Each is anything that `marlin.grading.grade` takes, on the same clock.

    Each opening is `opening_plies` random moves, and is played twice: `a` is X, and then O. An agent
    that makes no legal move in time forfeits the game. `time_limit` is the seconds for finding where
    a game was thrown away. `progress` is given each game in turn.
    """
    geometry = geometry_of(width, height, connect, cylinder)
    if not (hasattr(games, "__index__") and 1 <= games <= MAX_GAMES):
        raise InputError(f"A match has 1 to {MAX_GAMES:,} games, not {games!r:.40}")
    if opening_plies not in range(geometry.cells // 2 + 1):
        raise InputError(
            f"An opening on {geometry} has 0 to {geometry.cells // 2} plies, not {opening_plies!r:.40}"
        )
    require_time_limit(time_limit)
    clock, solver = clock_for(move_time), solver or Solver()
    # Other agents play one game at a time, so that each has the machine that its clock assumes.
    workers = min(solver.threads, games // _GAMES_WORTH_A_PROCESS) if is_built_in(a) and is_built_in(b) else 1
    if workers > 1:
        remake: Callable[..., Solver] = solver.__reduce__()[0]
        solver = remake(threads=1)
    schedule = fixtures(games, geometry, int(opening_plies), seed)
    played = []
    with ExitStack() as stack:
        agents = [
            stack.enter_context(closing(open_agent(spec, solver, move_time, [geometry.rules])))
            for spec in (a, b)
        ]
        solver.load(*geometry.rules)  # here, so that the workers do not each compile a kernel
        referee = Referee(agents[0], agents[1], clock, solver, time_limit)
        results: Iterator[Game] = map(referee, schedule)
        if workers > 1:
            running = Workers(workers, processes=True).run(referee, schedule, ordered=True)
            results = stack.enter_context(closing(running))
        for game in results:
            played.append(game)
            if progress:
                progress(game)
    names = agents[0].name, agents[1].name
    return Match(names, tuple(played), (agents[0].kaggle_warnings(), agents[1].kaggle_warnings()))
