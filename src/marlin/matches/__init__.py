"""Whole games between two agents, from varied openings with colours swapped.

>>> match = play_match("level:4", "random", games=10, seed=1)
>>> match.wins + match.draws + match.losses
10
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, cycle, islice
from math import inf
from random import Random

from marlin.agents import AgentSpec, is_built_in, open_agent
from marlin.agents.interface import clock_for
from marlin.errors import InputError
from marlin.game.geometry import geometry_of
from marlin.matches.openings import Balance, given_openings, random_openings
from marlin.matches.referee import Referee, fixtures
from marlin.matches.result import Game, Match
from marlin.matches.sprt import Sequential, Sprt
from marlin.position import Position
from marlin.runner.workers import Workers
from marlin.solver import Solver
from marlin.system.clock import require_time_limit
from marlin.system.public import publish

__all__ = ["Game", "Match", "Sprt", "play_match"]
publish(__name__, Game, Match, Sprt)

GAMES, SPRT_GAMES, MAX_GAMES = 100, 100_000, 1_000_000
OPENING_PLIES = 4
_GAMES_WORTH_A_PROCESS = 25


def play_match(
    a: AgentSpec,
    b: AgentSpec,
    games: int | None = None,
    *,
    seed: int = 0,
    opening_plies: int | None = None,
    openings: Iterable[Position | str] | None = None,
    balanced: bool = False,
    sprt: Sequence[float | str] | None = None,
    width: int = 7,
    height: int = 6,
    connect: int = 4,
    cylinder: bool = False,
    move_time: float | None = None,
    zero_based: bool = False,
    answer_pattern: str | None = None,
    time_limit: float | None = 2,
    solver: Solver | None = None,
    progress: Callable[[Game], None] | None = None,
    on_start: Callable[[int], None] | None = None,
) -> Match:
    """Play `a` against `b`. Each is anything that `marlin.grading.grade` takes, on the same clock.

    Each opening is one of `openings`, or else `opening_plies` random moves, and is played twice: `a` is X,
    and then O. `balanced` keeps only those that are proven drawn. If none of the three is given, the
    openings have 4 plies, or none if a Kaggle agent has to follow the game from its start.

    There are 100 `games` by default, or two for each of `openings`. With `sprt`, two differences in Elo,
    the match ends as soon as one is accepted. An agent that makes no legal move in time forfeits the game.
    `time_limit` is the seconds for proving an opening, and for finding where a game was thrown away.
    `on_start` is told the most games that will be played, and `progress` is given each in turn.
    """
    rules = geometry_of(width, height, connect, cylinder).rules
    if games is not None and not (hasattr(games, "__index__") and 1 <= games <= MAX_GAMES):
        raise InputError(f"A match has 1 to {MAX_GAMES:,} games, not {games!r:.40}")
    if openings is not None and opening_plies is not None:
        raise InputError("Give your own openings or the length of random ones, not both")
    require_time_limit(time_limit)
    test = None if sprt is None else Sequential(sprt)
    clock, solver, dice = clock_for(move_time), solver or Solver(), Random(str(seed))  # -1 is not 1
    balance = Balance(solver, time_limit)
    if openings is None:
        games = games or (SPRT_GAMES if test else GAMES)
        starts = random_openings(rules, OPENING_PLIES if opening_plies is None else opening_plies, dice)
        starts = balance.among(starts) if balanced else starts
    else:
        own = given_openings(openings, rules)
        own = list(balance.among(own, patience=inf)) if balanced else own
        games = games or (SPRT_GAMES if test else 2 * len(own))
        if test or games < 2 * len(own):
            dice.shuffle(own)  # The first few of a sorted list are no fair sample.
        starts = cycle(own)
    first = next(starts)  # here, so that openings out of reach are refused before an agent runs
    rules, starts = first.rules, chain([first], starts)

    # Other agents play one game at a time, so that each has the machine that its clock assumes.
    workers = min(solver.threads, games // _GAMES_WORTH_A_PROCESS) if is_built_in(a) and is_built_in(b) else 1
    if workers > 1:
        remake: Callable[..., Solver] = solver.__reduce__()[0]
        solver = remake(threads=1)
    played: list[Game] = []
    with ExitStack() as stack:
        one, other = (
            stack.enter_context(
                closing(
                    open_agent(
                        spec, solver, move_time, [rules], zero_based=zero_based, answer_pattern=answer_pattern
                    )
                )
            )
            for spec in (a, b)
        )
        if on_start:
            on_start(games)
        follows = (False, False)
        if opening_plies != 0:
            follows = one.follows_the_game(rules, clock), other.follows_the_game(rules, clock)
        if any(follows) and openings is None and opening_plies is None and not balanced:
            starts = random_openings(rules, 0, dice)
        solver.load(*rules)  # here, so that the workers do not each wait for a kernel
        referee, schedule = (
            Referee(one, other, clock, solver, time_limit),
            islice(fixtures(starts, dice), games),
        )
        results: Iterator[Game] = map(referee, schedule)
        if workers > 1:
            running = Workers(workers, processes=True).run(referee, schedule, ordered=True)
            results = stack.enter_context(closing(running))
        for game in results:
            played.append(game)
            if progress:
                progress(game)
            if test and game.a_plays == 2:
                test.add(played[-2].points + game.points, (played[-2].record, game.record))
                if test.is_over:
                    break
    warnings = one.kaggle_warnings(), other.kaggle_warnings()
    return Match((one.name, other.name), tuple(played), warnings, follows, test.state if test else None)
