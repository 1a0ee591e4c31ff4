"""Generate puzzles, time each, and check it with a second solver that has no book.

    python benchmarks/puzzles.py --count 1000

The status is 1 unless each has exactly one first move that meets its goal and is ready within a second.
"""

import argparse
import sys
import time
from collections import Counter
from itertools import product
from typing import get_args

from marlin import Solver
from marlin.game.geometry import parse_size
from marlin.game.score import win_score
from marlin.practice.finding import generated
from marlin.practice.puzzle import Difficulty
from marlin.review.ideas import Kind
from marlin.review.searches import Searches


def meeting_goal(puzzle, referee):
    """The first moves that do what the goal's words ask."""
    position, last_word = puzzle.position, puzzle.goal.rstrip(".").split()[-1]
    least = {"draw": 0, "win": 1}.get(last_word)
    if least is None:
        least = win_score(position.width * position.height, position.ply) - int(last_word) + 1
    scores = referee.analyze(position).scores
    return [column for column, score in enumerate(scores) if score is not None and score >= least]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--each-kind", action="store_true", help="so many of each motif at each difficulty")
    parser.add_argument("--size", type=parse_size, default="7x6")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    solver, referee = Solver(threads=1), Solver(threads=1, book=False)
    solver.load(*options.size.rules, estimates=False)
    wishes = product(get_args(Kind), get_args(Difficulty)) if options.each_kind else [(None, None)]
    kinds, wrong, slowest = Counter(), 0, 0.0
    for motif, difficulty in wishes:
        if motif == "double threat" and difficulty != "easy":
            continue
        puzzles, seconds = generated(options.size, Searches(solver), options.seed, motif, difficulty), []
        for _ in range(options.count):
            started = time.process_time()
            puzzle = next(puzzles)
            seconds.append(time.process_time() - started)
            wrong += meeting_goal(puzzle, referee) != [puzzle.solution[0]]
            kinds.update([puzzle.motif, puzzle.difficulty])
        slowest = max(slowest, *seconds)
        mean = sum(seconds) / len(seconds)
        print(
            f"{motif or 'any'}, {difficulty or 'any'}: CPU seconds, mean {mean:.3f}, worst {max(seconds):.3f}"
        )
    print(", ".join(f"{kind} {count}" for kind, count in kinds.most_common()))
    print(f"Without exactly one solution: {wrong}")
    return 0 if not wrong and slowest < 1 else 1


if __name__ == "__main__":
    sys.exit(main())
