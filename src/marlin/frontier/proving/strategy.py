"""Finding a small strategy, two plies at a time.

All positions of one ply are answered together. A move that needs no more proof is taken at once. For
the other positions, the solver says which moves reach the goal, and of those a set is chosen that answers
every position for the least guessed effort. That favours moves into which many positions transpose.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from marlin.certificate.check import MAX_POSITIONS, InvalidProof, each
from marlin.errors import InputError
from marlin.frontier.proving.effort import Outlook, Tactics, effort
from marlin.position import Position

_BATCH = 20_000
_GOES_ON = 128

Step = Callable[[int], None]
"""Called often, with the ply reached. It may raise to stop."""
Scores = Callable[[list[Position], int], list[int]]
Levels = Callable[[Callable[[], bytes]], bytes]
"""Gives the moves of the next level: those that an earlier run kept, or else those of the function."""


class Node(NamedTuple):
    """A position for the solver, and on the checker's board the prover's discs and the opponent's."""

    position: Position
    mine: int
    theirs: int


class Candidate(NamedTuple):
    """A position after a move of the prover's, and by their keys the columns of those that lead to it."""

    node: Node
    outlook: Outlook
    parents: dict[int, int]


class Strategy:
    """The prover's answer to every position that the opponent can bring about.

    `scores` gives the solver's scores, which need be exact only below the ceiling that it is given.
    """

    def __init__(self, board: Tactics, must_win: bool, scores: Scores) -> None:
        self._board, self._must_win, self._scores = board, must_win, scores
        self.answers: dict[int, int] = {}
        """The prover's column, by the position's key. It is for the mirror image that gave the key."""

    def grow(self, start: Node, prover_starts: bool, step: Step, levels: Levels) -> None:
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
            level = self._replies_to(self._play(level, levels(partial(self._choose, level, step))), step)

    def column(self, mine: int, theirs: int) -> int:
        """The answer to a position."""
        key = self._board.key(mine, theirs)
        if key not in self.answers:
            raise InvalidProof("The solver promised a move that is not there")
        return self._facing(self.answers[key], key, mine, theirs)

    def _facing(self, column: int, key: int, mine: int, theirs: int) -> int:
        """A column of a position as one of the mirror image that gave its key, or the other way round."""
        board = self._board
        return column if key == mine | ((mine | theirs) + board.bottom) else len(board.columns) - 1 - column

    def _choose(self, level: dict[int, Node], step: Step) -> bytes:
        """A byte for each position, in the order of their keys: its column, and `_GOES_ON` unless it ends."""
        moves: dict[int, int] = {}
        candidates = self._candidates(level, moves, step)
        for key in cheapest_cover(self._offers(candidates, step)):
            moves |= {parent: column | _GOES_ON for parent, column in candidates[key].parents.items()}
        if len(moves) < len(level):
            raise InvalidProof("The solver promised a move that is not there")
        return bytes(moves[key] for key in sorted(level))

    def _play(self, level: dict[int, Node], moves: bytes) -> Iterator[Node]:
        """Keep a level's answers, and give the positions after those that need more proof."""
        board, seen = self._board, set()
        for key, move in zip(sorted(level), moves, strict=True):
            (position, mine, theirs), column = level[key], move & ~_GOES_ON
            self.answers[key] = self._facing(column, key, mine, theirs)
            mine |= board.playable(mine | theirs) & board.columns[column]
            if move & _GOES_ON and (after := board.key(mine, theirs)) not in seen:
                seen.add(after)
                yield Node(position.play(column), mine, theirs)

    def _replies_to(self, nodes: Iterable[Node], step: Step) -> dict[int, Node]:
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

    def _candidates(self, level: dict[int, Node], ends: dict[int, int], step: Step) -> dict[int, Candidate]:
        """Put in `ends` the columns that need no more proof. List the moves of the other positions."""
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
                    ends[parent] = board.column_of(cell)
                    break
                moves.append((key, cell, outlook))
            else:
                for key, cell, outlook in moves:
                    if key not in candidates:
                        node = Node(position.play(board.column_of(cell)), mine | cell, theirs)
                        candidates[key] = Candidate(node, outlook, {})
                    candidates[key].parents[parent] = board.column_of(cell)
        return candidates

    def _offers(
        self, candidates: dict[int, Candidate], step: Step
    ) -> dict[int, tuple[float, Collection[int]]]:
        """The effort and the parents of each candidate that reaches the goal."""
        keys, offers = list(candidates), dict[int, tuple[float, Collection[int]]]()
        for first in range(0, len(keys), _BATCH):
            batch = keys[first : first + _BATCH]
            positions = [candidates[key].node.position for key in batch]
            step(positions[0].ply)
            for key, score in zip(batch, self._scores(positions, 1 - self._must_win), strict=True):
                if -score >= self._must_win:
                    _, outlook, parents = candidates[key]
                    offers[key] = effort(outlook, -score, self._must_win), parents.keys()
        return offers


def cheapest_cover(offers: dict[int, tuple[float, Collection[int]]]) -> list[int]:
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
