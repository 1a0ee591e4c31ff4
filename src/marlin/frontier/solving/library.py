"""The findings of all workers: those worth keeping, and those that each table has yet to hear of."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from marlin.solver.tasks import FINDING, Findings

_LEAST_KEPT = 1 << 11
_LEAST_SHARED = 1 << 8


def least_work(tables: int, budget: int) -> int:
    """The nodes that make a finding worth passing on, where tasks have this budget.

    Every table hears of every other's findings, so the bar rises with the square of their number.
    """
    return max(_LEAST_SHARED, min(16 * tables**2, budget // 8)) if tables > 1 else _LEAST_KEPT


class Library:
    """Findings, oldest first."""

    def __init__(self) -> None:
        self._shelves: list[Findings] = []
        self._unheard: dict[str, list[Findings]] = {}

    def add(self, findings: Findings, source: str | None = None) -> None:
        """Keep some findings, for every table but their source."""
        if len(findings):
            self._shelves.append(self.worth_keeping(findings))
            for table, unheard in self._unheard.items():
                if table != source:
                    unheard.append(findings)

    def news(self, table: str, least: int) -> Findings:
        """What a table has not been given yet, of that which took at least so many nodes."""
        findings = _joined(self._unheard.get(table, self._shelves))
        self._unheard[table] = []
        return _costing(findings, least)

    @staticmethod
    def worth_keeping(findings: Findings) -> Findings:
        """Those that a table which starts empty should be given."""
        return _costing(findings, _LEAST_KEPT)

    def forget(self, table: str) -> None:
        """Note that a table has been emptied."""
        self._unheard.pop(table, None)

    def forget_all_but(self, tables: Collection[str]) -> None:
        """Note that the other tables are gone. One that comes back hears everything again."""
        self._unheard = {table: unheard for table, unheard in self._unheard.items() if table in tables}

    def thin(self, count: int) -> Findings:
        """Keep only the latest findings, so many for each doubling of work, and return them.

        Cheap findings are many and serve only the search nearby, and costly ones are few.
        """
        findings = _joined(self._shelves)
        work, kept = findings["work"].copy(), np.zeros(len(findings), bool)
        for level in np.flatnonzero(np.bincount(work)):
            kept[np.flatnonzero(work == level)[-count:]] = True
        self._shelves = [findings[kept]]
        return self._shelves[0]


def _costing(findings: Findings, nodes: int) -> Findings:
    costly: Findings = findings[findings["work"] >= nodes.bit_length() - 1]
    return costly


def _joined(parts: list[Findings]) -> Findings:
    return np.frombuffer(b"".join(part.data for part in parts), FINDING)
