"""Gradient descent for the network, on the notes that `marlin.kernel.ordering.notes` writes."""

import math

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from marlin.game.geometry import Geometry
from marlin.kernel.host.storage import aligned
from marlin.kernel.shared.sites import STATES, Line, lines_of, site_count
from marlin.kernel.shared.weights import CLIP, ONE, OUTPUT_ONE, UNITS

BATCH = 4096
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
    for site in range(len(rows) // STATES - 1):
        inputs[count] = row_of[STATES * site + states[site]]
        count += states[site] != 0
    for unit in range(len(hidden)):
        hidden[unit] = 0
    for index in range(count):
        add_to(hidden, rows[inputs[index]])
    return count


@compiled
def add_gradient(states, nodes, mirror, rows, gradient, losses, inputs, hidden, back):
    """Sum the gradient and losses over some notes, half of them mirrored. The last three are scratch."""
    outputs = len(rows) // STATES - 1
    for pick in range(len(states)):
        count = sum_inputs(states[pick], mirror[pick & 1], rows, inputs, hidden)
        succeeded = nodes[pick] > 0
        odds_row = np.uint64(STATES * outputs + states[pick, outputs])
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


def mirror_rows(size: Geometry) -> np.ndarray:
    """Each row's own index, and under it that of the same input on the mirror image of the board."""
    lines = lines_of(size.width, size.height)
    same = np.arange(site_count(size.width, size.height) * STATES, dtype=np.uint32).reshape(-1, STATES)
    image, reversed_cells = (
        same.copy(),
        [(state & 16) | int(f"{state & 15:04b}"[::-1], 2) for state in range(STATES)],
    )
    for site, (column, depth, slope) in enumerate(lines):
        image[site] = same[lines.index(Line(size.width - 4 - column, depth, -slope)), reversed_cells]
    image[len(lines) : len(lines) + size.width] = same[len(lines) : len(lines) + size.width][::-1]
    return np.stack([same.ravel(), image.ravel()])


def scales(size: Geometry) -> np.ndarray:
    """The fixed-point scale of each row."""
    return np.repeat([ONE] * (site_count(size.width, size.height) - 1) + [OUTPUT_ONE], STATES)[:, None]


def random_network(size: Geometry, rng: np.random.Generator) -> bytes:
    """A network that knows nothing, and whose units all start alive."""
    rows = rng.normal(0, 0.03, (site_count(size.width, size.height), STATES, UNITS))
    rows[-7:-1] += 0.05
    rows[:-1, 0] = 0
    return np.rint(rows.reshape(-1, UNITS) * scales(size)).astype(np.int8).tobytes()


def zeros(*shape: int) -> np.ndarray:
    """An array whose rows start on cache lines."""
    return np.frombuffer(aligned(bytes(4 * math.prod(shape))), real).reshape(shape)


def train(
    size: Geometry, network: bytes, notes: np.ndarray, samples: int, rate: float, rng: np.random.Generator
) -> bytes:
    """The network, trained further. The last notes are kept out, to measure it on."""
    rows, gradient, mean, square, spare = zeros(5, len(scales(size)), UNITS)
    rows[:] = np.frombuffer(network, np.int8).reshape(-1, UNITS) / scales(size)
    mirror, scratch = mirror_rows(size), (np.empty(len(rows), np.uint32), *spare[:2])
    seen, steps = len(notes) - len(notes) // 50, samples // BATCH

    def losses(batch: np.ndarray) -> np.ndarray:
        total = np.zeros(2)
        add_gradient(batch.view(np.uint8), batch[:, -1], mirror, rows, gradient, total, *scratch)
        return total / len(batch)

    for step in range(steps):
        losses(notes.take(rng.integers(seen, size=BATCH), axis=0))
        now = rate * min(step / 100, 1) * (1 - step / steps)
        for part, one in ((slice(-STATES), ONE), (slice(-STATES, None), OUTPUT_ONE)):
            tables = (table[part].ravel() for table in (rows, gradient, mean, square))
            adam_step(*tables, real(now * ONE / one), real(127 / one))
    fixed = np.rint(rows * scales(size)).astype(np.int8)
    rows[:] = fixed / scales(size)
    for name, batch in (("seen", notes[:seen:50].copy()), ("unseen", notes[seen:])):
        print(
            "  {}: log loss {:.4f}, squared error of the log of the nodes {:.3f}".format(name, *losses(batch))
        )
    return fixed.tobytes()
