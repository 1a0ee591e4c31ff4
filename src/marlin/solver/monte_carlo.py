"""The host's side of the Monte Carlo tree search."""

from array import array
from ctypes import byref
from math import log, sqrt
from mmap import mmap

from marlin.kernel.host.cache import load_program
from marlin.kernel.host.engine import pack, pointer_to
from marlin.kernel.shared.build import Build
from marlin.kernel.shared.tree import NODE_WORDS, Tree
from marlin.position import Position, bitboards

_EXPLORATION = 0.7  # for points from 0 to 1
_ROLLOUTS_A_CALL = 5000  # Ctrl-C is heard between calls


class TreeSearch:
    """Chooses a move by so many rollouts, from a new tree each time."""

    def __init__(self, rollouts: int) -> None:
        self._rollouts = rollouts
        terms = (_EXPLORATION * sqrt(log(max(visits, 1))) for visits in range(rollouts + 1))
        self._exploration = array("q", (round(1e6 * term) for term in terms))

    def choose(self, position: Position, seed: int) -> int:
        """The column that was visited most. The seed is of up to 63 bits."""
        geometry, mine, occupied = bitboards(position)
        grow = load_program(Build(geometry, "marlin.kernel.monte_carlo")).function("choose")
        room = mmap(-1, 8 * NODE_WORDS * geometry.width * (self._rollouts + 1))  # costs only what is used
        tree = Tree(boards=pointer_to(pack([(mine, occupied)])), nodes=pointer_to(room), size=1, seed=seed)
        tree.exploration = pointer_to(self._exploration)
        rollouts = max(2, self._rollouts)  # the first is the root's own, and tries no move
        for done in range(0, rollouts, _ROLLOUTS_A_CALL):
            tree.rollouts = min(_ROLLOUTS_A_CALL, rollouts - done)
            column = grow(byref(tree))
        return column
