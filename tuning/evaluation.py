"""Train the networks behind estimates, on games played here, and write their files.

    python tuning/evaluation.py                   # every shipped size, anew
    python tuning/evaluation.py 9x8 --rounds 10   # one size, from its own network or the nearest

Each round plays games with the network so far, and trains it towards what a shallow search and the rest
of the game made of each move: TD(lambda). The first network has learnt the endgame from exact searches.
"""

from collections import deque

import click
import numpy as np
from descent import BATCH, adam_step, add_to, compiled, real, scales, sum_inputs, zeros

from marlin.game.geometry import Geometry, parse_size
from marlin.kernel.host.engine import pointer_to
from marlin.kernel.host.judge import Judge
from marlin.kernel.shared import weights
from marlin.kernel.shared.records import Job
from marlin.kernel.shared.sites import STATES, Line, Shape, lines_of, shape_of, site_count
from marlin.kernel.shared.values import INFINITE, PLY, UNIT
from marlin.kernel.shared.weights import CLIP, EVALUATION, ONE, ORDERING, OUTPUT_ONE, UNITS

NOTES = 600_000  # a round's
ROUNDS_KEPT = 6
LAMBDA = 0.85

FIRST = Shape(9, 7)  # Its network starts from the one that orders moves, and the others start from its.
RECIPE = {
    "9x7": ((23, 0.003, 12), (40, 0.003, 24), (12, 0.0015, 24), (24, 0.001, 28)),
    "8x8": ((36, 0.003, 20), (24, 0.002, 24)),
}
"""For each stage: the rounds, the first step size, and the depth of the search after each move."""


@compiled
def add_targets(facts, targets):
    """The expected points of each noted move. That of a move played also learns from the next one's."""
    surprise = later_best = 0.0
    later_ply = -1
    for note in range(len(facts) - 1, -1, -1):
        value, best, ply, played = facts[note, 0], facts[note, 1], facts[note, 2], facts[note, 3]
        chance = targets[note] = 1 / (1 + np.exp((INFINITE - value) / UNIT))
        if played:
            if ply + 1 == later_ply:
                # The opponent's best, corrected by how the move that was played turned out.
                reply = min(max(later_best + surprise, 0.0), 1.0)
                targets[note] += LAMBDA * (1 - reply - chance)
            later_best, later_ply = 1 / (1 + np.exp((INFINITE - best) / UNIT)), ply
            surprise = (targets[note] - chance) * (later_best - chance < 0.15)


@compiled
def add_gradient(states, targets, mirror, rows, gradient, inputs, hidden, back):
    """Sum the gradient of the log loss over some notes, half of them mirrored. Returns the squared error."""
    outputs, total = len(rows) // STATES - 1, 0.0
    for pick in range(len(states)):
        count = sum_inputs(states[pick], mirror[pick & 1], rows, inputs, hidden)
        output, odds = np.uint64(STATES * outputs + states[pick, outputs]), real(0)
        for unit in range(len(hidden)):
            hidden[unit] = min(max(hidden[unit], real(0)), real(CLIP))
            odds += hidden[unit] ** 2 * rows[output, unit]
        error = real(1 / (1 + np.exp(-odds)) - targets[pick])
        total += error**2
        for unit in range(len(hidden)):
            back[unit] = error * hidden[unit] ** 2
        add_to(gradient[output], back)
        for unit in range(len(hidden)):
            back[unit] = error * real(2) * hidden[unit] * real(hidden[unit] < CLIP) * rows[output, unit]
        for index in range(count):
            add_to(gradient[inputs[index]], back)
    return total


def mirror_rows(size: Geometry) -> np.ndarray:
    """Each row's own index, and under it that of the same input on the mirror image of the board."""
    lines = lines_of(shape_of(size.rules))
    same = np.arange(site_count(shape_of(size.rules)) * STATES, dtype=np.uint32).reshape(-1, STATES)
    image, reversed_cells = (
        same.copy(),
        [(state & 16) | int(f"{state & 15:04b}"[::-1], 2) for state in range(STATES)],
    )
    for site, (column, depth, slope) in enumerate(lines):
        image[site] = same[lines.index(Line(size.width - 4 - column, depth, -slope)), reversed_cells]
    image[len(lines) : len(lines) + size.width] = same[len(lines) : len(lines) + size.width][::-1]
    return np.stack([same.ravel(), image.ravel()])


def play(size: Geometry, network: bytes, depth: int, rng: np.random.Generator) -> np.ndarray:
    """A round's notes. The last word of each holds its target."""
    judge = Judge(size, program="marlin.kernel.judgement.selfplay", without=())
    judge.use(weights.read_features(size), network)
    notes = np.empty((NOTES, weights.state_bytes(size) // 8 + 1), np.int64)
    with judge.thread(Job(depth=depth)) as state:
        state.notes, state.note_rows, state.noted = pointer_to(notes), NOTES, 0
        state.seed = int(rng.integers(2**62))
        games = 0
        while state.noted + size.width <= NOTES:
            games += judge.call("play_game", state)
        notes = notes[: state.noted]
    targets = np.empty(len(notes))
    add_targets(notes.view(np.uint16)[:, -4:].astype(np.int64), targets)
    notes.view(np.float64)[:, -1] = targets
    click.echo(f"{size}: {games:,} games, {state.nodes:,} nodes", nl=False)
    return notes


def fit(size: Geometry, network: bytes, rounds: int, rate: float, depth: int, seed: int) -> bytes:
    """Train a network further, and write its file. The step size falls to a tenth."""
    rng, kept = np.random.default_rng([seed, size.width, size.height]), deque(maxlen=ROUNDS_KEPT)
    scale = scales(shape_of(size.rules))
    rows, gradient, mean, square, spare = zeros(5, len(scale), UNITS)
    rows[:] = np.frombuffer(network, np.int8).reshape(-1, UNITS) / scale
    mirror, scratch = mirror_rows(size), (np.empty(len(rows), np.uint32), *spare[:2])

    def squared_error(notes: np.ndarray, count: int) -> float:
        batch = notes.take(rng.integers(len(notes), size=count), axis=0)
        targets = batch.view(np.float64)[:, -1]
        return add_gradient(batch.view(np.uint8), targets, mirror, rows, gradient, *scratch) / count

    for number in range(rounds):
        kept.append(play(size, network, depth, rng))
        click.echo(f", squared error on them {squared_error(kept[-1], 20_000):.4f}")
        gradient[:] = 0
        steps = 2 * NOTES // BATCH
        for step in range(steps):
            for notes in kept:
                squared_error(notes, BATCH // len(kept))
            now = rate * (1 - 0.9 * (number + step / steps) / rounds) * min((number * steps + step) / 50, 1)
            for part, one in ((slice(-STATES), ONE), (slice(-STATES, None), OUTPUT_ONE)):
                tables = (table[part].ravel() for table in (rows, gradient, mean, square))
                adam_step(*tables, real(now * ONE / one), real(127 / one))
        network = np.rint(rows * scale).astype(np.int8).tobytes()
    weights.write(f"{size}{EVALUATION}", network)
    return network


@click.command(help=__doc__)
@click.argument("sizes", nargs=-1)
@click.option("--rounds", default=24, help=f"For the sizes named. Each has {NOTES:,} moves.")
@click.option("--seed", default=1)
def main(sizes: tuple[str, ...], rounds: int, seed: int) -> None:
    for size in map(parse_size, sizes):
        fit(size, weights.read_network(size, kind=EVALUATION), rounds, 0.002, 3 * PLY, seed)
    for name, stages in {} if sizes else RECIPE.items():
        size = parse_size(name)
        network = weights.read_network(size, FIRST, ORDERING if shape_of(size.rules) == FIRST else EVALUATION)
        for number, stage in enumerate(stages):
            network = fit(size, network, *stage, seed + number)


if __name__ == "__main__":
    main()
