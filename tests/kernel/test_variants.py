"""Connect-N and the cylinder: the kernel's scores against the oracle, and the empty boards."""

import random

import oracle
import pytest

from marlin import Position, Rules, Solver
from marlin.game.score import last_move, sign

SLOW = pytest.mark.slow
IN_CI = [Rules(5, 4, 3), Rules(5, 4, 4, True), Rules(7, 6, 5)]
# With those above and below, each kind of rules is on two sizes or more. Each case costs a compile.
EVERY_KIND = [
    Rules(7, 6, 3),
    Rules(8, 8, 3, True),
    Rules(7, 6, 4, True),
    Rules(6, 5, 5),
    Rules(6, 5, 5, True),
    Rules(8, 8, 6),
    Rules(7, 6, 6, True),
    Rules(6, 5, 3, True),
]
EDGES = [
    Rules(4, 4, 4, True),  # a line is a whole row
    Rules(8, 7, 4, True),  # the ring is a whole word
    Rules(8, 15, 5, True),  # and two whole words
    Rules(12, 4, 6, True),  # a diagonal's shift crosses many columns
    Rules(4, 15, 6),  # a line's shift is longer than the word
]


def late_scores(rules, count):
    """Games with few cells left, and their scores."""
    rng, cells = random.Random(str(rules)), rules.width * rules.height
    tiled = rules.connect == 4 and cells > 42
    for _ in range(count):
        plies = cells - rng.randint(5, 11)
        moves = oracle.random_game(rng, plies, *rules, quiet=tiled * (plies - 8))
        yield moves, oracle.score(moves, *rules)


def early_scores(rules, count):
    """The same for connect-3, where hardly any game lasts: games decided within a few plies."""
    rng = random.Random(str(rules))
    while count:
        moves = oracle.random_game(rng, rng.randint(3, 14), *rules)
        if (score := oracle.quick_score(moves, *rules, plies=6)) is not None:
            count -= 1
            yield moves, score


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        *((rules, 150) for rules in IN_CI),
        *(pytest.param(rules, 200, marks=SLOW) for rules in EVERY_KIND),
        *(pytest.param(rules, 100, marks=SLOW) for rules in EDGES),
    ],
    ids=str,
)
def test_random_positions(rules, count):
    small = rules.width * rules.height <= 20
    expected = list((late_scores if rules.connect > 3 or small else early_scores)(rules, count))
    oracle.board_scores.cache_clear()
    positions, scores = [Position(moves, *rules) for moves, _ in expected], [score for _, score in expected]
    only_upright = rules.connect > rules.width  # Such a line can always be blocked.
    assert (set(scores) == {0}) if only_upright else len(set(map(sign, scores))) > 1
    solver = Solver(threads=2, table_mb=16)
    assert solver.solve_many(positions) == scores
    solver.clear()
    assert [solver.analyze(position.mirror()).score for position in positions[:50]] == scores[:50]


# From a plain solver that shares nothing with Marlin: the move on which X wins, or None for a draw.
EMPTY_BOARDS = {
    Rules(5, 4, 3): 9,
    Rules(7, 6, 3): 9,
    Rules(4, 5, 3): 11,
    Rules(6, 5, 5): None,
    Rules(5, 4, 4, True): None,
    Rules(5, 5, 4, True): None,
}


@pytest.mark.parametrize(
    "rules", [pytest.param(rules, marks=() if rules in IN_CI else SLOW) for rules in EMPTY_BOARDS], ids=str
)
def test_empty_boards(rules):
    score = Solver().solve(Position("", *rules))
    assert (last_move(score, rules.width * rules.height, 0) if score else None) == EMPTY_BOARDS[rules]
