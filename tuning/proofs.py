"""Fit the guess that keeps proofs small, and print the `WEIGHTS` for `marlin.frontier.proving.effort`.

    python tuning/proofs.py

Each round proves random positions, and fits the log of each part's size to its features.
"""

import random
from collections import Counter
from functools import cache

import click
import numpy as np

from marlin import Position, Rules, Solver
from marlin.certificate.check import each
from marlin.frontier.proving import effort
from marlin.frontier.proving.run import Proving
from marlin.position import random_position

# Width, height, plies and count of the random positions to fit on.
TRAINING = [(7, 6, 9, 30), (7, 6, 14, 150), (6, 6, 7, 12), (7, 5, 8, 20), (8, 5, 15, 30), (6, 5, 3, 4)]


def samples(position: Position, solver: Solver) -> tuple[bool, int, list[tuple[tuple, float]]]:
    """Prove a position: whether it is won, the proof's bytes, and the features and effort of its parts."""
    job = Proving(position, solver)
    claim, data = job.run()
    must_win, board = claim.outcome != "draw", effort.Tactics(*position.rules)
    _, mover, other = claim.start()
    nodes, children, parents = {}, {}, Counter()

    def visit(strategy, before: Position, mine: int, theirs: int) -> int:
        """Answer a position, list all that follows, and give the key of the answer."""
        column = strategy.column(mine, theirs)
        mine |= board.playable(mine | theirs) & board.columns[column]
        return expand(strategy, before.play(column), mine, theirs)

    def expand(strategy, here: Position, mine: int, theirs: int) -> int:
        key, occupied = (id(strategy), board.key(mine, theirs)), mine | theirs
        parents[key] += 1
        if key not in children:
            children[key] = []
            if outlook := board.outlook(mine, theirs, must_win):
                nodes[key] = here, outlook
                for cell in each(board.safe_moves(theirs, occupied)):
                    if occupied | cell != board.cells:
                        reply = here.play(board.column_of(cell))
                        children[key].append(visit(strategy, reply, mine, theirs | cell))
        return key

    @cache
    def size(key: int) -> float:
        """The moves under a position. What several positions share is split between them."""
        return sum(1 + size(child) / parents[child] for child in children[key])

    for parity, strategy in job.strategies.items():
        if parity != position.ply % 2:
            expand(strategy, position, other, mover)
        elif strategy.answers:
            visit(strategy, position, mover, other)
    scores = solver.solve_many([here for here, _ in nodes.values()])
    rows = [
        (effort.features(outlook, -score), max(size(key), 1))
        for (key, (_, outlook)), score in zip(nodes.items(), scores, strict=True)
    ]
    return must_win, len(data), rows


@click.command(help=__doc__)
@click.option("--rounds", default=3, show_default=True)
def main(rounds: int) -> None:
    rng, solver = random.Random(1), Solver(threads=1)
    positions = [
        random_position(rng, plies + number % 2, Rules(width, height), pull=2)
        for width, height, plies, count in TRAINING
        for number in range(count)
    ]
    for _ in range(rounds):
        proofs = [samples(position, solver) for position in positions]
        for goal in (True, False):
            rows = [row for must_win, _, rows in proofs if must_win == goal for row in rows]
            terms, sizes = np.array([terms for terms, _ in rows], float), np.array([n for _, n in rows])
            care = sizes**0.25  # a large part matters more, and there are few of them
            weights = np.linalg.lstsq(terms * care[:, None], np.log(sizes) * care)[0]
            effort.WEIGHTS[goal] = tuple(np.round(weights, 2).tolist())
            total = sum(size for must_win, size, _ in proofs if must_win == goal)
            print(f"{total:,} bytes before; {goal}: {effort.WEIGHTS[goal]}", flush=True)


if __name__ == "__main__":
    main()
