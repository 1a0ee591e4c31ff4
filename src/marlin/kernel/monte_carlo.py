"""Monte Carlo tree search, as a yardstick for bots: UCT, with random rollouts. It proves nothing.

In the tree as in the rollouts, a player wins at once if it can, and else blocks a win if it must. Each
rollout adds a position to the tree, and the move visited most is played.
"""

from math import sqrt

from marlin.kernel.machine.bits import Bits, columns_with, count, first, lane
from marlin.kernel.machine.memory import Words, advance, record
from marlin.kernel.machine.primitives import kernel, routine
from marlin.kernel.rules.board import COLUMNS, lowest, playable_cells, threats_of
from marlin.kernel.rules.exchange import board_at
from marlin.kernel.shared.tree import CHILDREN, COLUMN, FIRST_CHILD, NODE_WORDS, PARENT, POINTS, VISITS, Tree


@kernel
def any_of(search: Tree, columns: int) -> int:
    search.seed = search.seed * 6364136223846793005 + 1442695040888963407
    for _ in range(((search.seed >> 40) & 0xFFFF) * count(columns) >> 16):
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
def rollout(search: Tree, mine: Bits, occupied: Bits) -> int:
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
            move = playable & lane(COLUMNS, any_of(search, columns_with(playable & COLUMNS)))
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


@routine(record(Tree))
def choose(search: Tree) -> int:
    """The column for the root, after more rollouts."""
    tree, size = search.nodes, search.size
    for _ in range(search.rollouts):
        mine, occupied, index, node = board_at(search.boards, 0), board_at(search.boards, 1), 0, tree
        while node[VISITS] and playable_cells(occupied):
            if index and threats_of(mine, occupied) & playable_cells(occupied):
                break
            if not node[CHILDREN]:
                columns = sensible(mine, occupied)
                node[FIRST_CHILD], node[CHILDREN] = size, count(columns)
                while columns:
                    child = advance(tree, size * NODE_WORDS)
                    child[COLUMN], child[PARENT] = any_of(search, columns), index
                    columns, size = columns ^ (1 << child[COLUMN]), size + 1
            index = most_urgent(tree, node, search.exploration[node[VISITS]] / 1e6)
            node = advance(tree, index * NODE_WORDS)
            mine, occupied = (
                mine ^ occupied,
                occupied | (playable_cells(occupied) & lane(COLUMNS, node[COLUMN])),
            )
        points = rollout(search, mine, occupied)
        while True:
            points = 2 - points
            node[VISITS] += 1
            node[POINTS] += points
            if not index:
                break
            index = node[PARENT]
            node = advance(tree, index * NODE_WORDS)
    search.size = size
    best = advance(tree, NODE_WORDS)
    for index in range(1, 1 + tree[CHILDREN]):
        if tree[index * NODE_WORDS + VISITS] > best[VISITS]:
            best = advance(tree, index * NODE_WORDS)
    return best[COLUMN]


EXPORTS = [choose]
