"""What the options shared by the searching commands add up to."""

from typing import NamedTuple

from marlin.game.geometry import Geometry, geometry_of
from marlin.solver import Solver


class Settings(NamedTuple):
    """The choices that make a solver. Picklable, so that a worker can make the same one."""

    threads: int | None = None
    table_mb: int | None = None
    book: bool | str = True
    """True for the shipped book, False for none, or a path."""
    size: Geometry | None = None
    """None unless ``--size`` was given: a grid then tells its own size. It carries the other rules too."""
    connect: int | None = None
    """None unless ``--connect`` was given: a link or a record then tells its own, as with `cylinder`."""
    cylinder: bool | None = None

    @property
    def geometry(self) -> Geometry:
        """The rules asked for, with the standard game's for the rest."""
        return self.applied_to(self.size or geometry_of())

    def applied_to(self, geometry: Geometry) -> Geometry:
        """Some rules, such as a file's, with all that was asked for in their place."""
        sized = self.size or geometry
        cylinder = geometry.cylinder if self.cylinder is None else self.cylinder
        return geometry_of(sized.width, sized.height, self.connect or geometry.connect, cylinder)

    def solver(self) -> Solver:
        """A new solver with these settings."""
        return Solver(threads=self.threads, table_mb=self.table_mb, book=self.book)
