"""The books, kernels and tables of one solver. Each is loaded when some rules first need it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from marlin.book import Book, shipped_book
from marlin.game.geometry import Geometry, geometry_of
from marlin.solver.judging import has_judgement
from marlin.system.locks import ProcessLock

if TYPE_CHECKING:
    from marlin.kernel.host.engine import Engine
    from marlin.kernel.host.judge import Judge
    from marlin.kernel.host.watch import Watch

    _Loaded = TypeVar("_Loaded", bound=Engine)

_TABLES_KEPT = 2


class Equipment:
    """What a solver searches with. Time spent on loading is taken off the `watch`, where one is given."""

    def __init__(self, table_mb: float | None, book: bool | str | os.PathLike[str] | None) -> None:
        self.table_mb = table_mb
        self.own_book = None if book is None or isinstance(book, bool) else Book(book)
        self._use_shipped_book = book is True
        self.engines: dict[Geometry, Engine] = {}
        self.judges: dict[Geometry, Judge] = {}
        self.lock = ProcessLock()

    def book(self, geometry: Geometry) -> Book | None:
        """The book for some rules. A book of the user's own is refused for any but its rules."""
        if self.own_book:
            self.own_book.require_size(geometry)
            return self.own_book
        return shipped_book() if self._use_shipped_book and geometry is geometry_of() else None

    def estimates(self, geometry: Geometry) -> bool:
        """Whether games by these rules get the judgement."""
        return has_judgement(geometry, self.book(geometry))

    def engine(self, geometry: Geometry, watch: Watch | None = None) -> Engine:
        """The exact search."""
        if engine := self.engines.get(geometry):
            return engine
        with _off_the_clock(watch):
            from marlin.kernel.host.engine import Engine

            return self._keep(
                self.engines, Engine(geometry, self.table_mb or default_table_mb(geometry.cells))
            )

    def judge(self, geometry: Geometry, watch: Watch | None = None) -> Judge:
        """The judgement."""
        if judge := self.judges.get(geometry):
            return judge
        with _off_the_clock(watch):
            from marlin.kernel.host.judge import Judge

            judge = Judge(geometry)
            judge.prepare()
            return self._keep(self.judges, judge)

    def is_compiled(self, geometry: Geometry) -> bool:
        """Whether loading all that some rules need would start no compiler."""
        from marlin.kernel.host.cache import is_compiled
        from marlin.kernel.host.engine import Engine
        from marlin.kernel.host.judge import Judge

        engines = (Engine, Judge) if self.estimates(geometry) else (Engine,)
        return all(is_compiled(engine.build_for(geometry)) for engine in engines)

    def clear(self) -> None:
        """Drop every table."""
        with self.lock():
            self.engines.clear()
            self.judges.clear()

    def _keep(self, kept: dict[Geometry, _Loaded], engine: _Loaded) -> _Loaded:
        """Make room for an engine. If another thread was quicker, that one's is returned."""
        with self.lock():
            engine = kept.setdefault(engine.geometry, engine)
            for oldest in list(kept)[:-_TABLES_KEPT]:
                del kept[oldest]
        return engine


def default_table_mb(cells: int) -> int:
    """The table size for a board of so many cells, where none is asked for."""
    return 64 if cells <= 42 else 256


@contextmanager
def _off_the_clock(watch: Watch | None) -> Iterator[None]:
    started = watch.seconds if watch else 0.0
    yield
    if watch:
        watch.excuse(watch.seconds - started)
