"""One node as the search sees it, for a scheduler that splits the search between workers."""

from marlin.kernel.machine.bits import columns_with, count
from marlin.kernel.machine.memory import per_column, record
from marlin.kernel.machine.numbers import best_column
from marlin.kernel.machine.primitives import routine
from marlin.kernel.ordering.network import HAS_NETWORK, judge
from marlin.kernel.ordering.ranks import feature_ranks
from marlin.kernel.proofs.pairing import held_cells, open_lines
from marlin.kernel.rules.board import CELLS, COLUMNS, play, root_node
from marlin.kernel.rules.exchange import board_at
from marlin.kernel.search.lookahead import LOOKS, network_ranks
from marlin.kernel.shared.records import ThreadState


@routine(record(ThreadState))
def outline(thread: ThreadState) -> int:
    """Write the safe columns of the job's board, likeliest first, and the odds that each beats the `floor`.

    Unlike `advise`, it looks ahead and asks the table. Returns the number of columns.
    """
    job = thread.job
    mine, occupied, alpha = board_at(job.boards, 0), board_at(job.boards, 1), job.floor
    root, ply = root_node(mine, occupied), count(occupied)
    thread.mirrors, thread.near_from = True, CELLS
    children = play(mine, occupied, root.replies & COLUMNS)
    columns, prices = columns_with(children.move), per_column()
    ranks = feature_ranks(thread, root, children, open_lines(children, held_cells(children, ply)), ply, alpha)
    if HAS_NETWORK:
        ranks += network_ranks(thread, columns, root, ply, alpha, LOOKS)
    safe = count(columns)
    for place in range(safe):
        column = best_column(ranks, columns)
        columns ^= 1 << column
        job.order[place] = column
        job.scores[place] = judge(thread, prices, 1 << column, root, ply, alpha) if HAS_NETWORK else 0
    return int(safe)
