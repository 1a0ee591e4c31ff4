"""Which question to ask next about a score. The nearer a probe is to the score, the more it costs."""

from marlin.kernel.machine.bits import columns_with
from marlin.kernel.machine.memory import per_column
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import uses
from marlin.kernel.ordering.network import HAS_NETWORK, judge
from marlin.kernel.rules.board import CELLS, COLUMNS, Child, win_at
from marlin.kernel.shared.records import ThreadState

_LAST_GUESSED_PLY = CELLS - 22 if HAS_NETWORK and uses("guess") else -1
_QUICK_PLIES = 14


@kernel
def next_probe(thread: ThreadState, root: Child, ply: int, lower: int, upper: int) -> int:
    """A number in ``lower..upper - 1`` to compare the score with.

    The two probes on either side of the score are all that is needed, so the first try is at the
    network's guess, on its side nearer 0. Without one, probes lean outward while the bounds are wide.
    A probe far from 0 asks about a quick win, which is a shallow search, so a lopsided position never
    pays for a deep one.
    """
    if ply <= _LAST_GUESSED_PLY:
        columns, prices, guess, too_high = columns_with(root.replies & COLUMNS), per_column(), lower, upper
        while guess < too_high:
            middle = (guess + too_high) >> 1
            if judge(thread, prices, columns, root, ply, middle) > 0:
                guess = middle + 1
            else:
                too_high = middle
        # The network can overlook a quick win, and to look for one costs little.
        if guess <= win_at(ply + _QUICK_PLIES) < upper:
            return win_at(ply + _QUICK_PLIES)
        if lower < -win_at(ply + _QUICK_PLIES + 1) <= guess:
            return -win_at(ply + _QUICK_PLIES + 1) - 1
        return min(max(guess - (guess > 0), lower), upper - 1)
    probe = (lower + upper) >> 1
    if upper - lower > 10:
        probe = min(probe, -(-lower >> 1)) if probe <= 0 else max(probe, upper >> 1)
    return probe
