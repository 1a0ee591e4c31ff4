"""Every kind of agent is told the rules, or is refused."""

import sys

import pytest

from marlin import InputError, Position, Solver
from marlin.agents.words import Wording
from marlin.grading import grade
from marlin.matches import play_match

THREE, CYLINDER = Position("12", 5, 4, 3), Position("12", 5, 4, cylinder=True)
AGENTS = """
def of_position(position):
    raise ValueError(position.rules)

def agent(observation, configuration):
    return configuration.inarow
"""


@pytest.fixture(scope="module")
def solver():
    return Solver(threads=1, table_mb=8)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "main.py").write_text(AGENTS, encoding="utf-8")
    return str(tmp_path / "main.py")


def test_a_function_of_a_position_gets_the_rules(file, solver):
    seen = []
    grade(seen.append, [THREE, CYLINDER], solver=solver)
    assert seen == [THREE, CYLINDER]
    answers = grade(f"{file}:of_position", [THREE, CYLINDER], solver=solver).answers
    assert [answer.detail for answer in answers] == [
        "raised ValueError: 5x4 connect-3",
        "raised ValueError: 5x4 cylinder",
    ]


def test_a_kaggle_agent_gets_inarow(file, solver):
    for agent in (file, lambda observation, configuration: configuration["inarow"]):
        answers = grade(agent, [THREE, Position("12", 5, 4)], solver=solver).answers
        assert [answer.column for answer in answers] == [3, 4]


def test_a_kaggle_agent_is_refused_a_cylinder_before_any_move(file, solver):
    with pytest.raises(InputError, match="cannot describe a cylinder"):
        grade(file, [THREE, CYLINDER], solver=solver, on_answer=pytest.fail)
    with pytest.raises(InputError, match="cannot describe a cylinder"):
        play_match("random", lambda observation, configuration: 0, cylinder=True, progress=pytest.fail)


def test_a_program_finds_the_rules_in_its_environment(solver):
    code = "import os, sys\nfor _ in sys.stdin: print(os.environ['MARLIN_RULES'] + ': I play 2', flush=True)"
    program = f'exec:"{sys.executable}" -c "{code}"'
    answers = grade(program, [THREE, CYLINDER, Position("12", 5, 4)], solver=solver).answers
    assert [answer.detail for answer in answers] == [
        f"said '{rules}: I play 2'" for rules in ("5x4 connect-3", "5x4 cylinder", "5x4")
    ]


def test_the_games_name_is_no_column():
    assert Wording().column("In connect 5, 3 is best", 7) == 2


def test_a_report_names_a_variant(solver):
    fields = {"size": "5x4", "connect": 3, "cylinder": False}.items()
    assert fields <= grade("random", [THREE], solver=solver).to_dict().items()
    mixed = grade("random", [THREE, Position("12", 5, 4)], solver=solver).to_dict()
    assert fields <= mixed["answers"][0].items() and "connect" not in mixed | mixed["answers"][1]
