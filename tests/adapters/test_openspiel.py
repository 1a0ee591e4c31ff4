import json
import random

import numpy as np
import oracle
import pytest

from marlin import InputError, Position

pyspiel = pytest.importorskip("pyspiel")
OpenSpielBot = pytest.importorskip("marlin.adapters.openspiel").OpenSpielBot


def started(columns, game="connect_four"):
    state = pyspiel.load_game(game).new_initial_state()
    for column in columns:
        state.apply_action(column)
    return state


def test_the_layout_and_the_string_are_the_packages():
    state, moves = started([]), oracle.random_game(random.Random(1), 35)
    for ply, name in enumerate(moves, 1):
        state.apply_action(int(name) - 1)
        position = Position(moves[:ply])
        for player in (0, 1):
            tensor = state.observation_tensor(player)
            assert Position.from_array(tensor, "openspiel") == position
            assert np.array_equal(position.to_array("openspiel"), np.reshape(tensor, (3, 6, 7)))
        assert Position.parse(str(state)) == position
        assert Position.parse(state.history_str(), zero_based=True) == position


def test_perfect_games_end_as_the_oracle_says(openings, solver):
    bots = [OpenSpielBot(solver), OpenSpielBot(solver, seed=1)]
    for columns, result in openings:
        assert pyspiel.evaluate_bots(started(columns), bots, 0) == [result, -result]


def test_the_small_board_is_drawn_and_never_lost(solver):
    bot, game = OpenSpielBot(solver, seed=2), "connect_four(columns=5,rows=4)"
    assert pyspiel.evaluate_bots(started([], game), [bot, bot], 0) == [0, 0]  # after Tromp
    for seed in range(10):
        seat = seed % 2
        rival = pyspiel.make_uniform_random_bot(1 - seat, seed)
        assert pyspiel.evaluate_bots(started([], game), [rival, bot] if seat else [bot, rival], 0)[seat] >= 0


@pytest.mark.parametrize("connect", [3, 5, 6])
def test_the_package_ends_games_where_marlin_does(connect):
    rng = random.Random(connect)
    for _ in range(100):
        state, position = started([], f"connect_four(x_in_row={connect})"), Position(connect=connect)
        while not position.is_over:
            assert not state.is_terminal()
            state.apply_action(column := rng.choice(position.legal_moves))
            position = position.play(column)
        assert state.is_terminal() and state.returns()[0] == (0, 1, -1)[position.winner or 0]


def test_three_in_a_row_is_won_on_move_9(solver):
    bot, state = OpenSpielBot(solver), started([], "connect_four(columns=5,rows=4,x_in_row=3)")
    assert pyspiel.evaluate_bots(state, [bot, bot], 0) == [1, -1] and len(state.history()) == 9


def test_games_of_five_in_a_row_end_as_the_oracle_says(solver):
    bot = OpenSpielBot(solver)
    for seed in range(8):
        moves = oracle.random_game(random.Random(seed), 32, connect=5)
        state = started([int(name) - 1 for name in moves], "connect_four(x_in_row=5)")
        assert pyspiel.evaluate_bots(state, [bot, bot], 0)[0] == np.sign(oracle.score(moves, connect=5))


def test_a_state_without_a_history_keeps_its_line_length(solver):
    played = started([0, 1, 0, 1], "connect_four(columns=5,rows=4,x_in_row=3)")
    assert OpenSpielBot(solver).step(played.get_game().new_initial_state(json.loads(played.to_json()))) == 0


def test_a_state_set_up_without_a_history(solver):
    played = started([0, 1, 0, 1, 0, 1])
    state = played.get_game().new_initial_state(json.loads(played.to_json()))
    assert state.history() == []
    assert OpenSpielBot(solver).step(state) == 0


@pytest.mark.parametrize(
    ("game", "cause"), [("tic_tac_toe", "not tic_tac_toe"), ("connect_four(x_in_row=7)", "3 to 6, not 7")]
)
def test_other_games_are_refused(game, cause, solver):
    with pytest.raises(InputError, match=cause):
        OpenSpielBot(solver).step(started([], game))


@pytest.mark.usefixtures("full_book")
def test_the_first_player_wins_from_the_empty_board(solver):
    bot, state = OpenSpielBot(solver), started([])
    assert pyspiel.evaluate_bots(state, [bot, bot], 0) == [1, -1]
    assert len(state.history()) == 41
    for seed in range(5):
        assert pyspiel.evaluate_bots(started([]), [bot, pyspiel.make_uniform_random_bot(1, seed)], 0) == [
            1,
            -1,
        ]


def test_the_policy_is_what_the_bot_plays(solver):
    state = started([3, 3, 2, 2])
    varied, fixed = OpenSpielBot(solver, seed=1), OpenSpielBot(solver)
    assert varied.provides_policy()
    assert varied.get_policy(state) == [(column, 0.5 * (column in (1, 4))) for column in range(7)]
    assert dict(fixed.get_policy(state))[fixed.step(state)] == 1
    for bot in (varied, fixed, OpenSpielBot(solver, level=1)):
        policy, action = bot.step_with_policy(state)
        assert dict(policy)[action] > 0 and sum(dict(policy).values()) == 1


def test_a_clone_plays_as_well_but_throws_its_own_dice(solver):
    bot, state = OpenSpielBot(solver, seed=1), started([3, 3, 2, 2])
    moves = [[each.step(state) for _ in range(20)] for each in (bot.clone(), bot.clone(), bot)]
    assert bot.is_clonable() and all(set(columns) == {1, 4} for columns in moves)
    assert moves[0] != moves[1] != moves[2]
    assert pyspiel.evaluate_bots(state, [bot.clone(), bot], 0) == [1, -1]
