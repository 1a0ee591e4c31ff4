"""Marlin, a perfect-play Connect Four engine.

>>> from marlin import Position, Solver
>>> Solver().solve(Position("4433"))
18

The names in ``__all__`` are public, with the few others that docs/api.md lists. The rest is internal.
"""

from marlin.errors import (
    BookError,
    GameOverError,
    IllegalMoveError,
    InputError,
    KernelError,
    MarlinError,
    SearchStopped,
)
from marlin.game.rules import Rules
from marlin.game.score import Bounds
from marlin.migrations import pickles as _pickles  # noqa: F401
from marlin.position import Position
from marlin.solver import Solver
from marlin.solver.analysis import Analysis, Choice, Estimate, Progress
from marlin.system.public import publish

__version__ = "2.0.0"

__all__ = [
    "Analysis",
    "BookError",
    "Bounds",
    "Choice",
    "Estimate",
    "GameOverError",
    "IllegalMoveError",
    "InputError",
    "KernelError",
    "MarlinError",
    "Position",
    "Progress",
    "Rules",
    "SearchStopped",
    "Solver",
]
publish(__name__)


def __getattr__(name: str) -> object:
    """`Labels` is loaded on demand, as it needs NumPy."""
    if name != "Labels":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from marlin.solver.batches import Labels

    return Labels
