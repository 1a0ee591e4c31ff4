"""Finding a small strategy, two plies at a time.

All positions of one ply are answered together. A move that needs no more proof is taken at once. For
the other positions, the solver says which moves reach the goal, and of those a set is chosen that answers
every position for the least guessed effort. That favours moves into which many positions transpose.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from marlin.certificate.check import MAX_POSITIONS, InvalidProof, each
from marlin.errors import InputError
from marlin.frontier.proving.effort import Outlook, Tactics, effort
from marlin.position import Position

_BATCH = 1000

Step = Callable[[int], None]
"""Called often, with the ply reached. It may raise to stop."""


class Node(NamedTuple):
    """A position for the solver, and on the checker's board the prover's discs and the opponent's."""

    position: Position
    mine: int
    theirs: int


class Candidate(NamedTuple):
    """A position after a move of the prover's, and the keys of those that could be answered with it."""

    node: Node
    outlook: Outlook
    parents: set[int]


class Strategy:
    """The prover's answer to every position that the opponent can bring about.

    `scores` gives the solver's scores.
    """

    def __init__(
        self,
        board: Tactics,
        must_win: bool,
        scores: Callable[[list[Position]], list[int]],
    ) -> None:
        self._board, self._must_win, self._scores = board, must_win, scores
        self.answers: dict[int, int] = {}
        """The key of the position after the prover's move, by that of the position before."""

    def grow(self, start: Node, prover_starts: bool, step: Step) -> None:
        """Find the answers from a position in which the prover can reach the goal."""
        board, (_, mine, theirs) = self._board, start
        if not prover_starts:
            level = self._replies_to([start] if board.outlook(mine, theirs, self._must_win) else [], step)
        elif board.winning_move(mine, board.playable(mine | theirs)):
            return
        else:
            level = {board.key(mine, theirs): start}
        while level:
            if 2 * (len(self.answers) + len(level)) > MAX_POSITIONS:  # one before each move, one after
                raise InputError(f"The strategy is too large: the limit is {MAX_POSITIONS:,} positions")
            candidates = self._candidates(level, step)
            chosen = cheapest_cover(self._offers(candidates, step))
            for key in chosen:
                self.answers.update(dict.fromkeys(candidates[key].parents, key))
            level = self._replies_to([candidates[key].node for key in chosen], step)

    def column(self, mine: int, theirs: int) -> int:
        """The answer to a position."""
        board = self._board
        answer = self.answers.get(board.key(mine, theirs))
        for cell in each(board.playable(mine | theirs)):
            if board.key(mine | cell, theirs) == answer:
                return board.column_of(cell)
        raise InvalidProof("The solver promised a move that is not there")

    def _replies_to(self, nodes: list[Node], step: Step) -> dict[int, Node]:
        """The positions, by key, after each move of the opponent's that leaves the prover no win at once."""
        board, level = self._board, {}
        for position, mine, theirs in nodes:
            step(position.ply)
            occupied = mine | theirs
            for cell in each(board.safe_moves(mine ^ occupied, occupied)):
                key = board.key(mine, theirs | cell)
                if key not in level and occupied | cell != board.cells:
                    level[key] = Node(position.play(board.column_of(cell)), mine, theirs | cell)
        return level

    def _candidates(self, level: dict[int, Node], step: Step) -> dict[int, Candidate]:
        """Answer the positions that have a move which needs no more proof. List the moves of the others."""
        board = self._board
        outlooks: dict[int, Outlook | None] = {}
        candidates: dict[int, Candidate] = {}
        for parent, (position, mine, theirs) in level.items():
            step(position.ply)
            occupied, moves = mine | theirs, []
            for cell in each(board.safe_moves(theirs ^ occupied, occupied)):
                key = board.key(mine | cell, theirs)
                if key not in outlooks:
                    outlooks[key] = board.outlook(mine | cell, theirs, self._must_win)
                outlook = outlooks[key]
                if outlook is None:
                    self.answers[parent] = key
                    break
                moves.append((key, cell, outlook))
            else:
                for key, cell, outlook in moves:
                    if key not in candidates:
                        node = Node(position.play(board.column_of(cell)), mine | cell, theirs)
                        candidates[key] = Candidate(node, outlook, set())
                    candidates[key].parents.add(parent)
        return candidates

    def _offers(self, candidates: dict[int, Candidate], step: Step) -> dict[int, tuple[float, set[int]]]:
        """The effort and the parents of each candidate that reaches the goal."""
        keys, offers = list(candidates), {}
        for first in range(0, len(keys), _BATCH):
            batch = keys[first : first + _BATCH]
            positions = [candidates[key].node.position for key in batch]
            step(positions[0].ply)
            for key, score in zip(batch, self._scores(positions), strict=True):
                if -score >= self._must_win:
                    _, outlook, parents = candidates[key]
                    offers[key] = effort(outlook, -score, self._must_win), parents
        return offers


def cheapest_cover(offers: dict[int, tuple[float, set[int]]]) -> list[int]:
    """Offers whose sets cover all that any does: greedily, by the cost of each member not yet covered."""
    heap = [(cost / len(members), len(members), key) for key, (cost, members) in offers.items()]
    heapify(heap)
    covers: Counter[int] = Counter()
    taken = []
    while heap:
        _, promised, key = heappop(heap)
        cost, members = offers[key]
        new = sum(member not in covers for member in members)
        if new == promised:
            taken.append(key)
            covers.update(members)
        elif new:
            heappush(heap, (cost / new, new, key))

    # Later choices may have made an earlier one needless.
    kept = []
    for key in reversed(taken):
        members = offers[key][1]
        if all(covers[member] > 1 for member in members):
            covers.subtract(members)
        else:
            kept.append(key)
    return kept[::-1]
