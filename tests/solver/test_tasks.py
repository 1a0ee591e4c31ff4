import random

import oracle
import pytest

from marlin import Position
from marlin.game.score import ANY_SCORE, Bounds
from marlin.position import bitboards
from marlin.solver.tasks import Searcher, Task


def columns_of(key, geometry):
    """The oracle's board for a key: in each column, the mover's discs plus a bit for every disc."""
    fields = [(key >> column * geometry.stride) % 2**geometry.stride + 1 for column in range(geometry.width)]
    mover = 1 + sum(field.bit_length() - 1 for field in fields) % 2
    return tuple(
        tuple(mover if field >> row & 1 else 3 - mover for row in range(field.bit_length() - 1))
        for field in fields
    )


@pytest.mark.parametrize(
    ("rules", "ply"), [((5, 4, 4, False), 8), ((5, 4, 4, True), 8), ((9, 7, 4, False), 50)], ids=str
)
def test_every_finding_and_split_is_true_even_of_a_search_cut_short(rules, ply):
    rng, claims, cut_short = random.Random(14), [], 0
    for number in range(8):
        moves = oracle.random_game(rng, ply, *rules, quiet=(ply - 10) * (ply > 10))
        geometry, *board = bitboards(Position(moves, *rules))
        task = Task(tuple(board), ANY_SCORE, ANY_SCORE, (1, 4, 12, 10**4)[number % 4])
        report, findings = Searcher(geometry, 2).attempt(task, least_work=1)
        cut_short += bool(report.splits)
        claims += [(int(low) + (int(high) << 64), *bounds) for (low, high), *bounds, _ in findings.tolist()]
        claims += [(sum(move.board), *move.bounds) for split in report.splits for move in split.moves]
        claims.append((sum(board), *report.bounds))
    assert cut_short
    assert len(claims) > 20
    for key, lower, upper in claims:
        assert lower <= oracle.board_score(columns_of(key, geometry), *rules[1:]) <= upper


@pytest.mark.parametrize("position", [Position("44444"), Position("5555555111111199999992", 9, 7)], ids=repr)
def test_findings_spare_another_table_of_another_size_the_work(position):
    geometry, *board = bitboards(position)
    task = Task(tuple(board), ANY_SCORE, Bounds(-1, 0), 10**7)
    first, findings = Searcher(geometry, 8).attempt(task, least_work=256)
    other = Searcher(geometry, 3)
    other.learn(findings[:0])
    other.learn(findings[findings["work"] < findings["work"].max() - 3])
    second, _ = other.attempt(task, least_work=256)
    assert first.bounds.upper == second.bounds.upper == -1
    assert second.nodes < first.nodes / 5
