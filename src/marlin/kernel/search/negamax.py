"""The search: negamax with alpha-beta pruning, on a null window."""

from marlin.kernel.machine.bits import columns_with, each, first, lane, on_stack
from marlin.kernel.machine.memory import record
from marlin.kernel.machine.numbers import best_column
from marlin.kernel.machine.primitives import Int, either, routine
from marlin.kernel.machine.target import uses
from marlin.kernel.ordering.history import favourites, reward
from marlin.kernel.ordering.notes import note
from marlin.kernel.ordering.ranks import feature_ranks, history_ranks
from marlin.kernel.proofs.pairing import assured_score, held_cells, open_lines
from marlin.kernel.proofs.tactics import can_hold, discs_to_win, wins_in_two
from marlin.kernel.rules.board import CHILD_TYPE, COLUMNS, Child, all_but_one, child_in, play, win_at
from marlin.kernel.rules.keys import key_in, key_of, next_keys
from marlin.kernel.search.checks import check_bounds, check_node
from marlin.kernel.search.findings import record_finding, record_unfinished
from marlin.kernel.search.lookahead import LOOKS, network_ranks
from marlin.kernel.search.sharing import CARRY_ON, enter, interrupted, is_busy, leave
from marlin.kernel.search.table import look_up, name_of, place_named, place_of, prefetch_entry, remember
from marlin.kernel.shared.records import ThreadState

_ASK_CHILDREN = uses("children")


@routine(record(ThreadState), CHILD_TYPE, Int, Int)
def search(thread: ThreadState, parent: Child, ply: int, alpha: int) -> int:
    """Is my score above `alpha`? A result above it is a lower bound; any other is an upper bound.

    `parent` is the position as the opponent's move left it: I have a safe move, and no win at once.
    If the search is abandoned (see `sharing`), the result means nothing and nothing more is stored.
    """
    check_node(parent, ply)
    nodes_before = thread.nodes
    thread.nodes += 1
    mine, occupied, safe = parent.mine ^ parent.occupied, parent.occupied, parent.replies

    # Step 1. If only a win within three discs would matter, try the moves and keep no books.
    if win_at(ply + 6) <= alpha:
        return win_at(ply + 2 * discs_to_win(parent, favourites(thread, parent, ply + 1)[0]) - 2)
    if -win_at(ply + 5) > alpha:
        return -win_at(ply + 5 if can_hold(parent, favourites(thread, parent, ply)[0]) else ply + 3)

    # Step 2. A single safe move is played at once: steps 4 and 5 for one child, without the table.
    if not all_but_one(safe):
        child = play(mine, occupied, safe)
        if not child.replies:
            return win_at(ply + 2)
        cells = held_cells(child, ply)
        if not open_lines(child, cells):
            assured = assured_score(child, cells, ply)
            if assured > alpha:
                return assured
        return -search(thread, child, ply + 1, -alpha - 1)

    # Step 3. Ask the table.
    place = place_of(thread, key_of(mine, occupied), ply)
    lower, upper = look_up(place)
    check_bounds(lower, upper, ply)
    if lower > alpha:
        return lower
    if upper <= alpha:
        return upper

    # Step 4. Make every safe move at once, a column to a lane. One that leaves no safe reply wins
    # with my next disc.
    children = play(mine, occupied, safe & COLUMNS)
    columns = columns_with(children.move)
    if wins_in_two(children):
        return win_at(ply + 2)
    keys = on_stack(name_of(thread, next_keys(children), ply + 1))
    if ply + 1 < thread.near_from:
        for column in each(columns):
            prefetch_entry(place_named(thread, key_in(keys, column), ply + 1))

    # Step 5. A pairing of the empty cells may prove a move good enough with no search.
    held = held_cells(children, ply)
    dangers = open_lines(children, held)
    for column in each(columns & ~columns_with(dangers)):
        assured = assured_score(child_in(children, column), lane(held, column), ply)
        if assured > alpha:
            return assured

    # Step 6. The children's entries may settle this node, or rule moves out. Where the reply is
    # forced, the entry is for the position after it, and so already from my side. Children that
    # step 1 decides have none.
    best, moves = -win_at(ply + 3), on_stack(children)
    unforced = columns_with(all_but_one(children.replies))
    for column in each(columns if _ASK_CHILDREN and -win_at(ply + 7) <= alpha else 0):
        low, high = look_up(place_named(thread, key_in(keys, column), ply + 1))
        theirs = ((unforced >> column) & 1) != 0
        low, high = either(theirs, -high, low), either(theirs, -low, high)
        if low > alpha:
            remember(place, low, upper, 1)
            reward(thread, parent, lane(moves.move, column), ply)
            return low
        best = either(high <= alpha, max(best, high), best)
        columns ^= either(high <= alpha, 1 << column, 0)

    # Step 7. Rank the moves that are left.
    ranks = feature_ranks(thread, parent, children, dangers, ply, alpha)
    ranks += history_ranks(thread, parent, children.move, ply, alpha)
    if ply <= thread.judge_until and columns & (columns - 1):
        ranks += network_ranks(thread, columns, parent, ply, alpha, LOOKS)

    # Step 8. Search them, best first, until one beats alpha. After the first, a move that another
    # thread is searching is put off to the end.
    if interrupted(thread):
        return 0
    enter(thread, place, ply)
    put_off, may_put_off = 0, False
    while columns or put_off:
        if columns:
            column = best_column(ranks, columns)
            columns ^= 1 << column
            if may_put_off and is_busy(thread, place_named(thread, key_in(keys, column), ply + 1)):
                put_off |= 1 << column
                continue
        else:
            column = first(put_off)
            put_off ^= 1 << column
        child, nodes = child_in(moves, column), thread.nodes
        best = max(best, -search(thread, child, ply + 1, -alpha - 1))
        if thread.unwind_to <= ply:
            leave(thread, ply, False)
            if thread.unwind_to < ply:
                record_unfinished(thread, child, thread.nodes - nodes)
                return 0
            thread.unwind_to = CARRY_ON  # Another thread has finished this node: step 3 will find it.
            return search(thread, parent, ply, alpha)
        note(thread, parent, child, ply, alpha, best > alpha, thread.nodes - nodes)
        if best > alpha:
            reward(thread, parent, child.move, ply)
            break
        may_put_off = ply < thread.share_until

    # Step 9. Keep what was proven.
    lower, upper = either(best > alpha, best, lower), either(best > alpha, upper, best)
    check_bounds(lower, upper, ply)
    remember(place, lower, upper, thread.nodes - nodes_before)
    record_finding(thread, key_of(mine, occupied), lower, upper, thread.nodes - nodes_before)
    leave(thread, ply, True)
    return best
