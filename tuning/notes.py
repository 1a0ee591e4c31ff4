"""Notes for the ordering networks: what became of a few moves from each of many searches."""

from collections.abc import Iterator
from random import Random

import numpy as np

from marlin.game.geometry import Geometry
from marlin.game.score import ANY_SCORE, Bounds
from marlin.kernel.host.engine import Board, Engine, job_for, pointer_to
from marlin.kernel.shared.notes import ALPHA, COLUMN, NODES, WORDS
from marlin.kernel.shared.records import Job
from marlin.kernel.shared.weights import state_bytes

NOTE = np.dtype([("boards", "<i8", 4), ("column", "i1"), ("alpha", "i1"), ("nodes", "<i4")])
_FIELDS = {"boards": slice(COLUMN), "column": COLUMN, "alpha": ALPHA, "nodes": NODES}
_LEAST_BUDGET, _MOST_BUDGET = 4000, 4_000_000


def start(engine: Engine, rng: Random, ply: int) -> Board:
    """A position of a game in which each side plays the network's move always, never, or in between."""
    geometry, width = engine.geometry, engine.geometry.width
    while True:
        mine = occupied = 0
        slips = [rng.choice((0.1, 0.3, 0.6, 1)) for _ in "XO"]
        opening, pull = rng.randint(2, 8), rng.randint(0, 2)
        for made in range(ply + 1):
            if not (safe := geometry.safe_moves(mine, occupied)):
                break
            if made == ply:
                return mine, occupied
            columns = [column for column, cells in enumerate(geometry.columns) if cells & safe]
            if len(columns) > 1 and (made < opening or rng.random() < slips[made % 2]):
                columns = rng.choices(columns, [min(c + 1, width - c) ** pull for c in columns])
            elif len(columns) > 1:
                columns = engine.advise((mine, occupied), Bounds(-3, 3))[1]
            mine, occupied = mine ^ occupied, occupied | safe & geometry.columns[columns[0]]


def gather(geometry: Geometry, nodes: float, seed: int) -> np.ndarray:
    """The shuffled notes of searches of so many nodes in all. None starts in the first three plies."""
    rng, thinning = Random(f"{geometry} {seed}"), np.random.default_rng(seed)
    engine, page, kept = Engine(geometry, 16, notes=True), np.zeros((1_000_000, WORDS), np.int64), []
    engine.prepare()
    while nodes > 0:
        # Many short searches give variety, and a few long ones reach the earlier plies.
        budget = int(1 / rng.uniform(1 / _MOST_BUDGET, 1 / _LEAST_BUDGET))
        ply = max(geometry.cells - rng.randint(9, 21) - budget.bit_length(), rng.randint(3, 8))
        with engine.thread(job_for(start(engine, rng, ply), ANY_SCORE, ANY_SCORE), budget) as state:
            state.notes, state.note_rows, state.noted = pointer_to(page), len(page), 0
            state.seed = rng.getrandbits(62)
            engine.call("narrow", state)
            # The notes of one search are much alike, so a long one gives a smaller share of its own.
            share = (max(state.noted, 1) / 100) ** -0.3
            kept.append(page[: state.noted][thinning.random(state.noted) < share])
            nodes -= state.nodes
    rows = np.concatenate(kept)
    notes = np.zeros(len(rows), NOTE)
    for name, words in _FIELDS.items():
        notes[name] = rows[:, words]
    return notes[np.random.default_rng(seed).permutation(len(notes))]


def batches(
    geometry: Geometry, notes: np.ndarray, size: int, seed: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The states and the nodes of so many notes at a time, round and round."""
    engine = Engine(geometry, 16, program="marlin.kernel.ordering.inputs")
    rows, states = np.zeros((size, WORDS), np.int64), np.zeros((size, state_bytes(geometry)), np.uint8)
    with engine.thread(Job(scores=pointer_to(states))) as state:
        state.notes, state.noted, state.seed = pointer_to(rows), size, seed
        while True:
            for first in np.random.default_rng(seed).permutation(len(notes) // size) * size:
                for name, words in _FIELDS.items():
                    rows[:, words] = notes[first : first + size][name]
                engine.call("describe", state)
                yield states, rows[:, NODES]
