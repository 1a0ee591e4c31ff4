"""The top of a long search: the positions that were too large for one task, and what is proven of them.

The search asks whether a position scores above a probe. It does if one move is good enough, and does
not if every move fails. A position that has been split has a node for each move, and the leaves are the
tasks. Transpositions and mirror images are one node. Only `bounds` bear on the result: every other
number here steers.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import exp, inf, log1p

from marlin.errors import KernelError
from marlin.game.geometry import Geometry
from marlin.game.score import ANY_SCORE, Bounds
from marlin.solver.tasks import Board, Move, Report, Split

_DOUBT = 1.0
"""What each move that has failed takes off the log odds of the rest."""


class Node:
    """One position."""

    __slots__ = ("board", "bounds", "busy", "moves", "need", "odds", "parents", "probe", "running", "spent")

    def __init__(self, board: Board) -> None:
        self.board = board
        self.bounds = ANY_SCORE
        self.probe: int | None = None
        """The question for which it was split."""
        self.moves: list[tuple[Node, float]] = []
        """Where each move leads, and the network's log odds that it is good enough."""
        self.parents: list[Node] = []
        self.spent = 0
        """The nodes searched here and below."""
        self.running = False
        self.busy = False
        """Whether a task is running here or below."""
        self.odds = 0.0
        """The log odds that its score is above the probe."""
        self.need = 0.0
        """The log of the chance that its best free leaf is needed, if it is itself."""

    def is_open(self, probe: int) -> bool:
        """Whether the bounds leave this question unanswered."""
        return self.bounds.lower <= probe < self.bounds.upper

    def open_moves(self) -> Iterator[tuple[Node, float, float]]:
        """Each move that may yet be good enough: its node, its log odds, and the `need` that it offers.

        A move is needed only if those before it fail. They tend to fail together, so that is taken to
        be as likely as that the best of them does.
        """
        if self.probe is None or not self.is_open(self.probe):
            return
        reply, failed, best = -self.probe - 1, 0, -inf
        for child, odds in self.moves:
            if not child.is_open(reply):
                failed += child.spent > 0
                continue
            split = child.probe == reply
            odds = -child.odds if split else odds - _DOUBT * failed
            need = -inf if child.running else child.need if split else 0.0
            yield child, odds, need - (best if best > 30 else log1p(exp(best)))
            best = max(best, odds)


class Tree:
    """The nodes, by position."""

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._nodes: dict[int, Node] = {}
        self.crowding = 0.0
        """What a leaf's `need` loses for each ply that its line shares with a running task's.

        Workers that are close meet the same positions before either can tell the other.
        """

    def __len__(self) -> int:
        return len(self._nodes)

    def node(self, board: Board) -> Node:
        """The node of a position, made if there is none."""
        key = min(self._geometry.keys(*board))
        if key not in self._nodes:
            self._nodes[key] = Node(board)
        return self._nodes[key]

    def tighten(self, node: Node, bounds: Bounds) -> None:
        """Take in bounds that are known without a search."""
        if _tighten(node, bounds):
            self.refresh([node])

    def absorb(self, report: Report) -> list[Node]:
        """Take in a task's report. Returns the split nodes that it settles."""
        changed = [node := self.node(report.board)]
        _tighten(node, report.bounds)
        for split in report.splits:
            changed += self._split(split)
        for _ in range(node.board[1].bit_count() + 1):
            node.spent += report.nodes
            if not node.parents:
                break
            node = node.parents[0]
        return self.refresh(changed)

    def refresh(self, changed: Iterable[Node]) -> list[Node]:
        """Work out these nodes and all above, deepest first. Returns the split nodes that this settles."""
        plies: dict[int, dict[Node, None]] = {}
        for node in changed:
            plies.setdefault(node.board[1].bit_count(), {})[node] = None
        newly_settled = []
        while plies:
            ply = max(plies)
            for node in plies.pop(ply):
                if node.probe is not None and node.is_open(node.probe):
                    lowers, uppers = zip(*(child.bounds for child, _ in node.moves), strict=True)
                    _tighten(node, Bounds(-min(uppers), -min(lowers)))
                    if not node.is_open(node.probe):
                        newly_settled.append(node)
                node.busy, node.odds, node.need = node.running, -inf, -inf
                for child, odds, need in node.open_moves():
                    node.busy |= child.busy
                    node.odds, node.need = max(node.odds, odds), max(node.need, need)
                node.need -= self.crowding * node.busy
                if node.parents:
                    plies.setdefault(ply - 1, {}).update(dict.fromkeys(node.parents))
        return newly_settled

    def prune(self, roots: Iterable[Node]) -> list[Report]:
        """Forget all that no open question under these roots needs. Returns reports that rebuild the rest."""
        kept, splits = dict.fromkeys(roots), []
        reports = [Report(root.board, root.bounds, root.spent) for root in kept]
        waiting = list(kept)
        for node in waiting:
            if node.probe is not None and node.is_open(node.probe):
                moves = (Move(child.board, child.bounds, odds, child.spent) for child, odds in node.moves)
                splits.append(
                    Report(node.board, node.bounds, 0, (Split(node.board, node.probe, tuple(moves)),))
                )
                waiting += (child for child, _ in node.moves if child not in kept)
                kept.update((child, None) for child, _ in node.moves)
            else:
                node.probe, node.moves = None, []
        for node in self._nodes.values():
            node.parents = [parent for parent in node.parents if parent in kept and parent.moves]
        self._nodes = {key: node for key, node in self._nodes.items() if node in kept or node.running}
        for node in self._nodes.values():
            if node not in kept:
                node.probe, node.moves = None, []
        return reports + splits

    def _split(self, split: Split) -> list[Node]:
        """Give a node its moves, unless it has them for this question. Returns the nodes that changed."""
        node, moves = self.node(split.board), dict[Node, float]()
        changed = [node]
        for move in split.moves:
            child = self.node(move.board)
            moves.setdefault(child, move.odds)
            child.spent = max(child.spent, move.spent)
            if _tighten(child, move.bounds):
                changed.append(child)
            if node not in child.parents:
                child.parents.append(node)
        if node.probe != split.probe:
            node.probe, node.moves = split.probe, list(moves.items())
        return changed


def _tighten(node: Node, bounds: Bounds) -> bool:
    before = node.bounds
    node.bounds = Bounds(max(before.lower, bounds.lower), min(before.upper, bounds.upper))
    if node.bounds.lower > node.bounds.upper:
        raise KernelError("Two proofs contradict each other: a worker or the checkpoint is faulty")
    return node.bounds != before
