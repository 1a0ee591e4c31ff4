"""The labels of a run of rows, and how they stand beside the rows' own fields."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from marlin.datafiles.boards import by_rules
from marlin.datafiles.rows import Batch, Source
from marlin.game.geometry import MAX_WIDTH
from marlin.notation.options import Options

LABEL_FIELDS = ("score", "scores", "best_moves", "outcome", "error")
FULL, ABSENT = -127, -128
"""In place of a score: the column is full, or the row has no such column or no label."""

Run = TypeVar("Run", bound=tuple[NDArray[Any], ...])


class Labels(NamedTuple):
    """For each row, the score of each column or else the reason why it has none."""

    scores: NDArray[np.int8]
    """Shape (n, `MAX_WIDTH`)."""
    errors: NDArray[np.object_]

    @staticmethod
    def blank(count: int) -> Labels:
        """So many rows without a score or an error."""
        return Labels(np.full((count, MAX_WIDTH), ABSENT, np.int8), np.full(count, None))

    @property
    def bad(self) -> NDArray[np.bool_]:
        """Which rows have no scores."""
        bad: NDArray[np.bool_] = self.scores[:, 0] == ABSENT
        return bad

    @property
    def score(self) -> NDArray[np.int8]:
        """Each row's own score."""
        best: NDArray[np.int8] = np.ascontiguousarray(self.scores.T).max(axis=0)
        return best

    @property
    def best(self) -> NDArray[np.bool_]:
        """Which columns have it."""
        best: NDArray[np.bool_] = (self.scores == self.score[:, None]) & (self.scores > FULL)
        return best

    def outcomes(self, kind: str = "U") -> NDArray[Any]:
        """``win``, ``draw`` or ``loss``, as text or as bytes; empty for a bad row."""
        return np.array(["loss", "draw", "win", ""], kind).take(
            np.where(self.bad, 3, np.sign(self.score) + 1)
        )


class RuleFields(NamedTuple):
    """The rules of each row, as the output states them."""

    size: NDArray[np.object_]
    connect: NDArray[np.object_]
    cylinder: NDArray[np.object_]

    @staticmethod
    def of(boards: NDArray[np.int8], asked: Options) -> RuleFields:
        """The rules of some `Boards.boards`. A bad row has only those that were asked for."""
        size = asked.geometry.rules.size if asked.sized else None
        fields = RuleFields(*(np.full(len(boards), v, object) for v in (size, asked.connect, asked.cylinder)))
        for geometry, places in by_rules(boards):
            for field, value in zip(fields, (geometry.rules.size, *geometry.rules[2:]), strict=True):
                field[places] = value
        return fields


class Regrouped(Generic[Run]):
    """Runs of rows, each a named tuple of arrays, to be taken in runs of other lengths."""

    def __init__(self, runs: Iterable[Run]) -> None:
        self._runs: Iterator[Any] = iter(runs)
        self._held: Any = None

    def take(self, count: int) -> Run | None:
        """The next rows, which are fewer than `count` only at the end."""
        pieces = []
        while count and (run := self._held or next(self._runs, None)):
            pieces.append([array[:count] for array in run])
            self._held = run._make(array[count:] for array in run) if len(run[0]) > count else None
            count -= len(pieces[-1][0])
            kind = type(run)
        return kind(*map(np.concatenate, zip(*pieces, strict=True))) if pieces else None


class Labelled(NamedTuple):
    """A source all of whose rows have labels."""

    source: Source
    labels: Callable[[], Iterator[Labels]]
    """Gives the labels in order, afresh on each call."""
    columns: list[str]
    """Every field that some row has. It is gathered only for a writer that `needs_columns`."""
    width: int
    """The width of the widest board."""
    boards: Callable[[], Iterator[NDArray[np.int8]]]
    """Gives the rows' `Boards.boards`, afresh on each call."""
    variant: Options | None = None
    """The rules that were asked for, if they or any row's are a variant's. Every row then states its own."""

    @property
    def rule_names(self) -> tuple[str, ...]:
        """The fields that state the rules. They stand between a row's own fields and its labels."""
        return RuleFields._fields if self.variant else ()

    def rule_columns(self) -> Callable[[int], list[list[Any]]]:
        """A function that gives the values of `rule_names` for the next so many rows."""
        if (asked := self.variant) is None:
            return lambda count: []
        runs = Regrouped(RuleFields.of(boards, asked) for boards in self.boards())
        return lambda count: [column.tolist() for column in runs.take(count) or ()]

    def batches(self) -> Iterator[tuple[Batch, Labels]]:
        """The rows with their labels."""
        labels = Regrouped(self.labels())
        for batch in self.source.batches():
            run = labels.take(len(batch.numbers))
            assert run is not None
            yield batch, run


def kept_names(names: Collection[str], ours: Iterable[str]) -> list[str]:
    """The output's name for each input field: one that a label takes, in any case, gains ``input_``."""
    reserved = set(ours)
    taken = {name.lower() for name in names} | reserved
    kept = []
    for name in names:
        if name.lower() in reserved:
            while name.lower() in taken:
                name = f"input_{name}"
            taken.add(name.lower())
        kept.append(name)
    return kept
