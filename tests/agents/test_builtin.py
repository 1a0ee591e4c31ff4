import random

import oracle
import pytest

from marlin import InputError, Position, Solver
from marlin.agents import open_agent
from marlin.agents.interface import KAGGLE_CLOCK
from marlin.game.rules import Rules

SOLVER = Solver(table_mb=8, threads=1)
SMALL = Rules(5, 4)


def choices(agent, moves, times):
    play = open_agent(agent, SOLVER, None, [SMALL]).new_game(seed=1)
    return [play(Position(moves, *SMALL), KAGGLE_CLOCK).column for _ in range(times)]


def textbook(position, plies):
    """Each move's value by plain minimax: above 0 for a win, and sooner higher."""

    def value(child):
        if child.winner:
            return plies
        return 0 if child.is_over or plies == 1 else -max(textbook(child, plies - 1).values())

    return {column: value(position.play(column)) for column in position.legal_moves}


def best(values):
    return {column for column, value in values.items() if value == max(values.values())}


@pytest.mark.parametrize("plies", range(1, 7))
def test_minimax_sees_just_so_far(plies):
    for seed in range(14):
        moves = oracle.random_game(random.Random(seed), 6 + seed, 5, 4)
        assert set(choices(f"minimax:{plies}", moves, 40)) == best(textbook(Position(moves, *SMALL), plies))


def test_monte_carlo_keeps_the_outcome_given_enough_rollouts():
    for seed in range(30):
        moves = oracle.random_game(random.Random(seed), 9 + seed % 8, 5, 4)
        scores = enumerate(oracle.scores(moves, 5, 4))
        outcomes = {column: (score > 0) - (score < 0) for column, score in scores if score is not None}
        assert choices("mcts:12000", moves, 1)[0] in best(outcomes)


def test_one_rollout_gives_any_legal_move_by_the_seed():
    assert set(found := choices("mcts:1", "1111", 40)) == {1, 2, 3, 4}
    assert found == choices("mcts:1", "1111", 40)


@pytest.mark.parametrize("agent", ["mcts:0", "mcts:1000001", "mcts:", "mcts", "minimax:-1", "minimax:2.5"])
def test_a_bad_number_is_refused(agent):
    with pytest.raises(InputError, match=r"there are m\w+:1 to"):
        choices(agent, "", 1)


def test_a_users_module_may_be_called_mcts(tmp_path, monkeypatch):
    (tmp_path / "mcts.py").write_text("def choose(position): return 2")
    monkeypatch.syspath_prepend(tmp_path)
    agent = open_agent("mcts:choose", SOLVER, None, [SMALL])
    assert agent.new_game(0)(Position(), KAGGLE_CLOCK).column == 2
    agent.close()
