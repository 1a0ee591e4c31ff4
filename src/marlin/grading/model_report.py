"""The grades of a model. They are worked out on whole arrays."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from marlin.datafiles.labels import FULL
from marlin.errors import InputError
from marlin.grading.marks import Marks, Mean, Rate, count_games
from marlin.grading.models import Floats, Model, Prediction
from marlin.grading.positions import Positions
from marlin.grading.report import REPORT_VERSION, Answer

_BINS = 10
_MOST_SQUARED_ERROR = 4


class Bin(NamedTuple):
    """The positions whose value is in one tenth of its range."""

    positions: int
    value: float
    """The mean of the model's values."""
    outcome: float
    """The mean of the true outcomes, each -1, 0 or 1."""


class Calibration(NamedTuple):
    """How well the values agree with the outcomes on average."""

    error: float | None
    """The gap between the two in a position's bin, averaged over the positions."""
    bins: tuple[Bin, ...]
    """Those that have positions."""

    @staticmethod
    def of(values: Floats, outcomes: Floats) -> Calibration:
        """That of these values."""
        places = np.minimum(((values + 1) * _BINS / 2).astype(int), _BINS - 1)
        sums = (np.bincount(places, weights).tolist() for weights in (None, values, outcomes))
        bins = tuple(Bin(n, value / n, outcome / n) for n, value, outcome in zip(*sums, strict=True) if n)
        gaps = sum(bin.positions * abs(bin.value - bin.outcome) for bin in bins)
        return Calibration(gaps / len(values) if bins else None, bins)

    def to_dict(self) -> dict[str, Any]:
        """The calibration as JSON values."""
        return {"error": self.error, "bins": [bin._asdict() for bin in self.bins]}


class ModelTally(NamedTuple):
    """The grades over a group of positions. Those of a policy or a value that the model lacks are None."""

    positions: int
    games: int
    best_move: Rate | None = None
    """How often the likeliest legal move was a best one."""
    outcome_kept: Rate | None = None
    """How often it kept the outcome, over the positions where some move does not."""
    best_probability: Mean | None = None
    """The probability that was put on the best moves."""
    value_accuracy: Rate | None = None
    """How often the outcome nearest to the value was the true one."""
    value_error: Mean | None = None
    """The square of the value's distance from the outcome."""
    calibration: Calibration | None = None

    def to_dict(self) -> dict[str, Any]:
        """The tally as JSON values."""
        parts = self._asdict().items()
        return {name: part.to_dict() if hasattr(part, "to_dict") else part for name, part in parts}


class ModelReport:
    """The grades of one model, with its `policy` and `value` for each position that was graded."""

    kaggle_warnings = None

    def __init__(self, positions: Positions, prediction: Prediction) -> None:
        self._positions, self._rows = positions, positions.proven
        self.policy, self.value = prediction
        self.split = positions.split
        self.unproven = len(positions) - len(self._rows)
        """The positions left out because their analysis ran out of time."""
        geometry = positions.by_rules[0][0]
        self.rules = geometry.rules
        scores = np.ascontiguousarray(positions.scores[self._rows, : geometry.width].T)
        best, measures = scores.max(axis=0), {}
        if self.policy is not None:
            self._columns = self.policy.argmax(axis=1)
            played = scores[self._columns, np.arange(len(best))]
            worst = np.where(scores == FULL, best, scores).min(axis=0)
            self._outcome_lost, self._score_lost = np.sign(best) - np.sign(played), best.astype(int) - played
            measures["best_move"] = 1.0 * (played == best)
            measures["outcome_kept"] = np.where(
                np.sign(worst) < np.sign(best), self._outcome_lost == 0, np.nan
            )
            measures["best_probability"] = np.einsum("ij,ji->i", self.policy, scores == best).clip(max=1)
        if self.value is not None:
            outcomes = np.sign(best).astype(float)
            measures["value_accuracy"] = 1.0 * (self.value.round() == outcomes)
            measures["value_error"] = (self.value - outcomes) ** 2
            measures |= {"value": self.value, "outcome": outcomes}
        self.marks = Marks(positions.phases[self._rows], positions.games[self._rows], measures)

    @cached_property
    def overall(self) -> ModelTally:
        """The grades over every position."""
        return self._tally(self.marks)

    @cached_property
    def phases(self) -> dict[str, ModelTally]:
        """The grades for ``opening``, ``middle`` and ``end``, the thirds of the game."""
        return {phase: self._tally(marks) for phase, marks in self.marks.by_phase().items()}

    def worst(self, count: int = 10) -> tuple[Answer, ...]:
        """So many of the policy's mistakes, worst first: by outcome lost, then by score lost."""
        if self.policy is None:
            return ()
        wrong = np.flatnonzero(self._score_lost)
        wrong = wrong[np.lexsort((-self._score_lost[wrong], -self._outcome_lost[wrong]))[:count]]
        return tuple(
            Answer(self._positions.known(int(self._rows[at])), int(self._columns[at])) for at in wrong
        )

    def to_dict(self, worst: int = 10) -> dict[str, Any]:
        """The report as JSON values, with at most `worst` mistakes."""
        return {
            "version": REPORT_VERSION,
            **self.rules.as_dict(),
            "split": self.split,
            "overall": self.overall.to_dict(),
            "phases": {phase: tally.to_dict() for phase, tally in self.phases.items()},
            "unproven": self.unproven,
            "mistakes": [answer.to_dict() for answer in self.worst(worst)],
        }

    def _tally(self, marks: Marks) -> ModelTally:
        tally = ModelTally(len(marks.games), count_games(marks.games))
        if self.policy is not None:
            tally = tally._replace(
                best_move=marks.rate("best_move"),
                outcome_kept=marks.rate("outcome_kept"),
                best_probability=marks.mean("best_probability"),
            )
        if self.value is not None:
            tally = tally._replace(
                value_accuracy=marks.rate("value_accuracy"),
                value_error=marks.mean("value_error", _MOST_SQUARED_ERROR),
                calibration=Calibration.of(marks.measures["value"], marks.measures["outcome"]),
            )
        return tally


def grade_model(model: Model, positions: Positions, progress: Callable[[int, int], None]) -> ModelReport:
    """The grades on the positions that have scores, which must share their rules."""
    geometry, rows, answers = positions.by_rules[0][0], positions.proven, []
    if not len(rows):
        raise InputError("No position was proven in time, so there is none to give the model")
    for done in range(0, len(rows), model.batch_size):
        progress(done, len(rows))
        answers.append(model.ask(positions.grids(rows[done : done + model.batch_size], geometry), geometry))
    progress(len(rows), len(rows))
    if len({(policy is None, value is None) for policy, value in answers}) > 1:
        raise InputError("The model gave a policy or a value for only some of the batches")
    heads = (None if parts[0] is None else np.concatenate(parts) for parts in zip(*answers, strict=True))
    return ModelReport(positions, Prediction(*heads))
