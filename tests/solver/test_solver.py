import random
import threading
from concurrent.futures import ThreadPoolExecutor

import oracle
import pytest

from marlin import GameOverError, InputError, Position, SearchStopped, Solver
from marlin.game.score import sign

KNOWN_ANSWERS = {
    "": (-2, -1, 0, 1, 0, -1, -2),
    "4": (-4, -2, -2, -1, -2, -2, -4),
    "4433": (-3, 18, 2, 2, 18, -3, -4),
    "4453": (-5, -5, -2, -3, -4, -2, -2),
    "121212": (18, -3, -18, -18, -18, -18, -18),
    "226744515337": (-1, 0, -1, 7, 6, -2, 0),
    "21113141657234567765432765432234567765432": (1, None, None, None, None, None, None),
}
HARD = Position("226744515337")


@pytest.fixture(scope="module")
def solver():
    return Solver(book=False)


def late_games(count, plies=(30, 41)):
    rng = random.Random(count)
    return [oracle.random_game(rng, rng.randint(*plies)) for _ in range(count)]


@pytest.mark.parametrize(
    "moves", [pytest.param(moves, marks=[pytest.mark.slow] * (len(moves) < 2)) for moves in KNOWN_ANSWERS]
)
def test_known_answers_without_a_book(solver, moves):
    assert solver.analyze(Position(moves)).scores == KNOWN_ANSWERS[moves]


@pytest.mark.parametrize(
    ("name", "count"),
    [("L3_R1", 1000), ("L2_R1", 1000), ("L2_R2", 1000), ("L1_R1", 1000), ("L1_R2", 100), ("L1_R3", 5)],
)
def test_public_sets(solver, public_data, name, count):
    lines = [
        line.split() for line in (public_data / "pons" / f"Test_{name}").read_text().splitlines()[:count]
    ]
    assert solver.solve_many(Position(moves) for moves, _ in lines) == [int(score) for _, score in lines]


def test_every_method_agrees_with_the_oracle(solver):
    for moves in late_games(150):
        position, expected = Position(moves), oracle.scores(moves)
        best = oracle.score(moves)
        assert solver.solve(position, weak=True) == sign(best)
        assert solver.analyze(position, weak=True).scores == tuple(s and sign(s) for s in expected)
        choice = solver.best_move(position)
        assert choice.proven
        assert choice.lower <= expected[choice.column] == best <= choice.upper
        assert solver.solve(position) == best
        assert solver.analyze(position).scores == expected
        assert solver.move_bounds(position, time_limit=60) == tuple(
            s if s is None else (s, s) for s in expected
        )


def test_the_best_line_is_perfect_to_the_end(solver):
    for moves in late_games(40):
        position = Position(moves)
        for column in solver.best_line(position):
            assert oracle.scores(position.moves)[column] == oracle.score(position.moves)
            position = position.play(column)
        assert position.is_over


def test_a_mirror_image_has_mirrored_scores():
    positions = [Position(moves) for moves in late_games(40, plies=(14, 24))]
    scores = Solver(book=False).analyze_many(positions)
    images = Solver(book=False).analyze_many(position.mirror() for position in positions)
    assert images == [columns[::-1] for columns in scores]


def test_a_weak_search_still_takes_the_win(solver):
    assert solver.solve(Position("121212"), weak=True) == 1
    assert solver.best_move(Position("121212"), time_limit=0)[:2] == (0, True)


@pytest.mark.parametrize("threads", [2, 16])
def test_many_threads_on_a_tiny_table(threads):
    assert (
        Solver(threads=threads, table_mb=1 / 32, book=False).analyze(HARD).scores == KNOWN_ANSWERS[HARD.moves]
    )


def test_one_solver_serves_many_callers():
    solver = Solver(threads=2, table_mb=1, book=False)
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(solver.analyze, [HARD, Position("4433")] * 3))
    assert [result.scores for result in results] == [KNOWN_ANSWERS[HARD.moves], KNOWN_ANSWERS["4433"]] * 3


@pytest.mark.parametrize("threads", [1, 3])
def test_a_search_stopped_again_and_again_ends_right(threads):
    solver, position, stops = Solver(threads=threads, book=False), Position("4453"), 0
    for limit in [0, 0.002, 0.005, 0.01, 0.02, 0.03]:
        try:
            assert solver.solve(position, time_limit=limit) == -2
        except SearchStopped as stopped:
            assert stopped.lower <= -2 <= stopped.upper
            stops += 1
    assert stops
    assert solver.solve(position) == -2


@pytest.mark.parametrize("by_event", [False, True])
def test_another_thread_stops_a_search_that_reports_progress(by_event):
    solver = Solver(threads=2, book=False)
    reports, reported, event = [], threading.Event(), threading.Event()

    def progress(report):
        reports.append(report)
        reported.set()

    with ThreadPoolExecutor(1) as pool:
        search = pool.submit(solver.analyze, Position(), progress=progress, stop=event)
        assert reported.wait(120)
        event.set() if by_event else solver.stop()
        assert isinstance(search.exception(), SearchStopped)
    assert reports[0].nodes > 0
    assert reports[0].lower <= 1 <= reports[0].upper
    assert all(low <= s <= high for (low, high), s in zip(reports[0].columns, KNOWN_ANSWERS[""], strict=True))
    assert solver.solve(Position("4433")) == 18


class After:
    """A stop signal that is set once it has been asked so many times."""

    def __init__(self, asks):
        self.asks = asks

    def is_set(self):
        self.asks -= 1
        return self.asks < 0


def test_a_hurried_move_avoids_a_short_loss_and_its_bounds_hold():
    # X threatens an open three on the bottom row. Only columns 2 and 5 hold.
    choice = Solver(book=False).best_move(Position("443"), stop=After(12))
    assert choice.column in (1, 4)
    assert not choice.proven
    for asks in range(0, 30, 3):
        choice = Solver(book=False).best_move(HARD, stop=After(asks))
        assert choice.lower <= KNOWN_ANSWERS[HARD.moves][choice.column] <= 7 <= choice.upper


@pytest.mark.parametrize("method", ["solve", "analyze", "best_move", "best_line", "move_bounds"])
def test_a_finished_game_says_who_won(solver, method):
    with pytest.raises(GameOverError, match="X won on move 7"):
        getattr(solver, method)(Position("4433221"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"table_mb": 10**9}, "does not fit in this machine"),
        ({"table_mb": 10**400}, "does not fit in this machine"),
        ({"table_mb": 0}, "positive number"),
        ({"table_mb": float("nan")}, "positive number"),
        ({"table_mb": "64"}, "positive number"),
        ({"threads": 0}, "threads must be 1 to"),
        ({"threads": 1.5}, "threads must be 1 to"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Solver(**options)


def test_bad_requests_are_refused(solver):
    with pytest.raises(InputError, match="time limit"):
        solver.solve(HARD, time_limit=-1)
    with pytest.raises(InputError, match="Expected a Position"):
        solver.solve("4433")
    with pytest.raises(InputError, match="index 1 is 5x4"):
        solver.solve_many([HARD, Position("", 5, 4)])
    with pytest.raises(InputError, match="needs at least 16 MB"):
        Solver(table_mb=4).solve(Position("", 8, 15))
