"""Train the networks that order moves, on positions generated here, and write their files.

    python tuning/network.py                  # every shipped network
    python tuning/network.py 9x8 --lots 2     # one board, from its own network or the nearest

Searches with the present networks give notes. One network learns from those of all flat boards, each
taken as the top middle of a large one. A board's own network starts as its part of that, and replaces
the present one if it needs fewer nodes on fresh positions. Run the same command to resume.
"""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import click
import numpy as np
from descent import Source, random_network, train
from notes import gather, start

from marlin.game.geometry import Geometry, parse_rules
from marlin.game.score import ANY_SCORE
from marlin.kernel.host.engine import Engine, job_for
from marlin.kernel.shared import weights
from marlin.kernel.shared.sites import Shape, shape_of, stand_ins
from marlin.system.writing import saving

LOTS = {
    "7x6": 4,
    "8x6": 3,
    "9x5": 3,
    "7x7": 2,
    "8x7": 2,
    "9x7": 2,
    "10x6": 2,
    "9x6": 1,
    "8x8": 1,
    "10x4": 1,
    "10x5": 1,
    "6x8": 1,
    "7x6 cylinder": 2,
}
LOT_NODES = 400_000_000
WHOLE = Shape(10, 8)
WORTH_THE_SIGNS = 0.9  # They make a node a tenth dearer, and 7x6's present network reads none.
RATE, OWN_RATE = 0.004, 0.002


def kept(path: Path, make: Callable[[], np.ndarray]) -> np.ndarray:
    """An array that is made once, and from then on read from its file."""
    if not path.exists():
        click.echo(f"Making {path.stem}")
        array = make()
        with saving(path, force=True) as file:
            np.save(file, array)
    return np.load(path, mmap_mode="r")


def node_ratio(geometry: Geometry, network: bytes, count: int, seed: int) -> float:
    """A network's nodes on fresh positions, against the present one's. Long searches count more."""
    rng, old, new = Random(f"trial {geometry} {seed}"), Engine(geometry, 16), Engine(geometry, 16)
    new.use(weights.read_features(geometry), network)
    total = weight = 0.0
    for _ in range(count):
        board, nodes = start(old, rng, max(geometry.cells - rng.randint(32, 38), 4)), []
        for engine in (new, old):
            engine.prepare()
            with engine.thread(job_for(board, ANY_SCORE, ANY_SCORE), 500_000) as state:
                engine.call("narrow", state)
                nodes.append(state.nodes + 1)
        care = math.prod(nodes) ** 0.25
        total, weight = total + care * math.log(nodes[0] / nodes[1]), weight + care
    return math.exp(total / weight)


@click.command(help=__doc__)
@click.argument("boards", nargs=-1)
@click.option("--lots", default=2, help=f"For the boards named. Each lot is {LOT_NODES:,} nodes of search.")
@click.option("--effort", default=1.0, help="A factor on the size of a lot and of the trial.")
@click.option("--folder", default="build/tuning", type=Path, help="Where the work is kept.")
@click.option("--seed", default=0)
def main(boards: tuple[str, ...], lots: int, effort: float, folder: Path, seed: int) -> None:
    folder /= f"{seed}-{effort:g}"
    folder.mkdir(parents=True, exist_ok=True)
    sources: dict[Geometry, list[Source]] = {}
    for name, count in (dict.fromkeys(boards, lots) or LOTS).items():
        geometry = parse_rules(name)
        shape, first = shape_of(geometry.rules), 100 * seed + 1
        sources[geometry] = [
            Source(
                geometry,
                kept(folder / f"{shape}-{lot}.npy", partial(gather, geometry, effort * LOT_NODES, lot)),
            )
            for lot in range(first, first + count)
        ]
    if not boards:
        flat = [source for geometry, own in sources.items() if not geometry.cylinder for source in own]
        whole = kept(
            folder / "whole.npy", partial(train, WHOLE, random_network(WHOLE, seed), flat, 1.5, RATE, seed)
        )
    for geometry, own in sources.items():
        shape = shape_of(geometry.rules)
        if boards:
            rows = np.frombuffer(weights.read_network(geometry), np.int8)
        else:
            rows = whole.reshape(-1, weights.SITE_BYTES)[stand_ins(shape, WHOLE)]
        network = kept(folder / f"{shape}.npy", partial(train, shape, rows, own, 1, OWN_RATE, seed)).tobytes()
        if network != weights.read_network(geometry):
            ratio = node_ratio(geometry, network, math.ceil(effort * 200), seed)
            keep = ratio < (WORTH_THE_SIGNS if shape == Shape(7, 6) else 1)
            click.echo(f"{shape}: {ratio:.2f} times the nodes, so it is {'kept' if keep else 'dropped'}")
            if keep:
                weights.write(f"{shape}{weights.ORDERING}", network)


if __name__ == "__main__":
    main()
