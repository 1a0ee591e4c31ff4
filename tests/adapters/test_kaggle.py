import random
from types import SimpleNamespace

import oracle
import pytest

from marlin import GameOverError, InputError, Position, Solver
from marlin.adapters.kaggle import KaggleAgent
from marlin.grading import grade

CONFIGURATION = {"rows": 6, "columns": 7, "inarow": 4}


def observe(moves, width=7, height=6):
    columns = oracle.columns_of(moves, width)
    board = [discs[row] if row < len(discs) else 0 for row in reversed(range(height)) for discs in columns]
    return {"board": board, "mark": 1 + len(moves) % 2}


@pytest.mark.parametrize("seed", [None, 1])
@pytest.mark.parametrize(
    ("width", "height", "connect", "plies"), [(7, 6, 4, 31), (5, 4, 4, 10), (5, 4, 3, 9), (7, 6, 5, 33)]
)
def test_every_move_is_best_for_either_player(width, height, connect, plies, seed, solver):
    agent, rng = KaggleAgent(solver, seed=seed), random.Random(5)
    configuration = SimpleNamespace(rows=height, columns=width, inarow=connect, actTimeout=60)
    for number in range(20):
        moves = oracle.random_game(rng, plies + number % 2, width, height, connect)
        column = agent(SimpleNamespace(**observe(moves, width, height)), configuration)
        assert type(column) is int
        assert oracle.scores(moves, width, height, connect)[column] == oracle.score(
            moves, width, height, connect
        )


def test_a_seed_varies_the_play_among_the_best_moves(solver):
    agent = KaggleAgent(solver, seed=1, time_limit=60)
    assert {agent(observe("4433"), CONFIGURATION) for _ in range(12)} == {1, 4}


def test_a_move_that_is_not_proven_comes_with_a_warning():
    agent = KaggleAgent(Solver(book=False, table_mb=8))
    with pytest.warns(RuntimeWarning, match="not proven"):
        assert agent(observe(""), CONFIGURATION | {"actTimeout": 0.02}) in range(7)


@pytest.mark.parametrize(
    ("observation", "configuration", "error", "cause"),
    [
        (observe("44"), {"inarow": 7}, InputError, "3 to 6, not 7"),
        (observe("44") | {"mark": 2}, {}, InputError, "player 1 is to move"),
        ({"mark": 2}, {}, InputError, "no 'board'"),
        (observe("44"), {"rows": 5}, InputError, "35"),
        (observe("4433221"), {}, GameOverError, "X won"),
    ],
)
def test_what_cannot_be_played_is_refused(observation, configuration, error, cause, solver):
    with pytest.raises(error, match=cause):
        KaggleAgent(solver)(observation, CONFIGURATION | configuration)


@pytest.fixture
def make():
    return pytest.importorskip("kaggle_environments", reason="kaggle-environments is not installed").make


@pytest.fixture
def agent_file(tmp_path):
    (tmp_path / "main.py").write_text(
        "from marlin.adapters.kaggle import KaggleAgent\nagent = KaggleAgent()\n"
    )
    return str(tmp_path / "main.py")


@pytest.mark.kaggle
def test_the_layout_and_the_graders_arguments_are_the_packages(make):
    env, moves, given = make("connectx"), oracle.random_game(random.Random(1), 35), []
    env.reset()
    for ply, name in enumerate(moves, 1):
        env.step([int(name) - 1] * 2)
        board, position = env.state[0].observation.board, Position(moves[:ply])
        assert Position.from_array(board, "kaggle") == position
        assert position.to_array("kaggle").tolist() == board
    grade(lambda *arguments: given.extend(arguments), [moves])
    assert given == [env.state[0].observation | env.state[1].observation, env.configuration]


@pytest.mark.kaggle
def test_perfect_games_end_as_the_oracle_says(make, openings, solver):
    for columns, result in openings:
        env = make("connectx", debug=True)
        env.reset()

        def player(observation, configuration, columns=columns):
            if observation.step < len(columns):
                return columns[observation.step]
            return KaggleAgent(solver)(observation, configuration)

        env.run([player, player])
        assert [(state.status, state.reward) for state in env.state] == [("DONE", result), ("DONE", -result)]


@pytest.mark.kaggle
def test_an_agent_file_draws_the_small_board_and_never_loses_it(make, agent_file):
    for rival, rewards in ((agent_file, {0}), ("negamax", {0, 1}), ("random", {0, 1})):
        for seat in (0, 1):
            env = make("connectx", {"columns": 5, "rows": 4}, debug=True)
            env.run([rival, agent_file] if seat else [agent_file, rival])
            assert env.state[seat].status == "DONE" and env.state[seat].reward in rewards


@pytest.mark.kaggle
@pytest.mark.usefixtures("full_book")
def test_an_agent_file_wins_from_the_empty_board(make, agent_file):
    for rival in ("random", "negamax", agent_file):
        steps = make("connectx", debug=True).run([agent_file, rival])
        assert [(state.status, state.reward) for state in steps[-1]] == [("DONE", 1), ("DONE", -1)]
    assert len(steps) - 1 == 41


@pytest.mark.kaggle
@pytest.mark.parametrize("connect", [3, 5, 6])
def test_the_package_ends_games_where_marlin_does(connect, make):
    rng = random.Random(connect)
    for _ in range(10):
        env, position = make("connectx", {"inarow": connect}), Position(connect=connect)
        env.reset()
        while not position.is_over:
            assert not env.done
            env.step([column := rng.choice(position.legal_moves)] * 2)
            position = position.play(column)
        assert env.done and env.state[0].reward == (0, 1, -1)[position.winner or 0]


@pytest.mark.kaggle
@pytest.mark.filterwarnings("ignore:Marlin ran out of time")
def test_whole_games_of_five_in_a_row(make, solver):
    solver.load(7, 6, 5)
    agent = KaggleAgent(solver, time_limit=0.1)
    for rival in ("random", "negamax"):
        for seat in (0, 1):
            env = make("connectx", {"inarow": 5}, debug=True)
            env.run([rival, agent] if seat else [agent, rival])
            assert env.state[seat].status == "DONE" and env.state[seat].reward >= 0
