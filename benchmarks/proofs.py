"""Make and check proofs, and fit the guess that keeps them small."""

import random
import time
from collections import Counter
from functools import cache

import click
import numpy as np
from common import duration, print_row, suite
from sizes import PUBLISHED

from marlin import Position, Rules, Solver
from marlin.certificate.check import check, each, parse
from marlin.frontier.proving import effort
from marlin.frontier.proving.run import Proving
from marlin.position import random_position

OUTCOMES = ["loss", "draw", "win"]
HEADER = ["Proofs", "Moves", "Bytes", "Largest", "To prove", "To check"]
# Width, height, plies and count of the random positions to fit on.
TRAINING = [(7, 6, 9, 30), (7, 6, 14, 150), (6, 6, 7, 12), (7, 5, 8, 20), (8, 5, 15, 30), (6, 5, 3, 4)]


@click.group(help=__doc__)
def main() -> None:
    pass


def measure(name: str, positions: list[Position], signs: list[int]) -> None:
    """Print a row of totals, in processor time. Fails unless each claim is the expected one."""
    solver = Solver(threads=1)
    moves, sizes, proving, checking = 0, [], 0.0, 0.0
    for position, sign in zip(positions, signs, strict=True):
        started = time.process_time()
        _, data = Proving(position, solver).run()
        proved = time.process_time()
        claim, _ = check(data)
        proving, checking = proving + proved - started, checking + time.process_time() - proved
        if (claim.game, claim.moves, claim.outcome) != (
            str(position.rules),
            position.moves,
            OUTCOMES[1 + sign],
        ):
            raise SystemExit(f"The published outcome is a {OUTCOMES[1 + sign]}, but the proof says: {claim}")
        moves += len(parse(data)[1])
        sizes.append(len(data))
    print_row([name, f"{moves:,}", f"{sum(sizes):,}", f"{max(sizes):,}", *map(duration, (proving, checking))])


@main.command()
@click.argument("sizes", nargs=-1, type=click.Choice(sorted(PUBLISHED)))
def boards(sizes: tuple[str, ...]) -> None:
    """Empty boards, against their published outcomes."""
    print_row(HEADER, header=True)
    for size in sizes or ("6x6", "7x5", "8x4", "7x6"):
        width, height = map(int, size.split("x"))
        last_move = PUBLISHED[size]
        sign = 0 if last_move is None else 1 if last_move % 2 else -1
        measure(f"Empty {size}", [Position("", width, height)], [sign])


@main.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE[:FIRST_N]...")
def sets(files: tuple[str, ...]) -> None:
    """Files of "moves score" lines, against their scores."""
    print_row(HEADER, header=True)
    for name, positions, scores in map(suite, files):
        measure(name, positions, [(score > 0) - (score < 0) for score in scores])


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
                for cell in each(board.safe_moves(occupied, board.threats(mine, occupied))):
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


@main.command()
@click.option("--rounds", default=3, show_default=True)
def fit(rounds: int) -> None:
    """Prove random positions, fit the log of each part's size to its features, and repeat with the result."""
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
