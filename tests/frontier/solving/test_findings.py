"""What a long solve passes on to other tables and later runs must be true, whatever became of its score."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest
from long_solves import solve

from marlin import Position, Solver
from marlin.frontier.solving.checkpoint import FILE_NAME, Checkpoint, Memory
from marlin.frontier.solving.library import Library
from marlin.frontier.solving.scheduler import Budgets
from marlin.game.score import ANY_SCORE, Bounds
from marlin.position import bitboards
from marlin.solver.many import score_boards
from marlin.solver.tasks import Move, Report, Split, findings_of

NONE = findings_of([])
STORED_WORK = 55_097, 26
"""The nodes and the findings in the stored checkpoint, as its writer counted them."""


def board(moves):
    return bitboards(Position(moves))[1:]


def board_of(key):
    """The standard board whose two bitboards have this sum."""
    mine = occupied = 0
    for shift in range(0, 56, 8):
        column = (key >> shift & 255) + 1
        top = 1 << column.bit_length() - 1
        mine, occupied = mine | column - top << shift, occupied | top - 1 << shift
    return mine, occupied


@pytest.mark.parametrize(
    ("replies", "proven"),
    [([Bounds(-5, -2)], (2, ANY_SCORE.upper)), ([Bounds(0, 4), Bounds(1, 3)], (-3, 0))],
    ids=["one move is good enough", "every move fails"],
)
def test_a_settled_node_is_published_with_its_bounds_and_no_more(replies, proven):
    memory = Memory(Position())
    moves = tuple(Move(board(column), ANY_SCORE) for column in "43")
    assert not memory.take(Report(board(""), ANY_SCORE, 5000, (Split(board(""), 0, moves),)), NONE)
    settles = [memory.take(Report(m.board, r, 5000), NONE) for m, r in zip(moves, replies, strict=False)]
    assert settles == [False] * (len(replies) - 1) + [True]
    (finding,) = memory.library.news("new table", 1)
    assert (finding["lower"], finding["upper"]) == proven
    assert memory.root.spent == 5000 * (1 + len(replies))


@pytest.mark.parametrize("begun_by", [None, "checkpoint-1.journal"])
def test_every_finding_in_a_checkpoint_holds(tmp_path, begun_by):
    """The plain solver, which shares no table with the long solve, is the judge.

    Release dc8be21 wrote the stored checkpoint: it was compacted after 12 tasks, and killed after 20.
    """
    position, judge = Position("4453626355"), Solver(threads=1, table_mb=8, book=False)
    if begun_by:
        stored = Path(shutil.copy(Path(__file__).with_name(begun_by), tmp_path / FILE_NAME)).read_bytes()
        with closing((kept := Checkpoint(tmp_path, position, pytest.fail)).journal):
            assert (kept.nodes, len(kept.library.news("new table", 1))) == STORED_WORK
        assert (tmp_path / FILE_NAME).read_bytes() == stored
    answer = solve(position, tmp_path, 2, every_column=True, budgets=Budgets(5000, 5000))
    assert answer.scores == judge.analyze(position).scores
    with closing((kept := Checkpoint(tmp_path, position, print)).journal):
        findings = kept.library.news("new table", 1)
    assert len(findings) > 20 and (kept.runs[0].version == "1.0.0") == bool(begun_by)
    assert (findings["lower"] < findings["upper"]).any()
    scores = score_boards(judge, kept.geometry, [board_of(key) for key in findings["key"][:, 0].tolist()])
    assert ((findings["lower"] <= scores) & (scores <= findings["upper"])).all()


def costing(*nodes):
    return findings_of(((0, key), ANY_SCORE, each) for key, each in enumerate(nodes))


def keys(findings):
    return findings["key"][:, 0].tolist()


def test_a_table_hears_once_of_what_others_found_and_a_new_one_of_all_that_is_kept():
    library = Library()
    assert keys(library.news("a", 1)) == keys(library.news("b", 1)) == []
    library.add(costing(255, 256, 2047, 2048), source="a")
    assert keys(library.news("a", 1)) == []
    assert keys(library.news("b", 256)) == [1, 2, 3]
    assert keys(library.news("b", 256)) == []
    library.forget("b")
    assert keys(library.news("b", 256)) == [3]
    library.forget_all_but(["b"])
    assert (keys(library.news("a", 1)), keys(library.news("b", 1))) == ([3], [])


def test_thinning_keeps_the_latest_of_each_cost():
    library = Library()
    library.add(costing(4096, 2048, 2048, 2048))
    assert keys(library.thin(2)) == keys(library.news("a", 1)) == [0, 2, 3]
