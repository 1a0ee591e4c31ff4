"""Asking a checkpoint one question."""

from typing import NamedTuple

from marlin import SearchStopped
from marlin.frontier.solving.job import process_searcher
from marlin.frontier.solving.request import Request
from marlin.frontier.solving.scheduler import Budgets
from marlin.game.score import ANY_OUTCOME, ANY_SCORE, sign
from marlin.solver.narrowing import settled
from marlin.solver.settings import Settings

TINY = Budgets(1, 1)
"""These split even the smallest position many times."""


class Answer(NamedTuple):
    scores: tuple
    nodes: int


def opened(
    position,
    folder,
    threads=1,
    budgets=TINY,
    settings=None,
    notify=print,
    progress=lambda *_: None,
    **options,
):
    """The checkpoint, with a new table."""
    process_searcher.cache_clear()
    settings = settings or Settings(threads, 2, book=False)
    return Request(folder, settings, budgets=budgets, **options).open(position, notify, progress)


def solve(position, folder, threads=1, weak=False, every_column=False, **options):
    window = ANY_OUTCOME if weak else ANY_SCORE
    with opened(position, folder, threads, **options) as kept:
        found = kept.move_bounds(position, window) if every_column else [kept.bounds(position, window)]
    for bounds in filter(None, found):
        if not settled(bounds, window):
            raise SearchStopped(*bounds)
    scores = (bounds and (sign(sum(bounds)) if weak else bounds.lower) for bounds in found)
    return Answer(tuple(scores), kept.checkpoint.nodes)
