"""Train the networks that order moves, on positions generated here, and write their files.

    python tuning/network.py                  # every shipped size, from nothing
    python tuning/network.py 9x8 --effort 2   # one size, from its own network or the nearest

Each round searches with the network so far, notes what became of the moves, and trains on the notes.
"""

import random

import click
import numpy as np
from descent import random_network, train

from marlin.game.geometry import Geometry, parse_size
from marlin.game.score import ANY_SCORE
from marlin.kernel.host.engine import Engine, job_for, pointer_to
from marlin.kernel.shared import weights
from marlin.position import bitboards, random_position

# Each size, the size whose network it starts from, and the effort spent on it.
RECIPE = {
    "7x6": (None, 3),
    "8x5": ("7x6", 2),
    "9x5": ("8x5", 2),
    "9x4": ("9x5", 1.5),
    "8x6": ("7x6", 1),
    "7x7": ("7x6", 0.7),
    "8x7": ("7x7", 1),
    "9x7": ("8x7", 1),
    "9x6": ("8x6", 0.7),
    "10x6": ("9x6", 1),
    "8x8": ("8x7", 0.7),
    "6x7": ("7x7", 0.5),
}
ROUNDS = ((20_000_000, 3_000_000, 0.005), (100_000_000, 12_000_000, 0.003))
"""For an effort of 1: the nodes to search, the notes to train on (with repeats), and the first step size."""


def gather(size: Geometry, network: bytes, nodes: float, rng: random.Random) -> np.ndarray:
    """The notes of searches of so many nodes in all. No search starts in the first three plies."""
    engine, notes = Engine(size, 8, notes=True), []
    engine.use(weights.read_features(size), network)
    engine.prepare()
    page = np.empty((400_000, weights.state_bytes(size) // 8 + 1), np.int64)
    while nodes > 0:
        # Many short searches give variety, and a few long ones reach the earlier plies.
        budget = int(1 / rng.uniform(1 / 2_000_000, 1 / 6000))
        ply = max(size.cells - rng.randint(9, 23) - budget.bit_length(), rng.randint(3, 6))
        position = random_position(rng, ply, size.rules, pull=rng.randint(0, 1))
        with engine.thread(job_for(bitboards(position)[1:], ANY_SCORE, ANY_SCORE), budget) as state:
            state.notes, state.note_rows, state.noted = pointer_to(page), len(page), 0
            state.seed = rng.getrandbits(62)
            engine.call("narrow", state)
            notes.append(page[: state.noted].copy())
            nodes -= state.nodes
    return np.concatenate(notes)


def fit(size: Geometry, network: bytes, effort: float, seed: int) -> None:
    for number, (nodes, samples, rate) in enumerate(ROUNDS):
        rng = random.Random(f"{seed} {size} {number}")
        notes = gather(size, network, effort * nodes, rng)
        click.echo(f"{size}: {len(notes):,} notes")
        network = train(size, network, notes, int(effort * samples), rate, np.random.default_rng(seed))
    weights.write(f"{size}.network", network)


@click.command(help=__doc__)
@click.argument("sizes", nargs=-1)
@click.option("--effort", default=1.0, help="A factor on the nodes searched and the notes trained on.")
@click.option("--seed", default=1)
@click.option("--skip", default=0, help="With no sizes: how many of them an earlier run has finished.")
def main(sizes: tuple[str, ...], effort: float, seed: int, skip: int) -> None:
    for size in map(parse_size, sizes):
        fit(size, weights.read_network(size), effort, seed)
    for name, (parent, share) in [] if sizes else list(RECIPE.items())[skip:]:
        size = parse_size(name)
        if parent:
            start = weights.read_network(size, (parse_size(parent).width, parse_size(parent).height))
        else:
            start = random_network(size, np.random.default_rng(seed))
        fit(size, start, effort * share, seed)


if __name__ == "__main__":
    main()
