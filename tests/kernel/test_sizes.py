"""The kernel against the oracle and published results, on boards either side of every boundary."""

import random

import oracle
import pytest

from marlin import Position, Solver
from marlin.game.score import last_move

SLOW = pytest.mark.slow


@pytest.mark.parametrize(
    ("width", "height"),
    [
        pytest.param(7, 8, marks=SLOW),  # 63 bits
        pytest.param(8, 7, marks=SLOW),  # 64 bits, and a column is a byte
        pytest.param(9, 8, marks=SLOW),  # 81 bits, with a ninth lane
        (9, 7),  # dense, odd height, with a ninth lane
        pytest.param(8, 15, marks=SLOW),  # 128 bits
        (10, 4),  # letters for columns
        pytest.param(4, 15, marks=SLOW),  # 64 bits
        pytest.param(9, 6, marks=SLOW),  # 63 bits, over 8 wide
        pytest.param(12, 5, marks=SLOW),  # dense, the widest
        pytest.param(8, 8, marks=SLOW),  # dense, in all 64 bits
        pytest.param(12, 9, marks=SLOW),  # 120 bits, the widest
        pytest.param(4, 31, marks=SLOW),  # 128 bits, the tallest
    ],
)
def test_random_late_positions(width, height, monkeypatch):
    if (width, height) not in [(7, 8), (9, 7), (10, 4)]:  # other tests compile those, unchecked
        monkeypatch.setenv("MARLIN_CHECKED", "1")
    rng = random.Random(width * height)
    lengths = [width * height - rng.randint(8, 14) for _ in range(30 if width > 5 else 150)]
    games = [oracle.random_game(rng, plies, width, height, quiet=plies - 8) for plies in lengths]
    positions = [Position(moves, width, height) for moves in games]
    expected = [oracle.scores(moves, width, height) for moves in games]
    solver = Solver(threads=2, table_mb=16)
    assert solver.analyze_many(positions) == expected
    assert solver.nodes > 1000, "the positions are too easy to test the search"
    solver.clear()
    assert [solver.analyze(position.mirror()).scores[::-1] for position in positions] == expected


@pytest.mark.parametrize(("width", "height", "start"), [(4, 4, ""), pytest.param(4, 5, "2332", marks=SLOW)])
def test_every_position_of_a_small_board(width, height, start):
    solver, layer = Solver(), [Position(start, width, height)]
    while layer:
        assert solver.solve_many(layer) == [oracle.score(position.moves, width, height) for position in layer]
        children = {position.play(column) for position in layer for column in position.legal_moves}
        layer = [child for child in children if not child.is_over]
    oracle.board_scores.cache_clear()


# John Tromp's and Christophe Steininger's results: the move on which the game is won, or None for a draw.
MORE_PUBLISHED = [(6, 5, None), (6, 6, 36), (8, 4, 32), (8, 5, 39)]


@pytest.mark.parametrize(
    ("width", "height", "move"),
    [(4, 4, None), (5, 4, None), *(pytest.param(*case, marks=SLOW) for case in MORE_PUBLISHED)],
)
def test_published_results_for_the_empty_board(width, height, move):
    score = Solver().solve(Position("", width, height))
    assert (last_move(score, width * height, 0) if score else None) == move


@SLOW
def test_a_win_at_once_in_the_top_bits():
    position = Position("44444442222222655656666646552711111137735771", 7, 8)
    assert Solver().solve(position) == Solver().solve_many([position])[0] == 6
    assert Solver().best_move(position).column == 4
