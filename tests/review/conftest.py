import pytest

from marlin.review import searches
from marlin.solver import score_within


@pytest.fixture(autouse=True)
def stand_ins_answer_windows(monkeypatch):
    """`score_within` is no method of a solver, so a stand-in could not otherwise answer it."""

    def ask(solver, *arguments, **limits):
        return getattr(type(solver), "score_within", score_within)(solver, *arguments, **limits)

    monkeypatch.setattr(searches, "score_within", ask)
