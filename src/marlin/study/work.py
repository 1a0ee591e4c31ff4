"""The two forms of a reply: an answer as JSON holds it, or the search that will give one."""

from collections.abc import Callable
from typing import Any, NamedTuple

from marlin.errors import AmbiguousError, BookError, GameOverError, InputError, MarlinError, SearchStopped
from marlin.game.geometry import Geometry
from marlin.solver.timed import Timed

Answer = dict[str, Any]
"""Columns and rows count from 1, rows from the bottom."""


class Search(NamedTuple):
    """Work that needs the kernel of some rules, and may take long."""

    geometry: Geometry
    run: Callable[[Timed], Any]
    """It may be stopped and begun again, so it changes nothing but the solver's table."""
    finish: Callable[[Any], Answer] = dict
    """Called once, with what `run` found. It may save."""


class NotProven(MarlinError):
    """An answer that has no room for doubt ran out of time."""

    def __init__(self, stopped: SearchStopped, seconds: float) -> None:
        lower, upper = stopped.lower, stopped.upper
        so_far = f"is {lower}" if lower == upper else f"is between {lower} and {upper}"
        super().__init__(f"The answer could not be proven in {seconds:g} s: the position's score {so_far}")


def problem(error: MarlinError) -> Answer:
    """Why there is no answer."""
    kinds = [
        (NotProven, "not_proven"),
        (GameOverError, "game_over"),
        (BookError, "engine"),
        (InputError, "bad_input"),
        (MarlinError, "engine"),
    ]
    kind = next(kind for cause, kind in kinds if isinstance(error, cause))
    choices = {"choices": error.choices} if isinstance(error, AmbiguousError) else {}
    return {"error": kind, "detail": str(error), **choices}


def from_one(columns: tuple[int, ...]) -> list[int]:
    """Columns as text counts them."""
    return [column + 1 for column in columns]
