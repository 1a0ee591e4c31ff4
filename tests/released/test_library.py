"""A program written against `marlin` and `marlin.notation`."""

import threading

import numpy as np
import oracle
import pytest
from released.samples import BOOK, LATE, SMALL, assert_has, assert_perfect, best, grid, sign, signed

import marlin
from marlin import (
    Analysis,
    BookError,
    Bounds,
    Choice,
    GameOverError,
    IllegalMoveError,
    InputError,
    KernelError,
    MarlinError,
    Position,
    Progress,
    SearchStopped,
    Solver,
)
from marlin.notation import LAYOUTS, MAX_BYTES, MAX_NESTING, MAX_TEXT, Reading, read_position

SCORES, SCORE = oracle.scores(LATE), oracle.score(LATE)


def test_position():
    position = Position(moves="443", width=7, height=6).play(column=2)
    assert_has(position, moves="4433", ply=4, width=7, height=6, player=1, winner=None, is_over=False)
    assert_has(position, legal_moves=tuple(range(7)), grid=tuple(map(tuple, grid("4433"))))
    assert (position.undo().moves, position.mirror().moves) == ("443", "4455")
    assert {position} == {Position("3344")} != {Position("4343")}
    assert repr(position) == "Position('4433')"
    assert str(position).splitlines()[-3:] == ["| . . X X . . . |", "+---------------+", "  1 2 3 4 5 6 7"]
    assert "<svg" in position._repr_svg_()
    assert position.can_play(column=0) and not Position("111111").can_play(0)
    assert Position("121212").is_winning_move(column=0) and not position.is_winning_move(0)
    assert_has(Position("4433221"), is_over=True, winner=1, legal_moves=())
    assert Position("jjiihh", 10, 4).legal_moves == tuple(range(10))


@pytest.mark.parametrize(
    "text",
    [
        *("4453", "4 4 5 3", "4,4,5,3", "[4, 4, 5, 3]", "ddec", "1. d1 d2 2. e1 c1", "1.4 2.4 3.5 4.3"),
        *("/?pos=4453", "4453 *", "4453 -2", "4453.0", "4,453", '{"moves": "4453"}', "4453".encode("utf-16")),
        *("...O.../..OXX..", "0002000\n0021100", "⚪⚪⚪🟡⚪⚪⚪\n⚪⚪🟡🔴🔴⚪⚪\n🔴 to move"),
    ],
)
def test_notations(text):
    assert Position.parse(text=text) == Position("4453")


def test_the_options_of_the_readers():
    small, options = Position(SMALL, 4, 4), {"width": 4, "height": 4, "layout": "signed", "first": -1}
    assert Position.parse(str(signed(SMALL)), **options) == small
    assert Position.from_array(array=signed(SMALL), **options) == small
    assert_has(read_position(text=signed(SMALL), **options), position=small, recovered=True)
    assert Position.parse([3, 3, 4, 2], zero_based=True) == Position("4453")
    assert read_position("3342", zero_based=True) == Reading(position=Position("4453"), assumptions=())
    assert Reading(small).assuming("this").assumptions == ("this",)
    assert len(read_position("..YRY..", height=6).assumptions) == 1
    assert MAX_TEXT >= 20_000 and MAX_BYTES >= 2**20 and MAX_NESTING >= 16


def test_layouts():
    cells = np.array(grid("4453"))
    arrays = {
        "kaggle": cells.ravel(),
        "pettingzoo": np.stack([cells == 1, cells == 2], axis=2),
        "openspiel": np.stack([cells[::-1] == owner for owner in (1, 2, 0)]),
        "uci": np.array(list("bxo"))[cells[::-1].T.ravel()],
        "signed": np.array([0, 1, -1])[cells],
        "columns": cells[::-1].T,
    }
    assert arrays.keys() <= set(LAYOUTS)
    for layout, array in arrays.items():
        assert np.array_equal(Position("4453").to_array(layout=layout), array)
        assert Position.from_array(array, layout) == Position("4453")


def test_searches():
    solver, position = Solver(threads=2, table_mb=8, book=False), Position(LATE)
    solver.load(width=7, height=6)
    watched = {"position": position, "time_limit": 600, "progress": [].append, "stop": threading.Event()}
    assert solver.solve(**watched) == SCORE
    assert solver.solve(weak=True, **watched) == sign(SCORE)

    analysis = solver.analyze(**watched)
    assert analysis == Analysis(position=position, scores=SCORES, nodes=analysis.nodes)
    assert_has(analysis, score=SCORE, best_moves=best(SCORES))
    assert solver.analyze(weak=True, **watched).scores == tuple(score and sign(score) for score in SCORES)

    for choice in (solver.best_move(**watched), solver.best_move(position, 600)):
        column, proven, lower, upper, nodes = choice
        assert choice == Choice(column=column, proven=proven, lower=lower, upper=upper, nodes=nodes)
        assert proven and column in best(SCORES) and lower <= SCORE <= upper

    bounds = solver.move_bounds(**watched)
    assert bounds == tuple(None if score is None else Bounds(lower=score, upper=score) for score in SCORES)
    assert bounds[0].exact and not Bounds(-1, 2).exact and -Bounds(-1, 2) == (-2, 1)
    assert_perfect(solver.best_line(**watched), LATE)
    assert_has(solver, threads=2, table_mb=8)
    assert solver.nodes > 0

    solver.stop()
    solver.clear()
    assert solver.solve_many(positions=iter([position, position.mirror()])) == [SCORE, SCORE]
    assert solver.analyze_many(positions=[position, position.mirror()]) == [SCORES, SCORES[::-1]]


def test_label():
    score, scores = Solver().label(np.array([grid(LATE)]).reshape(1, 42), "kaggle")
    assert (score.tolist(), scores.tolist()) == ([SCORE], [list(SCORES)])
    labels = Solver().label(boards=[signed(SMALL)], layout="signed", width=4, height=4, first=-1)
    assert labels.score.tolist() == [oracle.score(SMALL, 4, 4)]
    assert labels.scores.tolist() == [list(oracle.scores(SMALL, 4, 4))]


def test_books():
    # Allen and Allis: the first player wins in the centre, draws beside it, and loses elsewhere.
    solver = Solver(book=True)
    assert solver.analyze(Position(""), weak=True).scores == (-1, -1, 0, 1, 0, -1, -1)
    assert solver.nodes == 0
    for book in (BOOK, str(BOOK), None):
        assert Solver(book=book).analyze(Position("", 4, 4)).scores == oracle.scores("", 4, 4)


@pytest.mark.parametrize("how", ["event", "method"])
def test_progress_and_stopping(how):
    solver, stop, seen = Solver(threads=1, table_mb=8, book=False), threading.Event(), []

    def progress(report):
        seen.append(report)
        (stop.set if how == "event" else solver.stop)()

    with pytest.raises(SearchStopped) as stopped:
        solver.analyze(Position(""), progress=progress, stop=stop)
    assert stopped.value.lower <= 1 <= stopped.value.upper
    lower, upper, nodes, seconds, columns = seen[0]
    assert seen[0] == Progress(lower=lower, upper=upper, nodes=nodes, seconds=seconds, columns=columns)
    assert lower <= 1 <= upper and columns[3].lower <= 1 <= columns[3].upper


def test_out_of_time():
    solver = Solver(threads=1, table_mb=8, book=False)
    with pytest.raises(SearchStopped):
        solver.solve(Position(""), time_limit=0)
    assert not solver.best_move(Position(""), time_limit=0).proven
    assert not solver.move_bounds(Position(""), time_limit=0)[3].exact


def test_errors():
    assert all(issubclass(kind, InputError) for kind in (IllegalMoveError, GameOverError, BookError))
    assert all(issubclass(kind, MarlinError) for kind in (InputError, KernelError, SearchStopped))
    assert issubclass(InputError, ValueError) and issubclass(MarlinError, Exception)
    assert marlin.errors.IllegalMoveError is IllegalMoveError
    with pytest.raises(IllegalMoveError) as illegal:
        Position("1111111")
    assert illegal.value.move_number == IllegalMoveError(cause="Full", move_number=7).move_number == 7
    assert_has(SearchStopped(lower=-1, upper=2), lower=-1, upper=2)
    with pytest.raises(GameOverError):
        Solver().solve(Position("4433221"))
    with pytest.raises(BookError):
        Solver(book=BOOK).solve(Position(LATE))
    with pytest.raises(InputError):
        Position.parse("..XXXO.")
