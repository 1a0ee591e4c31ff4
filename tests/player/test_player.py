import pickle
import threading
from itertools import pairwise
from random import Random

import oracle
import pytest

from marlin import Bounds, Choice, GameOverError, InputError, Position, Solver
from marlin.player import _HABITS, LEVELS, Player


@pytest.fixture(scope="module")
def solver():
    return Solver(threads=1, table_mb=4, book=False)


@pytest.fixture(scope="module")
def cases():
    """Late positions, with the oracle's score for each legal column."""
    rng = Random(3)
    plans = [(5, 4, rng.randint(8, 14)) for _ in range(150)] + [(7, 6, 32)] * 20 + [(10, 4, 32)] * 5
    found = []
    for width, height, plies in plans:
        moves = oracle.random_game(rng, plies, width, height)
        scores = {
            c: score for c, score in enumerate(oracle.scores(moves, width, height)) if score is not None
        }
        found.append((Position(moves, width, height), scores))
    return found


def test_each_level_has_more_of_a_habit_and_less_of_none():
    for lower, higher in pairwise(_HABITS):
        assert lower[1:] != higher[1:] and all(a <= b for a, b in zip(lower[1:], higher[1:], strict=True))


def test_higher_levels_choose_better(solver, cases):
    def points_lost(level):
        player = Player(level, seed=1, solver=solver)
        return sum(
            max(scores.values()) - scores[player.choose(position).column] for position, scores in cases * 4
        )

    losses = [points_lost(level) for level in range(1, len(LEVELS) + 1)]
    assert all(worse > better for worse, better in pairwise(losses)) and losses[-1] == 0


@pytest.mark.parametrize("level", range(1, len(LEVELS) + 1))
def test_a_choice_claims_only_what_is_true(solver, cases, level):
    player = Player(level, seed=level, solver=solver)
    for position, scores in cases:
        choice = player.choose(position)
        assert choice.lower <= scores[choice.column] <= max(scores.values()) <= choice.upper
        assert scores[choice.column] == max(scores.values()) or not choice.proven
        assert choice.proven or level < len(LEVELS)


@pytest.mark.parametrize(("level", "moves_ahead"), [(3, 1), (4, 2)])
def test_sight(cases, level, moves_ahead):
    """Within its sight, a level misses no win and walks into no loss."""
    player = Player(level, seed=0)
    for position, scores in cases:
        cells = position.width * position.height
        near_win = max(1, (cells + 1 - position.ply) // 2 - moves_ahead + 1)
        near_loss = -max(1, (cells - position.ply) // 2 - moves_ahead + 1)
        best, played = max(scores.values()), scores[player.choose(position).column]
        assert played == best if best >= near_win or played <= near_loss else played > near_loss


@pytest.mark.parametrize("level", [5, 6, 7])
def test_the_longer_a_win_the_more_often_it_is_missed(solver, level):
    def found(moves, length):
        scores = oracle.scores(moves, 5, 4)
        (win,) = (column for column, score in enumerate(scores) if score and score > 0)
        assert (21 - len(moves)) // 2 - scores[win] + 1 == length
        player = Player(level, seed=1, solver=solver)
        return sum(player.choose(Position(moves, 5, 4)).column == win for _ in range(150))

    assert found("2325325523", 3) > max(110, found("411125542", 6))


def test_a_pickled_player_carries_on_as_the_original(solver):
    player = Player(6, seed=4, solver=solver, time_limit=30)
    player.choose(Position("33", 5, 4))
    copy = pickle.loads(pickle.dumps(player))
    assert (copy.level, copy.time_limit) == (6, 30) and len(pickle.dumps(player)) < 10_000
    columns = [[each.choose(Position("3", 5, 4)).column for _ in range(12)] for each in (player, copy)]
    assert columns[0] == columns[1] and len(set(columns[0])) > 1


def test_a_beginner_often_overlooks_a_threat_and_a_casual_player_never():
    beginner, casual = Player(1, seed=0), Player(3, seed=0)
    assert 20 < sum(beginner.choose(Position("12121")).column == 0 for _ in range(100)) < 60
    assert {casual.choose(Position("12121")).column for _ in range(30)} == {0}
    assert {casual.choose(Position("121212")).column for _ in range(30)} == {0}


def test_the_perfect_level_varies_among_the_best_moves(solver, cases):
    player = Player(seed=0, solver=solver)
    position, scores = next(
        case for case in cases if list(case[1].values()).count(max(0, *case[1].values())) > 2
    )
    best = {column for column in scores if scores[column] == max(scores.values())}
    assert {player.choose(position).column for _ in range(40)} == best


def test_when_lost_it_leaves_the_fewest_winning_replies(solver, cases):
    player, mattered = Player(seed=0, solver=solver), 0
    for position, scores in cases:
        if (best := max(scores.values())) < 0:
            shares = {}
            for column in (column for column in scores if scores[column] == best):
                replies = oracle.scores(position.play(column).moves, position.width, position.height)
                replies = [score for score in replies if score is not None]
                shares[column] = sum(score > 0 for score in replies) / len(replies)
            assert shares[player.choose(position).column] == min(shares.values())
            mattered += len(set(shares.values())) > 1
    assert mattered


@pytest.mark.parametrize("level", [1, 4, 6, 8])
def test_a_seed_repeats_a_game(solver, level):
    def game(seed):
        player, position = Player(level, seed=seed, solver=solver), Position("", 5, 4)
        while not position.is_over:
            position = position.play(player.choose(position).column)
        return position.moves

    assert game(1) == game(1)
    assert len({game(seed) for seed in range(6)}) > 3


def test_without_time_it_still_blocks_and_marks_the_rest(solver):
    stop = threading.Event()
    stop.set()
    assert Player(solver=solver, time_limit=0).choose(Position("12121")).column == 0
    assert not Player(solver=solver).choose(Position("44"), stop=stop).proven


def test_bad_arguments():
    for level in (0, 9, 2.5, "3", None, True):
        with pytest.raises(InputError, match="from 1 to 8"):
            Player(level)
    with pytest.raises(InputError, match="time limit"):
        Player(time_limit=-1)
    with pytest.raises(GameOverError, match="X won"):
        Player(1).choose(Position("4433221"))


@pytest.mark.parametrize("level", [5, 6, 7, 8])
def test_a_win_in_one_needs_no_search_on_any_board(level):
    solver = Solver(threads=1, table_mb=32)
    player = Player(level, seed=1, solver=solver, time_limit=600)
    for position, wins in (Position("445566", 9, 7), {2, 6}), (Position("117766", cylinder=True), {1, 4}):
        choices = [player.choose(position) for _ in range(20)]
        assert {choice.column for choice in choices} == wins and all(choice.proven for choice in choices)
    assert solver.nodes == 0


def test_on_a_large_board_a_proven_move_does_not_wait_for_its_equals():
    player = Player(seed=1, solver=Solver(threads=1, table_mb=32), time_limit=3600)
    assert player.choose(Position("12121", 9, 7))[:2] == (0, True)
    choice = player.choose(Position("4455", 9, 7))
    assert choice.column in (2, 5) and choice.proven


def test_on_a_large_board_a_higher_level_leaves_more_to_the_judgement(monkeypatch):
    solver, asked = Solver(threads=1, table_mb=32), []
    # Here no horizon past 6 moves is within reach, whatever the speed of the machine.
    monkeypatch.setattr(
        "marlin.player.search.score_within",
        lambda _, position, window, **limits: Bounds(-30, window.lower if window.lower >= 26 else 30),
    )
    monkeypatch.setattr(
        solver, "best_move", lambda *_, **__: asked.append(level) or Choice(4, False, -9, 9, 0)
    )
    for level in range(4, 9):
        player = Player(level, seed=1, solver=solver, time_limit=1)
        for _ in range(60):
            player.choose(Position("", 9, 7))
    counts = [asked.count(level) for level in range(4, 9)]
    assert counts[0] == 0 and counts[-1] == 60 and all(fewer < more for fewer, more in pairwise(counts))
