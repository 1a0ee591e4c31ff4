from collections import Counter

import pytest

from marlin import InputError, Rules
from marlin.grading import generate_suite


def test_the_suite_is_seeded_distinct_and_even_over_the_phases():
    suite = generate_suite()
    assert suite == generate_suite(300, seed=0) != generate_suite(300, seed=1)
    assert len(set(suite)) == 300
    assert Counter(position.ply // 14 for position in suite) == {0: 100, 1: 100, 2: 100}
    assert all(len(position.legal_moves) > 1 for position in suite)


def test_some_positions_but_few_have_a_win_in_one():
    wins = sum(any(map(position.is_winning_move, position.legal_moves)) for position in generate_suite())
    assert 0 < wins < 45


@pytest.mark.parametrize(("width", "height", "min_ply"), [(4, 4, 0), (9, 7, 33), (12, 9, 78), (4, 31, 94)])
def test_large_boards_get_positions_that_can_be_solved(width, height, min_ply):
    suite = generate_suite(12, width=width, height=height)
    assert len(suite) == 12
    assert all(position.ply >= min_ply and not position.is_over for position in suite)


def test_a_suite_that_cannot_be_made_is_refused():
    with pytest.raises(InputError, match="0 to 40"):
        generate_suite(min_ply=41)
    with pytest.raises(InputError, match="too few positions"):
        generate_suite(5000, width=4, height=4)


@pytest.mark.parametrize("rules", [Rules(4, 4, 3, True), Rules(7, 6, 3), Rules(7, 6, 3, True)], ids=str)
def test_three_in_a_row_gets_a_suite_though_its_games_are_short(rules):
    suite = generate_suite(30, **rules._asdict())
    assert len(set(suite)) == 30 and all(p.rules == rules and len(p.legal_moves) > 1 for p in suite)


def test_a_variant_has_no_book_so_its_suite_leaves_out_the_first_plies():
    assert min(position.ply for position in generate_suite(60, connect=5)) == 12


def test_a_ply_that_no_game_reaches_is_refused():
    with pytest.raises(InputError, match="connect-3 cylinder hardly ever last 38 plies"):
        generate_suite(connect=3, cylinder=True, min_ply=38)
