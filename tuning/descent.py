"""Gradient descent for the network, on what `notes` gathers."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numba
import numpy as np
from llvmlite import ir
from notes import batches
from numba.extending import intrinsic

from marlin.game.geometry import Geometry
from marlin.kernel.host.storage import aligned
from marlin.kernel.shared.sites import (
    OUTPUTS,
    STATES,
    TARGET,
    Shape,
    shape_of,
    site_count,
    stand_ins,
)
from marlin.kernel.shared.weights import CLIP, ONE, OUTPUT_ONE, UNITS

BATCH, PART = 4096, 1024  # the notes of a step, and how many of them come from one source
COST_WEIGHT = 0.4  # of the costs' errors, against the log loss of the odds
TYPICAL_COST = 4  # the log of the nodes that an output of 0 stands for

compiled = numba.njit(fastmath=True, error_model="numpy", nogil=True, _nrt=False, cache=True)
real = np.float32


@intrinsic
def add_to(typing, total, term):
    """``total += term`` for two rows of `UNITS` numbers, as vectors. Numba would add them one by one."""

    def emit(context, builder, signature, values):
        vector = ir.VectorType(ir.FloatType(), UNITS).as_pointer()
        left, right = (
            builder.bitcast(context.make_array(type_)(context, builder, value).data, vector)
            for type_, value in zip(signature.args, values, strict=True)
        )
        builder.store(builder.fadd(builder.load(left, align=4), builder.load(right, align=4)), left, align=4)

    return numba.void(total, term), emit


@compiled
def sum_inputs(states, row_of, rows, inputs, hidden):
    """List the rows of one note's live sites in `inputs`, and sum them in `hidden`. Returns how many."""
    count = 0
    for site in range(len(row_of) // STATES - 1):
        inputs[count] = row_of[STATES * site + states[site]]
        count += states[site] != 0
    for unit in range(len(hidden)):
        hidden[unit] = 0
    for index in range(count):
        add_to(hidden, rows[inputs[index]])
    return count


@compiled
def add_gradient(states, nodes, row_of, rows, gradient, losses, inputs, hidden, back):
    """Sum the gradient and losses over some notes. The last three are scratch."""
    outputs = len(row_of) // STATES - 1
    for pick in range(len(states)):
        count = sum_inputs(states[pick], row_of, rows, inputs, hidden)
        succeeded = nodes[pick] > 0
        odds_row = np.uint64(row_of[STATES * outputs + states[pick, outputs]])
        cost_row = odds_row + np.uint64(1 if succeeded else 2)
        odds = cost = real(0)
        for unit in range(len(hidden)):
            hidden[unit] = min(max(hidden[unit], real(0)), real(CLIP))
            odds += hidden[unit] ** 2 * rows[odds_row, unit]
            cost += hidden[unit] ** 2 * rows[cost_row, unit]
        chance, error = 1 / (1 + np.exp(-odds)), cost + TYPICAL_COST - np.log(abs(nodes[pick]) + 3)
        losses[0] -= np.log((chance if succeeded else 1 - chance) + 1e-7)
        losses[1] += error**2
        by_odds, by_cost = real(chance - succeeded), real(COST_WEIGHT * (1 if succeeded else 0.3) * error)
        for output, by in ((odds_row, by_odds), (cost_row, by_cost)):
            for unit in range(len(hidden)):
                gradient[output, unit] += by * hidden[unit] ** 2
        for unit in range(len(hidden)):
            slope = real(2) * hidden[unit] * real(hidden[unit] < CLIP)
            back[unit] = slope * (by_odds * rows[odds_row, unit] + by_cost * rows[cost_row, unit])
        for index in range(count):
            add_to(gradient[inputs[index]], back)


@compiled
def adam_step(rows, gradient, mean, square, rate, largest):
    """Apply the gradient and clear it. The tiny terms keep unused rows clear of slow subnormal numbers."""
    for i in range(len(rows)):
        mean[i] = real(0.9) * mean[i] + real(0.1) * gradient[i] + real(1e-20)
        square[i] = real(0.995) * square[i] + real(0.005) * gradient[i] ** 2 + real(1e-12)
        change = mean[i] / (np.sqrt(square[i]) + real(0.02)) + real(0.03) * rows[i]
        rows[i] = min(max(rows[i] - rate * change, -largest), largest)
        gradient[i] = 0


def scales(shape: Shape) -> np.ndarray:
    """The fixed-point scale of each row."""
    return np.repeat([ONE] * (site_count(shape) - 1) + [OUTPUT_ONE], STATES)[:, None]


def random_network(shape: Shape, seed: int) -> np.ndarray:
    """A network that knows nothing, and whose units all start alive."""
    rows = np.random.default_rng(seed).normal(0, 0.03, (site_count(shape), STATES, UNITS))
    rows[TARGET:OUTPUTS] += 0.05
    rows[:-1, 0] = 0
    return np.rint(rows.reshape(-1, UNITS) * scales(shape)).astype(np.int8)


def rows_of(sites: Iterable[int]) -> np.ndarray:
    """The indices of these sites' rows."""
    return (STATES * np.array(sites)[:, None] + np.arange(STATES)).astype(np.uint32).ravel()


def zeros(*shape: int) -> np.ndarray:
    """An array whose rows start on cache lines."""
    return np.frombuffer(aligned(bytes(4 * math.prod(shape))), real).reshape(shape)


class Source(NamedTuple):
    """Notes, and the board that they are of."""

    geometry: Geometry
    notes: np.ndarray


def train(
    shape: Shape, network: np.ndarray, sources: list[Source], passes: float, rate: float, seed: int
) -> np.ndarray:
    """A network, trained further on so many passes over the notes."""
    scale = scales(shape)
    rows, gradient, mean, square, spare = zeros(5, len(scale), UNITS)
    rows[:] = network.reshape(-1, UNITS) / scale
    scratch, losses = (np.empty(len(rows), np.uint32), *spare[:2]), np.zeros(2)
    streams = [
        (batches(geometry, notes, PART, seed), rows_of(stand_ins(shape_of(geometry.rules), shape)))
        for geometry, notes in sources
    ]
    sizes = np.array([len(notes) for _, notes in sources])
    steps = int(passes * sizes.sum()) // BATCH
    picks = np.random.default_rng(seed).choice(len(sources), (steps, BATCH // PART), p=sizes / sizes.sum())
    for step, parts in enumerate(picks):
        losses[:] *= 0.999
        for stream, row_of in (streams[part] for part in parts):
            add_gradient(*next(stream), row_of, rows, gradient, losses, *scratch)
        now = rate * min(step / 100, 1) * (1 - step / steps)
        for part, one in ((slice(-STATES), ONE), (slice(-STATES, None), OUTPUT_ONE)):
            tables = (table[part].ravel() for table in (rows, gradient, mean, square))
            adam_step(*tables, real(now * ONE / one), real(127 / one))
    losses /= BATCH * (1 - 0.999**steps) / 0.001
    print(f"  log loss {losses[0]:.4f}, squared error of the log of the nodes {losses[1]:.3f}", flush=True)
    return np.rint(rows * scale).astype(np.int8)
