"""What grading finds. Every figure is derived from the answers, which the report keeps."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from marlin.agents.interface import Fault
from marlin.game.phases import PHASES, phase_at
from marlin.game.score import outcome, sign
from marlin.grading.marks import Marks, Rate, count_games
from marlin.solver.analysis import Analysis

REPORT_VERSION = 1


class Answer(NamedTuple):
    """What the agent did in one position."""

    analysis: Analysis
    column: int | None
    """The 0-based column played. None after a fault."""
    fault: Fault | None = None
    detail: str | None = None
    """The fault in words, or the text that the column was read from."""

    @property
    def score(self) -> int | None:
        """The score of the move played. None after a fault."""
        return None if self.column is None else self.analysis.scores[self.column]

    @property
    def phase(self) -> str:
        """The phase of the game."""
        return phase_at(self.analysis.position.rules, self.analysis.position.ply)

    @property
    def is_best(self) -> bool:
        """Whether no move scores higher."""
        return self.score == self.analysis.score

    @property
    def keeps_outcome(self) -> bool:
        """Whether the move keeps a win a win, or a draw a draw."""
        return self.score is not None and sign(self.score) == sign(self.analysis.score)

    @property
    def choice_matters(self) -> bool:
        """Whether the legal moves differ in outcome."""
        return len({sign(score) for score in self.analysis.scores if score is not None}) > 1

    def to_dict(self) -> dict[str, Any]:
        """The answer as JSON values, with 1-based columns."""
        return {
            "moves": self.analysis.position.moves,
            **self.analysis.position.rules.as_dict(),
            "phase": self.phase,
            "column": None if self.column is None else self.column + 1,
            "score": self.score,
            "outcome": None if self.score is None else outcome(self.score),
            "best_score": self.analysis.score,
            "best_outcome": outcome(self.analysis.score),
            "scores": list(self.analysis.scores),
            "best_moves": [column + 1 for column in self.analysis.best_moves],
            "fault": self.fault,
            "detail": self.detail,
        }


class _TallyFields(NamedTuple):
    positions: int
    best_move: Rate
    """How often the move was a best one, over all positions."""
    outcome_kept: Rate
    """How often the move kept the outcome, over the positions where some move does not."""
    illegal: int
    errors: int


class Tally(_TallyFields):
    """The grades over a group of positions. A fault counts as a miss in both rates."""

    timeouts = 0
    unreadable = 0
    _games: int | None = None

    @property
    def games(self) -> int:
        """How many games the positions came from."""
        return self.positions if self._games is None else self._games

    def to_dict(self) -> dict[str, Any]:
        """The tally as JSON values."""
        rates = {"best_move": self.best_move.to_dict(), "outcome_kept": self.outcome_kept.to_dict()}
        faults = {"timeouts": self.timeouts, "unreadable": self.unreadable}
        return self._asdict() | rates | faults | {"games": self.games}


class _ReportFields(NamedTuple):
    answers: tuple[Answer, ...]
    unproven: int = 0
    """The positions left out because their analysis ran out of time."""


class Report(_ReportFields):
    """The grades of one agent."""

    kaggle_warnings: tuple[str, ...] | None = None
    """Each reason why Kaggle would disqualify the agent. None if it does not take Kaggle's arguments."""
    split: str | None = None
    """The split of a file that was graded."""
    games: tuple[int, ...] | None = None
    """A number for the game of each answer. None if each has its own."""

    @cached_property
    def marks(self) -> Marks:
        """What each answer earned."""
        kept = [answer.keeps_outcome if answer.choice_matters else np.nan for answer in self.answers]
        return Marks(
            np.array([PHASES.index(answer.phase) for answer in self.answers], np.intp),
            np.array(self.games or range(len(self.answers)), np.intp),
            {
                "best_move": np.array([a.is_best for a in self.answers], float),
                "outcome_kept": np.array(kept, float),
            },
        )

    @property
    def overall(self) -> Tally:
        """The grades over every position."""
        return _tally(self.answers, self.marks)

    @property
    def phases(self) -> dict[str, Tally]:
        """The grades for ``opening``, ``middle`` and ``end``, the thirds of the game."""
        return {
            phase: _tally([a for a in self.answers if a.phase == phase], marks)
            for phase, marks in self.marks.by_phase().items()
        }

    @property
    def mistakes(self) -> tuple[Answer, ...]:
        """The legal moves that were not best, worst first: by outcome lost, then by score lost."""

        def cost(answer: Answer) -> tuple[int, int]:
            best, played = answer.analysis.score, answer.score or 0
            return sign(best) - sign(played), best - played

        return tuple(sorted((a for a in self.answers if not (a.fault or a.is_best)), key=cost, reverse=True))

    def worst(self, count: int = 10) -> tuple[Answer, ...]:
        """The first so many `mistakes`."""
        return self.mistakes[:count]

    @property
    def faults(self) -> tuple[Answer, ...]:
        """The positions in which the agent played no legal move."""
        return tuple(answer for answer in self.answers if answer.fault)

    def to_dict(self, worst: int = 10) -> dict[str, Any]:
        """The report as JSON values, with every answer, at most `worst` mistakes and as many faults."""
        rules = {answer.analysis.position.rules for answer in self.answers}
        return {
            "version": REPORT_VERSION,
            **(rules.pop().as_dict() if len(rules) == 1 else {}),
            "split": self.split,
            "overall": self.overall.to_dict(),
            "phases": {phase: tally.to_dict() for phase, tally in self.phases.items()},
            "unproven": self.unproven,
            "mistakes": [answer.to_dict() for answer in self.worst(worst)],
            "faults": [answer.to_dict() for answer in self.faults[:worst]],
            "answers": [
                answer.to_dict() | {"game": 1 + game}
                for answer, game in zip(self.answers, self.marks.games.tolist(), strict=True)
            ],
            "kaggle_warnings": None if self.kaggle_warnings is None else list(self.kaggle_warnings),
        }


def _tally(answers: Sequence[Answer], marks: Marks) -> Tally:
    faults = Counter(answer.fault for answer in answers)
    tally = Tally(
        len(answers), marks.rate("best_move"), marks.rate("outcome_kept"), faults["illegal"], faults["error"]
    )
    tally.timeouts, tally.unreadable = faults["timeout"], faults["unreadable"]
    tally._games = count_games(marks.games)
    return tally
