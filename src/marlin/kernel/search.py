"""The search: negamax with alpha-beta pruning, on a null window."""

from marlin.kernel.board import COLUMNS, Child, all_but_one, child_in, play, win_at
from marlin.kernel.machine.bits import BOARD_TYPE, Bits, columns_with, each, first, if_any, lane
from marlin.kernel.machine.memory import per_column, record
from marlin.kernel.machine.primitives import Int, kernel, routine
from marlin.kernel.ordering import rank_moves, strike_off, take_best
from marlin.kernel.pairing import assured_score, held_cells, open_fours
from marlin.kernel.records import Thread
from marlin.kernel.sharing import CARRY_ON, enter, interrupted, is_busy, leave
from marlin.kernel.table import canonical, expect, key_of, look_up, remember


@kernel
def _next_keys(children: Child) -> Bits:
    """The key of each child; or, where the reply is forced, of the position after it."""
    own = key_of(children.mine ^ children.occupied, children.occupied)
    after_reply = key_of(children.mine, children.occupied | children.replies)
    return if_any(all_but_one(children.replies), own, after_reply)  # type: ignore[no-any-return]


@routine(record(Thread), BOARD_TYPE, BOARD_TYPE, BOARD_TYPE, BOARD_TYPE, Int, Int)
def search(thread: Thread, mine: Bits, occupied: Bits, safe: Bits, enemy_threats: Bits, ply: int, alpha: int) -> int:
    """Is the score above `alpha`? A result above it is a lower bound; any other is an upper bound.

    The side to move cannot win at once, and `safe`, its safe moves, is not empty. If the search is
    abandoned (see `sharing`), the result means nothing and nothing more is stored.
    """
    thread.nodes += 1
    nodes_before = thread.nodes - 1
    theirs = mine ^ occupied

    # Step 1. Neither side wins with its next disc, which limits the score both ways.
    if -win_at(ply + 3) > alpha:
        return -win_at(ply + 3)
    if win_at(ply + 2) <= alpha:
        return win_at(ply + 2)

    # Step 2. A single safe move is played at once: steps 4 and 5 for one child, without the table.
    if not all_but_one(safe):
        child = play(mine, occupied, safe)
        if not child.replies:
            return win_at(ply + 2)
        cells = held_cells(child, ply)
        if not open_fours(child, cells):
            assured = assured_score(child, cells, ply)
            if assured > alpha:
                return assured
        return -search(thread, theirs, child.occupied, child.replies, child.threats, ply + 1, -alpha - 1)

    # Step 3. Ask the table.
    key = canonical(thread, key_of(mine, occupied))
    lower, upper = look_up(thread, key)
    if lower > alpha:
        return lower
    if upper <= alpha:
        return upper

    # Step 4. Make every move at once, a column to a lane. One that leaves no safe reply wins with my
    # next disc. If none does, I cannot win before the disc after that.
    children = play(mine, occupied, safe & COLUMNS)
    columns = columns_with(children.move)
    if columns & ~columns_with(children.replies):
        return win_at(ply + 2)
    if win_at(ply + 4) <= alpha:
        return win_at(ply + 4)
    keys = _next_keys(children)
    for column in each(columns):
        expect(thread, canonical(thread, lane(keys, column)))

    # Step 5. A pairing of the empty cells may prove a move good enough with no search.
    held = held_cells(children, ply)
    dangers = open_fours(children, held)
    for column in each(columns & ~columns_with(dangers)):
        assured = assured_score(child_in(children, column), lane(held, column), ply)
        if assured > alpha:
            return assured

    # Step 6. Rank the moves, while their table entries arrive from memory.
    ranks = per_column()
    rank_moves(thread, ranks, columns, children, enemy_threats, dangers, ply, alpha)

    # Step 7. The children's entries may settle this node, or rule moves out.
    best = -win_at(ply + 3)
    if ply <= thread.knobs[3]:
        for column in each(columns):
            low, high = look_up(thread, canonical(thread, lane(keys, column)))
            if all_but_one(lane(children.replies, column)):
                low, high = -high, -low
            if low > alpha:
                remember(thread, key, low, upper, 1)
                return low
            if high <= alpha:
                best = max(best, high)
                columns ^= 1 << column
                strike_off(ranks, column)

    # Step 8. Search the moves, best first, until one beats alpha. After the first, a move that
    # another thread is searching is put off to the end.
    if interrupted(thread):
        return 0
    enter(thread, key, ply)
    put_off, may_put_off = 0, False
    while (columns or put_off) and best <= alpha:
        if columns:
            column = take_best(ranks)
            columns ^= 1 << column
            if may_put_off and is_busy(thread, canonical(thread, lane(keys, column))):
                put_off |= 1 << column
                continue
        else:
            column = first(put_off)
            put_off ^= 1 << column
        child = child_in(children, column)
        best = max(best, -search(thread, theirs, child.occupied, child.replies, child.threats, ply + 1, -alpha - 1))
        if thread.unwind_to <= ply:
            leave(thread, ply, False)
            if thread.unwind_to < ply:
                return 0
            thread.unwind_to = CARRY_ON  # Another thread has finished this node: step 3 will find it.
            return search(thread, mine, occupied, safe, enemy_threats, ply, alpha)
        may_put_off = ply < thread.share_until

    # Step 9. Keep what was proven.
    lower, upper = (best, upper) if best > alpha else (lower, best)
    remember(thread, key, lower, upper, thread.nodes - nodes_before)
    leave(thread, ply, True)
    return best
