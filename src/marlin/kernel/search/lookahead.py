"""Ranking by the network, with a look some plies ahead where the subtree is large enough to repay it.

A move's price (see `network.judge`) is the log of the nodes that it should take. Seen two plies on,
that is the sum, over every reply, of the price of my cheapest answer. The sum is a better estimate
than the network's own, and it counts as free whatever the table already knows.
"""

from marlin.kernel.machine.bits import columns_with, each, on_stack
from marlin.kernel.machine.memory import WORDS_TYPE, Words, per_column, record
from marlin.kernel.machine.numbers import Ranks, ranks_at
from marlin.kernel.machine.primitives import Int, kernel, routine
from marlin.kernel.machine.target import uses
from marlin.kernel.ordering.network import FREE, HOPELESS, judge, soft_plus
from marlin.kernel.ordering.notes import explore
from marlin.kernel.ordering.ranks import weights_of
from marlin.kernel.proofs.tactics import wins_in_two
from marlin.kernel.rules.board import CHILD_TYPE, COLUMNS, Child, child_in, play
from marlin.kernel.rules.keys import key_of
from marlin.kernel.search.table import look_up, place_of
from marlin.kernel.shared.records import ThreadState
from marlin.kernel.shared.weights import COST

LOOKS = 2 if uses("lookahead") else 0
"""How many times two plies the search looks ahead, at most."""

# Prices and odds are natural logarithms, in 256ths.
_WORTH_A_LOOK = 4 * 256  # about 3,000 nodes
_DEARER_EACH_LOOK = 3 * 256
_LOST_CAUSE = -2 * 256  # where no move has better odds, all will be searched, in whatever order
_NEAR = 640  # a move this much dearer than the cheapest is still looked into
_NOT_LOOKED_INTO = 128


@kernel
def _price_ahead(thread: ThreadState, child: Child, ply: int, alpha: int, looks: int) -> int:
    """The price of my move at `ply`, from those of my answers to each reply."""
    lanes = play(child.mine ^ child.occupied, child.occupied, child.replies & COLUMNS)
    if wins_in_two(lanes):
        return HOPELESS
    total, prices, replies = FREE, per_column(), on_stack(lanes)
    for column in each(columns_with(lanes.move)):
        reply = child_in(replies, column)
        thread.nodes += 1
        lower, upper = look_up(place_of(thread, key_of(child.mine, reply.occupied), ply + 2))
        if upper <= alpha:
            return HOPELESS
        if lower <= alpha:
            answers = columns_with(reply.replies & COLUMNS)
            total += soft_plus(price_moves(thread, prices, answers, reply, ply + 2, alpha, looks) - total)
    return total


@routine(record(ThreadState), WORDS_TYPE, Int, CHILD_TYPE, Int, Int, Int)
def price_moves(
    thread: ThreadState, prices: Words, columns: int, parent: Child, ply: int, alpha: int, looks: int
) -> int:
    """Write the price of the move in each of these columns, and return the least."""
    odds, least = judge(thread, prices, columns, parent, ply, alpha), HOPELESS
    for column in each(columns):
        least = min(least, prices[column])
    worth = _WORTH_A_LOOK + (LOOKS - looks) * _DEARER_EACH_LOOK
    if not looks or least + min(odds, 0) < worth or odds < _LOST_CAUSE:
        return least
    near, least = least + _NEAR, HOPELESS
    children = on_stack(play(parent.mine ^ parent.occupied, parent.occupied, parent.replies & COLUMNS))
    for column in each(columns):
        if prices[column] <= near:
            ahead = _price_ahead(thread, child_in(children, column), ply, alpha, looks - 1)
            prices[column] = (prices[column] + 7 * ahead) >> 3
        else:
            prices[column] += _NOT_LOOKED_INTO
        least = min(least, prices[column])
    return least


@kernel
def network_ranks(
    thread: ThreadState, columns: int, parent: Child, ply: int, alpha: int, looks: int
) -> Ranks:
    """What the network adds to the rank of the move in each of these columns."""
    ranks, weight = per_column(), weights_of(thread, ply, alpha)[COST]
    price_moves(thread, ranks, columns, parent, ply, alpha, looks)
    for column in each(columns):
        ranks[column] = -(min(ranks[column], HOPELESS) * weight) >> 8
    explore(thread, ranks, columns)
    return ranks_at(ranks)
