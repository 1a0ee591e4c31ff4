"""The scheduler alone, on reports that are made up."""

import pytest

from marlin import Position
from marlin.frontier.solving.scheduler import Budgets, Scheduler
from marlin.frontier.solving.tree import Tree
from marlin.game.score import ANY_SCORE, Bounds
from marlin.position import bitboards
from marlin.solver.tasks import Move, Report, Split

WIN = Bounds(0, 1)
GOOD_ENOUGH, FAILED = Bounds(-63, -1), Bounds(0, 63)  # after a move that was to win


def board(moves, *rules):
    return bitboards(Position(moves, *rules))[1:]


def split(moves, probe, odds, nodes=100):
    options = tuple(Move(board(moves + column), ANY_SCORE, each) for column, each in odds.items())
    return Report(board(moves), ANY_SCORE, nodes, (Split(board(moves), probe, options),))


@pytest.fixture
def tree():
    """X is to prove a win, most likely by column 4. O has three replies to that, all likely to fail."""
    tree = Tree(bitboards(Position())[0])
    tree.absorb(split("", 0, {"4": 3, "3": 0}))
    tree.absorb(split("4", -1, {"4": -3, "3": -4, "5": -4, "2": -5}))
    return tree


@pytest.fixture
def scheduler(tree):
    return Scheduler(tree, tree.node(board("")), WIN, Budgets())


def finish(tree, scheduler, seat, moves, bounds):
    scheduler.release(seat)
    tree.absorb(Report(board(moves), bounds, 100))


def test_all_replies_to_one_good_move_come_before_a_second_move(scheduler):
    tasks = [scheduler.assign(seat, 100) for seat in range(5)]
    assert [task.board for task in tasks[:4]] == [board(moves) for moves in ("44", "43", "42", "3")]
    assert [task.window for task in tasks[:4]] == [WIN, WIN, WIN, -WIN]
    assert tasks[4] is None  # "45" is the mirror image of "43"


def test_one_good_move_makes_the_others_moot(tree, scheduler):
    for seat in range(4):
        scheduler.assign(seat, 100)
    for seat, moves in enumerate(["44", "43", "42"]):
        assert not scheduler.moot()
        finish(tree, scheduler, seat, moves, -GOOD_ENOUGH)
    assert scheduler.done
    assert scheduler.moot() == [3]


def test_one_good_reply_makes_the_other_replies_moot(tree, scheduler):
    for seat in range(4):
        scheduler.assign(seat, 100)
    finish(tree, scheduler, 1, "43", -FAILED)
    assert not scheduler.done
    assert scheduler.moot() == [0, 2]


def test_a_lost_task_is_given_out_again(scheduler):
    task = scheduler.assign("lost", 1)
    scheduler.release("lost")
    assert scheduler.assign("new", 1) == task


def test_transpositions_and_a_cylinder_s_turns_are_one_node(tree):
    assert tree.node(board("123")) is tree.node(board("321")) is tree.node(board("567"))
    assert tree.node(board("123")) is not tree.node(board("234"))
    rules = 7, 6, 4, True
    turning = Tree(bitboards(Position("", *rules))[0])
    assert turning.node(board("113", *rules)) is turning.node(board("772", *rules))
    assert turning.node(board("113", *rules)) is not turning.node(board("114", *rules))


def test_a_pruned_tree_is_rebuilt_with_the_same_tasks(tree, scheduler):
    tree.absorb(split("44", 0, {"4": 1, "1": 0}))
    tree.absorb(Report(board("444"), GOOD_ENOUGH, 100))
    goal, copy = tree.node(board("")), Tree(bitboards(Position())[0])
    for report in tree.prune([goal]):
        copy.absorb(report)
    assert len(copy) == len(tree) == 6
    assert copy.node(board("")).spent == goal.spent > 0
    resumed = Scheduler(copy, copy.node(board("")), WIN, Budgets())
    assert [resumed.assign(seat, 9) for seat in range(4)] == [scheduler.assign(seat, 9) for seat in range(4)]


def test_tasks_are_short_while_most_seats_are_idle(tree):
    tree.absorb(Report(board(""), ANY_SCORE, 10**6))
    budgets = Budgets(10, 1000)
    crowded, alone = (Scheduler(tree, tree.node(board("")), WIN, budgets) for _ in "ab")
    assert crowded.assign(0, 7).budget == budgets.least
    crowded.release(0)
    assert alone.assign(0, 1).budget == budgets.most
