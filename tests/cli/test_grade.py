import json

import pytest
from running import marlin

NOISY_AGENT = """
import os
print("loading")
def agent(observation, configuration):
    os.write(1, b"thinking\\n")
    return 0 if observation.step == 6 else 1 / 0
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY_AGENT)
    (tmp_path / "suite.txt").write_text("121212\n\n434343 18\n1212126\n")
    return tmp_path


@pytest.mark.parametrize("agent", ["noisy.py", "noisy.py:agent", "noisy:agent"])
def test_json_stays_clean_whatever_the_agent_prints(agent, folder):
    out, err, status = marlin("grade", agent, "--positions", "suite.txt", "--one-based", "--json", cwd=folder)
    report = json.loads(out)
    assert (status, err.split()) == (0, ["loading", *["thinking"] * 3])
    assert [report["overall"][key] for key in ("positions", "errors", "illegal")] == [3, 1, 0]
    assert report["overall"]["best_move"]["hits"] == 1
    assert [(m["moves"], m["column"], m["best_moves"]) for m in report["mistakes"]] == [("434343", 1, [4])]


def test_positions_may_come_from_a_table(folder):
    (folder / "suite.csv").write_text("id;Game\r\n1;121212\r\n2;434343.0\r\n", encoding="utf-8-sig")
    out = marlin("grade", "noisy.py", "--positions", "suite.csv", "--field", "game", "--json", cwd=folder).out
    assert json.loads(out)["overall"]["best_move"]["rate"] == 0.5


def test_the_report_in_words(folder):
    out = marlin("grade", "noisy.py", "--positions", "suite.txt", cwd=folder).out
    assert "33.3% (6-79)" in out
    assert "X played 1: O wins in 1 move. Best was 4: X wins in 1 move." in out
    assert "The agent raised ZeroDivisionError" in out


def test_the_generated_suite_follows_its_seed(folder):
    def graded(seed):
        return marlin(
            "grade", "noisy.py", "--size", "5x4", "-n", 30, "--seed", seed, "--json", cwd=folder
        ).out

    assert (first := graded(1)) == graded(1) != graded(2)
    assert [tally["positions"] for tally in json.loads(first)["phases"].values()] == [10, 10, 10]


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["absent.py"], "", "There is no agent file absent.py"),
        (["noisy.py", "--positions", "-"], "4437\n4433221\n", "line 2: The game is over"),
        (["noisy.py", "--positions", "-"], "", "no positions"),
        (["noisy.py", "--positions", "suite.txt", "--seed", "3"], "", "--positions replaces"),
        (["noisy.py", "--count", "0"], "", "1 to 1,000,000 positions"),
    ],
)
def test_bad_input(arguments, stdin, cause, folder):
    out, err, status = marlin("grade", *arguments, stdin=stdin, cwd=folder)
    assert (out, err.count("\n")) == ("", 1) and cause in err and status != 0


def test_json_lists_every_position(folder):
    report = json.loads(
        marlin("grade", "noisy.py", "--positions", "suite.txt", "--one-based", "--json", cwd=folder).out
    )
    assert [(answer["moves"], answer["column"]) for answer in report["answers"]] == [
        ("121212", 1),
        ("434343", 1),
        ("1212126", None),
    ]
    assert report["kaggle_warnings"] == ["It raised ZeroDivisionError: division by zero, after 1212126"]


def test_timeouts_and_unreadable_answers_get_columns_of_their_own(folder):
    (folder / "bot.py").write_text(
        "import time\ndef act(p): return 'pass' if p.ply == 6 else time.sleep(999)"
    )
    out, err, _ = marlin("grade", "bot.py:act", "--positions", "suite.txt", "--move-time", 2, cwd=folder)
    assert "Note: bot.py:act gave no answer in 2 s" in err
    header, *_, total = out.partition("\n\n")[0].splitlines()
    assert (header.split()[-2:], total.split()[-2:]) == (["Timeouts", "Unreadable"], ["1", "2"])


def test_a_variant_is_graded_by_its_rules():
    out, _, status = marlin("grade", "level:8", "--size", "5x4", "--cylinder", "--count", "6")
    assert status == 0 and out.startswith("Rules: 5x4 cylinder\n") and "Worst mistakes" not in out


NETWORKS = """
import numpy as np
from marlin.grading import Model
print("loading")
def leftmost(boards):
    return np.tile(0.5 ** np.arange(1, 8), (len(boards), 1)), np.ones(len(boards))
rightmost = Model(lambda boards: np.tile(np.arange(7), (len(boards), 1)), "kaggle", logits=True)
"""
FIRST_COLUMN_WINS = [f"1{a}1{b}1{c}" for a in "23" for b in "45" for c in "67"]


@pytest.fixture
def networks(tmp_path):
    (tmp_path / "nets.py").write_text(NETWORKS)
    rows = [f"{moves},test\n" for moves in FIRST_COLUMN_WINS] + ["434343,train\n"]
    (tmp_path / "set.csv").write_text("moves,split\n" + "".join(rows))
    return lambda *arguments: marlin("grade", *arguments, "--positions", "set.csv", cwd=tmp_path)


def test_a_model_in_words(networks):
    out, err, _ = networks("model:nets.py:leftmost", "--split", "train")
    assert out.startswith("Split: train\n") and err == "loading\n"
    assert "On best moves" in out and "Calibration error" in out and "Worst mistakes (1 of 1)" in out


def test_two_agents(networks):
    found = json.loads(networks("model:nets:rightmost", "model:nets.py:leftmost", "--json").out)
    assert (found["verdict"], found["p_value"], found["a"]["split"]) == ("b", 2 / 2**8, "test")
    assert found["b"]["overall"]["best_probability"]["mean"] == pytest.approx(64 / 127)
    out = networks("level:3", "model:nets.py:rightmost").out
    assert out.endswith("\nA (level:3) is better at finding a best move (p = 0.008).\n")


def test_a_model_that_is_not_there(networks):
    out, err, status = networks("random", "model:nets.py:absent")
    assert (out, status) == ("", 1) and "nets.py has no model named absent" in err


def test_the_wording_of_answers_reaches_the_agent(networks, tmp_path):
    (tmp_path / "bot.py").write_text("def act(position): return 'not 5 but <0>'")
    out = networks("bot.py:act", "--answer-pattern", "<(.)>", "--json")
    assert out.status != 0 and "--zero-based" in out.err
    out = marlin(
        *("grade", "bot.py:act", "--answer-pattern", "<(.)>", "--zero-based", "--positions", "-", "--json"),
        stdin="010101\n",
        cwd=tmp_path,
    ).out
    assert json.loads(out)["overall"]["best_move"]["hits"] == 1
