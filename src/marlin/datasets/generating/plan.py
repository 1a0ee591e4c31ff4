"""What a data set is to hold."""

from typing import NamedTuple

from marlin.errors import InputError
from marlin.game.geometry import Geometry

MAX_COUNT = 10_000_000
SPLITS = ("train", "validation", "test")
OPENING_PLIES = 9
"""Games that agree in so many moves count as one. Up to here, unrelated games often meet by chance."""
_MOST_EMPTY_CELLS = 42
_MOST_EMPTY_CELLS_ON_LARGE_BOARDS = 30


class Plan(NamedTuple):
    """Everything that the rows depend on."""

    geometry: Geometry
    rows: int
    seed: int
    min_ply: int
    max_ply: int
    strong: bool
    test_share: float
    validation_share: float

    def check(self) -> None:
        """Refuse a plan that makes no sense."""
        last = self.geometry.cells - 2  # after it, there is no choice of moves
        if not 1 <= self.rows <= MAX_COUNT:
            raise InputError(f"A data set has 1 to {MAX_COUNT:,} positions, not {self.rows:,}")
        if not 1 <= self.min_ply <= self.max_ply <= last:
            raise InputError(
                f"The plies must run upwards within 1 to {last} on {self.geometry}, "
                f"not from {self.min_ply} to {self.max_ply}"
            )
        shares = self.validation_share, self.test_share
        if not (all(share >= 0 for share in shares) and sum(shares) <= 1):
            raise InputError(
                f"The validation and test shares must be 0 or more, and 1 at most together, not {shares[0]} "
                f"and {shares[1]}"
            )

    @property
    def split_sizes(self) -> tuple[int, int, int]:
        """The rows of each of `SPLITS`."""
        test = round(self.rows * self.test_share)
        validation = min(round(self.rows * self.validation_share), self.rows - test)
        return self.rows - validation - test, validation, test

    @property
    def first_played_ply(self) -> int:
        """The first ply that is reached by a move chosen by its score. Earlier moves are random."""
        return min(self.min_ply, first_easy_ply(self.geometry) or 1) if self.strong else self.min_ply

    def __str__(self) -> str:
        return (
            f"{self.rows} positions on {self.geometry} from {'strong' if self.strong else 'random'} play, "
            f"plies {self.min_ply} to {self.max_ply}, seed {self.seed}, test share {self.test_share}, "
            f"validation share {self.validation_share}"
        )


def first_easy_ply(geometry: Geometry) -> int:
    """The ply from which positions are quick to solve: 0, or on large boards that with 30 empty cells."""
    cells = geometry.cells
    if geometry.connect == 3:
        return 0
    if geometry.rules.is_variant:  # no book is shipped for it
        return max(0, cells - _MOST_EMPTY_CELLS_ON_LARGE_BOARDS)
    return 0 if cells <= _MOST_EMPTY_CELLS else cells - _MOST_EMPTY_CELLS_ON_LARGE_BOARDS


def last_rich_ply(geometry: Geometry) -> int:
    """The last ply at which losses are common enough for a balance."""
    return geometry.cells - 4
