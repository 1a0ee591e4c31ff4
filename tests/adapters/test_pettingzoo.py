import random

import numpy as np
import oracle
import pytest

from marlin import InputError, Position
from marlin.adapters.pettingzoo import PettingZooAgent

connect_four = pytest.importorskip("pettingzoo.classic.connect_four.connect_four")


def started(columns):
    env = connect_four.env()
    env.reset()
    for column in columns:
        env.step(column)
    return env


def play_out(env, agents):
    """The reward of player 1, and the moves made."""
    rewards, moves = {}, 0
    for name in env.agent_iter():
        observation, rewards[name], over, _, _ = env.last()
        env.step(None if over else agents[name == "player_1"](observation))
        moves += not over
    return rewards["player_0"], moves


def test_the_layout_is_the_packages():
    env, moves = started([]), oracle.random_game(random.Random(1), 35)
    for ply, name in enumerate(moves, 1):
        env.step(int(name) - 1)
        planes, position = env.last()[0]["observation"], Position(moves[:ply])
        assert Position.from_array(planes, "pettingzoo") == position
        assert np.array_equal(position.to_array("pettingzoo"), planes)


def test_perfect_games_end_as_the_oracle_says(openings, solver):
    agents = [PettingZooAgent(solver), PettingZooAgent(solver, seed=1)]
    for columns, result in openings:
        assert play_out(started(columns), agents)[0] == result


@pytest.mark.parametrize("columns", [[3, 2], [3, 2, 2]])
def test_the_waiting_players_observation_is_refused(columns, solver):
    waiting = started(columns).observe(f"player_{1 - len(columns) % 2}")
    with pytest.raises(InputError, match="agent to move"):
        PettingZooAgent(solver)(waiting)


@pytest.mark.usefixtures("full_book")
def test_the_first_player_wins_from_the_empty_board(solver):
    agent, rng = PettingZooAgent(solver), np.random.default_rng(1)
    assert play_out(started([]), [agent, agent]) == (1, 41)
    for _ in range(5):
        agents = [agent, lambda observation: rng.choice(np.flatnonzero(observation["action_mask"]))]
        assert play_out(started([]), agents)[0] == 1
