"""Every unfinished position up to a depth, each once, and how their scores follow from each other."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from marlin.book.format import NO_POSITION, SCORE_BIAS, UNKNOWN
from marlin.books.slots import Array, Boards, Slots
from marlin.game.cells import column_names
from marlin.game.geometry import Geometry
from marlin.game.score import win_score

_UNSEEN = np.iinfo(np.int32).max


class Layer(NamedTuple):
    """The positions of one ply. `parent` indexes the layer before, and `column` is the move from it."""

    boards: Boards
    slot: Array
    parent: Array
    column: Array
    wins_at_once: Array


class Openings:
    """The positions of a book, mirror images merged, with each ply in depth-first order.

    A position stands under the first ancestors that reach it, so a run of a layer is the unclaimed
    descendants of a run of neighbours. Outer columns are tried first: neighbours then agree in their
    outer discs and differ near the centre, where the search plays first and so makes them transpose.
    """

    def __init__(self, geometry: Geometry, depth: int) -> None:
        self.geometry = geometry
        self.depth = depth
        self.slots = Slots(geometry, depth)
        zero = np.zeros(1, np.int32)
        self.layers = [Layer(Boards(0, zero, zero, zero), zero, zero, zero, np.zeros(1, bool))]
        for _ in range(depth):
            self.layers.append(self._next_layer(self.layers[-1].boards))

    def blank_codes(self) -> Array:
        """The slots of a book that knows only the wins in one."""
        codes = np.full(self.slots.count, NO_POSITION, np.uint8)
        for ply, layer in enumerate(self.layers):
            codes[layer.slot] = UNKNOWN
            codes[layer.slot[layer.wins_at_once]] = win_score(self.geometry.cells, ply) + SCORE_BIAS
        return codes

    def best_of_children(self, codes: Array, ply: int) -> tuple[Array, Array]:
        """For each position of a ply: the code of its best known move, and whether that is its score."""
        layer = self.layers[ply]
        best = np.full(len(layer.slot), UNKNOWN, np.uint8)
        exact = np.ones(len(layer.slot), bool)
        for _, parents, slots in self._children(layer.boards):
            child = codes[slots].astype(np.int16)
            known = child > UNKNOWN
            exact[parents[~known]] = False
            best[parents] = np.maximum(best[parents], np.where(known, 2 * SCORE_BIAS - child, UNKNOWN))
        best[layer.wins_at_once] = win_score(self.geometry.cells, ply) + SCORE_BIAS
        return best, exact | layer.wins_at_once

    def back_up(self, codes: Array) -> None:
        """Fill in the score of every position whose children are all known, deepest first."""
        for ply in reversed(range(self.depth)):
            best, exact = self.best_of_children(codes, ply)
            codes[self.layers[ply].slot[exact]] = best[exact]

    def moves(self, ply: int, which: Array) -> list[str]:
        """A move string for each of some positions of a ply, given by their indices in the layer."""
        if ply == 0:
            return [""] * len(which)
        names = np.array(list(column_names(self.geometry.width)))
        letters = np.empty((len(which), ply), names.dtype)
        for back in range(ply, 0, -1):
            letters[:, back - 1] = names[self.layers[back].column[which]]
            which = self.layers[back].parent[which]
        moves: list[str] = letters.view(f"U{ply}").ravel().tolist()
        return moves

    def _children(self, boards: Boards) -> Iterator[tuple[int, Array, Array]]:
        """For each column: the column, the positions that can play it, and the slots they lead to."""
        for column in range(self.geometry.width):
            parents = self.slots.has_room(boards, column)
            yield column, parents, self.slots.of(self.slots.play(boards.take(parents), column))

    def _next_layer(self, boards: Boards) -> Layer:
        width, ply = self.geometry.width, boards.ply + 1
        order = self.geometry.centre_first[::-1]
        span = self.slots.of_ply(ply)
        first_visit = np.full(span.stop - span.start, _UNSEEN, np.int32)
        for column, parents, slots in self._children(boards):
            visit = (parents * width + order.index(column)).astype(np.int32)
            np.minimum.at(first_visit, slots - span.start, visit)
        visits = np.sort(first_visit[(first_visit != _UNSEEN) & ~self.slots.just_won(ply)])
        parent, columns = visits // width, np.array(order, np.int8)[visits % width]
        children = self.slots.play(boards.take(parent), columns)
        slot = self.slots.of(children)
        return Layer(children, slot, parent, columns, self.slots.wins_at_once(ply)[slot - span.start])
