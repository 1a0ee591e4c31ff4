"""A Monte Carlo tree search to play against: UCT, with random rollouts that take and block wins.

This is a kernel program on Marlin's bitboards, which `strength.py` has compiled. In the tree as in the
rollouts, a player wins at once if it can, and else blocks a win if it must. Each rollout adds a position
to the tree, and the move visited most is played.
"""

from math import sqrt

from marlin.kernel.machine.bits import Bits, columns_with, count, first, lane
from marlin.kernel.machine.memory import Words, advance, board_at, record
from marlin.kernel.machine.primitives import kernel, routine
from marlin.kernel.rules.board import COLUMNS, lowest, playable_cells, threats_of
from marlin.kernel.shared.records import ThreadState

VISITS, POINTS, COLUMN, FIRST_CHILD, CHILDREN, PARENT, NODE_WORDS = range(7)
"""A node's words. Its points, 2 for a win and 1 for a draw, are those of the player who moved into it."""


@kernel
def any_of(thread: ThreadState, columns: int) -> int:
    thread.seed = thread.seed * 6364136223846793005 + 1442695040888963407
    for _ in range(((thread.seed >> 40) & 0xFFFF) * count(columns) >> 16):
        columns &= columns - 1
    return first(columns)


@kernel
def sensible(mine: Bits, occupied: Bits) -> int:
    """The columns that win, or else those that block a win, or else all."""
    playable = playable_cells(occupied)
    urgent = threats_of(mine, occupied) & playable
    if not urgent:
        urgent = threats_of(mine ^ occupied, occupied) & playable
    return columns_with((urgent if urgent else playable) & COLUMNS)


@kernel
def rollout(thread: ThreadState, mine: Bits, occupied: Bits) -> int:
    """The mover's points."""
    points, my_threats = 2, threats_of(mine, occupied)
    while True:
        playable = playable_cells(occupied)
        if not playable:
            return 1
        if my_threats & playable:
            return points
        their_threats = threats_of(mine ^ occupied, occupied)
        move = lowest(their_threats & playable)
        if not move:
            move = playable & lane(COLUMNS, any_of(thread, columns_with(playable & COLUMNS)))
        mine, occupied, my_threats, points = mine ^ occupied, occupied | move, their_threats, 2 - points


@kernel
def most_urgent(tree: Words, node: Words, exploration: float) -> int:
    """The child with the highest upper confidence bound."""
    best, highest = 0, -1.0
    for index in range(node[FIRST_CHILD], node[FIRST_CHILD] + node[CHILDREN]):
        child = advance(tree, index * NODE_WORDS)
        if not child[VISITS]:
            return index
        bound = child[POINTS] / (2 * child[VISITS]) + exploration / sqrt(child[VISITS])
        if bound > highest:
            best, highest = index, bound
    return best


@routine(record(ThreadState))
def choose(thread: ThreadState) -> int:
    """The column for the job's board, after `count` rollouts.

    `notes` is zeroed room for the tree. `weights` has the exploration term, in millionths, by visits.
    """
    job, tree, size = thread.job, thread.notes, 1
    for _ in range(job.count):
        mine, occupied, index, node = board_at(job.boards, 0), board_at(job.boards, 1), 0, tree
        while node[VISITS] and playable_cells(occupied):
            if index and threats_of(mine, occupied) & playable_cells(occupied):
                break
            if not node[CHILDREN]:
                columns = sensible(mine, occupied)
                node[FIRST_CHILD], node[CHILDREN] = size, count(columns)
                while columns:
                    child = advance(tree, size * NODE_WORDS)
                    child[COLUMN], child[PARENT] = any_of(thread, columns), index
                    columns, size = columns ^ (1 << child[COLUMN]), size + 1
            index = most_urgent(tree, node, thread.weights[node[VISITS]] / 1e6)
            node = advance(tree, index * NODE_WORDS)
            mine, occupied = (
                mine ^ occupied,
                occupied | (playable_cells(occupied) & lane(COLUMNS, node[COLUMN])),
            )
        points = rollout(thread, mine, occupied)
        while True:
            points = 2 - points
            node[VISITS] += 1
            node[POINTS] += points
            if not index:
                break
            index = node[PARENT]
            node = advance(tree, index * NODE_WORDS)
    best = advance(tree, NODE_WORDS)
    for index in range(1, 1 + tree[CHILDREN]):
        if tree[index * NODE_WORDS + VISITS] > best[VISITS]:
            best = advance(tree, index * NODE_WORDS)
    return best[COLUMN]


EXPORTS = [choose]
