"""Play matches on boards that are beyond proof, on one thread.

    python benchmarks/strength.py 8:mcts --rules 9x7                 # level 8 against Monte Carlo tree search
    python benchmarks/strength.py 5:4 6:5 7:6 8:7 --rules 9x7        # the ladder of levels
    python benchmarks/strength.py mcts-0.7:mcts-1.4 --rollouts 5000  # two exploration constants

Each random opening is played from both sides. One in which the mover wins with two discs says nothing of
either player, and is passed over. Every game starts with the tables of the one before.
"""

import argparse
import os
import time
from array import array
from ctypes import byref, pointer
from itertools import islice
from math import log, sqrt
from pathlib import Path
from random import Random
from zlib import crc32

from marlin import Solver
from marlin.agents.interface import Agent, Reply, clock_for
from marlin.game.geometry import parse_rules
from marlin.game.score import Bounds, win_score
from marlin.kernel.host import watch
from marlin.kernel.host.cache import load_program
from marlin.kernel.host.engine import job_for, pointer_to
from marlin.kernel.shared.build import Build
from marlin.kernel.shared.records import ThreadState
from marlin.matches import Match
from marlin.matches.referee import Referee, fixtures
from marlin.player import Player, search
from marlin.position import bitboards
from marlin.solver.known import known_moves

EXPLORATION = 0.7  # for points from 0 to 1
NODE_BYTES = 48


class Timed(Agent):
    """An agent that keeps the seconds of each of its moves."""

    def __init__(self, name):
        self.name, self.seconds = name, []

    def new_game(self, seed):
        choose = self.chooser(seed)

        def play(position, clock):
            started = time.perf_counter()
            column = choose(position)
            self.seconds.append(time.perf_counter() - started)
            return Reply(column)

        return play


class Level(Timed):
    def __init__(self, name, options):
        super().__init__(f"level {name}")
        self._level, self._time_limit, self._solver = int(name), options.time_limit, Solver(threads=1)
        self._solver.load(*options.rules.rules)

    def chooser(self, seed):
        player = Player(self._level, seed=seed, solver=self._solver, time_limit=self._time_limit)
        return lambda position: player.choose(position).column


class MonteCarlo(Timed):
    def __init__(self, name, options):
        super().__init__(name)
        # The cache knows only the package's sources, so this one's digest goes into the build.
        digest = crc32(Path(__file__).with_name("monte_carlo.py").read_bytes())
        self._choose = load_program(Build(options.rules, "monte_carlo", (str(digest),))).function("choose")
        self._rollouts, exploration = options.rollouts, float(name.partition("-")[2] or EXPLORATION)
        terms = (exploration * sqrt(log(max(visits, 1))) for visits in range(self._rollouts + 1))
        self._terms = array("q", (round(1e6 * term) for term in terms))

    def chooser(self, seed):
        dice = Random(seed)

        def choose(position):
            job = job_for(bitboards(position)[1:], Bounds(0, 0), Bounds(0, 0))
            job.count = self._rollouts
            tree = bytearray(NODE_BYTES * position.width * (self._rollouts + 1))
            state = ThreadState(job=pointer(job), seed=dice.getrandbits(62))
            state.notes, state.weights = pointer_to(tree), pointer_to(self._terms)
            return self._choose(byref(state))

        return choose


def playable_fixtures(options, passed_over):
    """The match's fixtures. Those whose openings are already won go to `passed_over`."""
    for fixture in fixtures(10 * options.games, options.rules, options.opening_plies, options.seed):
        geometry, mine, occupied = bitboards(fixture.opening)
        soonest = win_score(geometry.cells, fixture.opening.ply + 2)
        if any(bounds.lower >= soonest for bounds in known_moves(geometry, (mine, occupied), None).values()):
            passed_over.append(fixture)
        else:
            yield fixture


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", nargs="+", metavar="A:B", help="each a level, mcts, or mcts-EXPLORATION")
    parser.add_argument("--rules", type=parse_rules, default="9x7", help='such as 8x8 or "9x6 connect-5"')
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--time-limit", type=float, default=0.1, help="for each move of a level")
    parser.add_argument("--rollouts", type=int, default=50_000, help="for each move of the tree search")
    parser.add_argument("--opening-plies", type=int, default=4)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cpu-clock", action="store_true", help="count only CPU time, as on an idle machine")
    options = parser.parse_args()
    if options.cpu_clock:
        watch.monotonic = search.monotonic = time.perf_counter = time.process_time

    print(
        "| Rules | A | B | Won | Drawn | Lost | Points (95%) | Seconds a move, A | B |\n" + "|---" * 9 + "|"
    )
    for pair in options.pairs:
        agents = [(MonteCarlo if "mcts" in name else Level)(name, options) for name in pair.split(":")]
        referee = Referee(*agents, clock_for(None), Solver(threads=1), time_limit=0)
        passed_over = []
        games = map(referee, islice(playable_fixtures(options, passed_over), options.games))
        match = Match((agents[0].name, agents[1].name), tuple(games))
        points = "{:.1%} ({:.0%} to {:.0%})".format(match.share, *match.share_interval)
        seconds = (f"{sum(agent.seconds) / len(agent.seconds):.3f}" for agent in agents)
        cells = options.rules, *match.names, match.wins, match.draws, match.losses, points, *seconds
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    print(f"\nOpenings passed over: {len(passed_over) // 2}")
    if hasattr(os, "getloadavg"):
        print("Load average over 1, 5 and 15 minutes: {:.1f}, {:.1f}, {:.1f}".format(*os.getloadavg()))


if __name__ == "__main__":
    main()
