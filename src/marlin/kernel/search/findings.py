"""Findings: the table's costly entries, copied out as they are proven, and put into another table.

They let a long solve outlive its process, and spare one worker what another has done. A finding names
its position by the whole key, so it is true in a table of any size.
"""

from marlin.kernel.machine.memory import advance, record
from marlin.kernel.machine.primitives import kernel, routine
from marlin.kernel.rules.board import CELLS, Child
from marlin.kernel.rules.exchange import key_at, set_key
from marlin.kernel.rules.keys import Key, key_of
from marlin.kernel.search.table import LIMIT, look_up, place_of, prefetch_entry, remember
from marlin.kernel.shared.findings import LOWER, NODES, UPPER, WORDS
from marlin.kernel.shared.records import ThreadState

_AHEAD = 16


@kernel
def record_finding(thread: ThreadState, key: Key, lower: int, upper: int, nodes: int) -> None:
    """Copy out bounds that took enough work, while there is room. The last row fills first."""
    if thread.findings_room and nodes >= thread.least_work:
        thread.findings_room -= 1
        row = advance(thread.findings, WORDS * thread.findings_room)
        set_key(row, key)
        row[LOWER], row[UPPER], row[NODES] = lower, upper, nodes


@kernel
def record_unfinished(thread: ThreadState, child: Child, nodes: int) -> None:
    """Record a move whose search was abandoned, with bounds that say nothing."""
    record_finding(thread, key_of(child.mine ^ child.occupied, child.occupied), -LIMIT, LIMIT, nodes)


@routine(record(ThreadState))
def learn(thread: ThreadState) -> int:
    """Put the findings at the job's `boards` in the large table."""
    rows, count = thread.job.boards, thread.job.count
    thread.mirrors, thread.near_from = True, CELLS
    for index in range(count):
        prefetch_entry(place_of(thread, key_at(advance(rows, WORDS * min(index + _AHEAD, count - 1))), 0))
        row = advance(rows, WORDS * index)
        place = place_of(thread, key_at(row), 0)
        lower, upper = look_up(place)
        if row[LOWER] > lower or row[UPPER] < upper:
            remember(place, max(lower, row[LOWER]), min(upper, row[UPPER]), row[NODES])
    return 1
