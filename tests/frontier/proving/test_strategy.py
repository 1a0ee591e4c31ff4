import random

import oracle

from marlin.certificate.check import Claim, each
from marlin.frontier.proving.effort import Tactics
from marlin.frontier.proving.strategy import cheapest_cover


def test_a_shared_answer_beats_cheaper_single_ones():
    assert cheapest_cover({1: (2, {7}), 2: (2, {8}), 3: (3, {7, 8}), 4: (9, {8, 9})}) == [3, 4]


def test_an_answer_that_later_ones_make_needless_is_dropped():
    assert cheapest_cover({1: (1, {7}), 2: (5, {7, 8})}) == [2]


def test_threats_are_the_cells_that_complete_a_four():
    rng, board = random.Random(1), Tactics(7, 6)
    for plies in range(8, 36):
        _, mine, theirs = Claim(7, 6, oracle.random_game(rng, plies), "draw").start()
        empty = each(board.cells & ~(mine | theirs))
        assert board.threats(mine, mine | theirs) == sum(c for c in empty if board.has_line(mine | c))


def test_lines_across_the_seam_are_counted_once():
    board = Tactics(7, 6, 5, True)
    assert board.count_lines(board.cells) == 7 * (6 + 2 + 2)
