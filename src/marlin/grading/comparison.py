"""Which of two agents or models is better, by a paired test on the same positions."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

import numpy as np

from marlin.errors import InputError
from marlin.grading.model_report import ModelReport
from marlin.grading.report import REPORT_VERSION, Report
from marlin.stats.intervals import Interval, difference_interval, p_value

_LEVEL = 0.05
_WIDEST = {"best_move": 1, "outcome_kept": 1, "best_probability": 1, "value_accuracy": 1, "value_error": 4}
"""The measures, each with the most that two can differ by. The first that both sides have decides."""


class Difference(NamedTuple):
    """A's figure less B's, with its 95% interval."""

    value: float
    interval: Interval
    p_value: float
    """The chance of so large a difference, either way, between equals."""


class Comparison(NamedTuple):
    """Two reports on the same positions."""

    a: Report | ModelReport
    b: Report | ModelReport
    differences: dict[str, Difference]
    """For each measure that both have."""

    @staticmethod
    def of(a: Report | ModelReport, b: Report | ModelReport) -> Comparison:
        """The comparison of these."""
        ours, theirs, differences = a.marks, b.marks, {}
        for name in (name for name in _WIDEST if name in ours.measures and name in theirs.measures):
            gaps = ours.measures[name] - theirs.measures[name]
            if (applies := ~np.isnan(gaps)).any():
                gaps, games = gaps[applies], ours.games[applies]
                low, high = np.clip(difference_interval(gaps, games), -_WIDEST[name], _WIDEST[name]).tolist()
                differences[name] = Difference(float(gaps.mean()), (low, high), p_value(gaps, games))
        if not len(ours.games):
            raise InputError("No position was proven in time, so there is nothing to compare")
        if not differences:
            raise InputError("One gives only moves and the other only values, so there is nothing to compare")
        return Comparison(a, b, differences)

    @property
    def measure(self) -> str:
        """What the verdict goes by: ``best_move``, or ``value_accuracy`` if either gives no moves."""
        return next(iter(self.differences))

    @property
    def p_value(self) -> float:
        """That of the `measure`."""
        return self.differences[self.measure].p_value

    @property
    def verdict(self) -> Literal["a", "b", "undecided"]:
        """The better one, if `p_value` is under 0.05."""
        if self.p_value >= _LEVEL:
            return "undecided"
        return "a" if self.differences[self.measure].value > 0 else "b"

    def to_dict(self, worst: int = 10) -> dict[str, Any]:
        """The comparison as JSON values, with both reports."""
        differences = {
            name: {"difference": value, "interval": list(interval), "p_value": chance}
            for name, (value, interval, chance) in self.differences.items()
        }
        return {
            "version": REPORT_VERSION,
            "verdict": self.verdict,
            "p_value": self.p_value,
            "measure": self.measure,
            "differences": differences,
            "a": self.a.to_dict(worst),
            "b": self.b.to_dict(worst),
        }
