"""Fit the weights of the ordering's features by SPSA on the log of the nodes, and write their file.

    python tuning/features.py 7x6        # for boards of even height
    python tuning/features.py 8x5 6x7    # and of odd height

Each step nudges all weights at random, both ways, and moves towards the way that needed fewer nodes.
"""

import math
import random
import struct

import click
import numpy as np

from marlin.game.geometry import parse_size
from marlin.game.score import ANY_SCORE
from marlin.kernel.host.engine import Engine, job_for
from marlin.kernel.shared import weights
from marlin.position import bitboards, random_position


@click.command(help=__doc__)
@click.argument("sizes", nargs=-1, required=True)
@click.option("--steps", default=30_000)
@click.option("--rate", default=0.1, help="The first step size. It falls to a tenth.")
@click.option("--from-nothing", is_flag=True, help="Start from zeros, not from the file.")
@click.option("--seed", default=1)
def main(sizes: tuple[str, ...], steps: int, rate: float, from_nothing: bool, seed: int) -> None:
    rng, engines = random.Random(seed), [Engine(parse_size(size), 2) for size in sizes]
    (name, *others), first = {weights.features_file(e.geometry) for e in engines}, engines[0].geometry
    if others:
        raise click.UsageError("The heights must be all even or all odd.")
    networks = {engine: weights.read_network(engine.geometry) for engine in engines}
    centre = np.array(weights.read_features(first), float).reshape(weights.ROLES, -1)
    if from_nothing:
        centre[:] = 0
        centre[:, [weights.COST, weights.DOUBT]] = 256
    nudge = np.full(centre.shape, 30.0)
    nudge[:, weights.COLUMNS_AT :] = nudge[:, weights.COUNTED] = 15

    def rounded(features: np.ndarray) -> tuple[int, ...]:
        return tuple(np.rint(features).astype(int).ravel().tolist())

    def nodes(engine: Engine, board: tuple[int, int], features: np.ndarray, budget: int = 10**6) -> int:
        engine.clear()
        engine.use(rounded(features), networks[engine])
        with engine.thread(job_for(board, ANY_SCORE, ANY_SCORE), budget) as state:
            engine.call("narrow", state)
            return state.nodes

    step = 0
    while step < steps:
        engine = rng.choice(engines)
        size = engine.geometry
        ply, pull = size.cells - rng.randint(25, 31), rng.randint(0, 1)
        board = bitboards(random_position(rng, ply, size.rules, pull=pull))[1:]
        for _ in range(6 if 2000 < nodes(engine, board, centre, 60_000) < 60_000 else 0):
            way = nudge * np.reshape(rng.choices((-1, 1), k=nudge.size), nudge.shape)
            loss = math.log(nodes(engine, board, centre + way) / nodes(engine, board, centre - way))
            centre -= rate * (1 - 0.9 * step / steps) * min(max(loss, -0.7), 0.7) * way
            step += 1
    click.echo(np.rint(centre).astype(int))
    weights.write(name, struct.pack(f"<{centre.size}h", *rounded(centre)))


if __name__ == "__main__":
    main()
