"""A plan's rows, with the split and the game of each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marlin.datasets.generating.held_out import HeldOut, Kin
from marlin.datasets.generating.moves import OUTCOMES, Label, Rows, Wanted, shared_out
from marlin.datasets.generating.plan import OPENING_PLIES, Plan
from marlin.datasets.generating.sampling import Sampler
from marlin.game.many_games import Games


class DataSet(NamedTuple):
    """Rows of any plies."""

    made: list[Rows]
    splits: NDArray[np.intp]
    """Each row's place in `SPLITS`."""
    games: NDArray[np.intp]
    """Training rows with one opening have one number. Every other row has its own."""
    order: NDArray[np.intp]
    """The rows at random: any part of the file is then a fair sample."""


def make(
    plan: Plan,
    label: Label,
    notify: Callable[[str], None],
    progress: Callable[[int], None],
    in_format_1: bool = False,
) -> DataSet:
    """The data set. `progress` is told of each number of new rows."""
    dice = np.random.default_rng([abs(plan.seed), plan.seed < 0, 1])
    trains, validations, tests = plan.split_sizes
    # The file is balanced, and a split is dealt from it by chance. If it were balanced too, its figures
    # would vary less than those of independent rows, and their intervals would be too wide.
    whole = shared_out(plan.rows, list(OUTCOMES))
    held = dict(
        zip(
            whole,
            dice.multivariate_hypergeometric(list(whole.values()), plan.rows - trains).tolist(),
            strict=True,
        )
    )
    counts = {outcome: whole[outcome] - held[outcome] for outcome in whole}

    def gathered(runs: Iterator[Rows]) -> Iterator[Rows]:
        for rows in runs:
            progress(rows.games.size)
            yield rows

    wanted = Wanted(whole if in_format_1 else counts, plan, notify, "training")
    made = list(gathered(Sampler(plan, wanted, label, plan.test_share * in_format_1).rows()))
    if in_format_1:
        made = _thinned(made, counts, dice)
        progress(trains - plan.rows)
    openings = _openings(rows.games for rows in made)
    if validations or tests:
        kin = Kin(plan, (rows.games for rows in made))
        made += gathered(HeldOut(plan, Wanted(held, plan, notify, "held-out"), label, kin, dice).rows())
    splits = np.r_[np.zeros(trains, np.intp), dice.permutation(np.repeat([1, 2], [validations, tests]))]
    games = np.r_[openings, openings.max(initial=-1) + 1 + np.arange(validations + tests)]
    # In a random order, a game's number tells nothing of its ply or its outcome.
    return DataSet(made, splits, 1 + dice.permutation(games.max() + 1)[games], dice.permutation(plan.rows))


def _openings(runs: Iterable[Games]) -> NDArray[np.intp]:
    """A number for each game, from 0, which those share that have the same position after the opening."""
    keys = [Games.of(games.geometry, games.columns[:, :OPENING_PLIES]).keys() for games in runs]
    return np.unique(np.concatenate(keys), return_inverse=True)[1] if keys else np.zeros(0, np.intp)


def _thinned(made: list[Rows], counts: dict[int, int], dice: np.random.Generator) -> list[Rows]:
    """So many of each outcome at random, and others for those that are lacking."""
    outcomes = np.concatenate([np.sign(rows.scores.max(axis=1)) for rows in made])
    surplus = np.zeros(len(outcomes), int)
    for outcome, count in counts.items():
        surplus[outcomes == outcome] = dice.permutation(np.count_nonzero(outcomes == outcome)) - count
    kept = np.zeros(len(outcomes), bool)
    kept[np.argsort(surplus, kind="stable")[: sum(counts.values())]] = True
    parts = np.split(kept, np.cumsum([rows.games.size for rows in made])[:-1])
    return [rows.take(part) for rows, part in zip(made, parts, strict=True)]
