"""Safe moves, keys and random games, against the oracle."""

import random

import oracle
import pytest

from marlin import Position, Rules
from marlin.game.geometry import geometry_of
from marlin.game.random_games import NoSuchGame, RandomGames
from marlin.position import bitboards

RULES = [Rules(), Rules(4, 4), Rules(10, 7), Rules(6, 5, 5), Rules(5, 4, 4, True), Rules(7, 6, 3)]
every_rule = pytest.mark.parametrize("rules", RULES, ids=str)


def careless_positions(rules):
    """Those of games in which nobody takes a win while there is another move."""
    rng = random.Random(str(rules))
    for _ in range(6):
        position = Position("", *rules)
        while quiet := [c for c in position.legal_moves if not position.is_winning_move(c)]:
            yield position
            position = position.play(rng.choice(quiet))


def safe_columns(moves, rules):
    board, player = oracle.columns_of(moves, rules.width), 1 + len(moves) % 2

    def open_in(board):
        return [column for column, discs in enumerate(board) if len(discs) < rules.height]

    def allows_a_win(child):
        return any(oracle.wins(child, reply, 3 - player, *rules[2:]) for reply in open_in(child))

    return [column for column in open_in(board) if not allows_a_win(oracle.drop(board, column, player))]


@every_rule
def test_safe_moves(rules):
    counts = set()
    for position in careless_positions(rules):
        geometry, mine, occupied = bitboards(position)
        safe = geometry.safe_moves(mine, occupied)
        found = [column for column, cells in enumerate(geometry.columns) if cells & safe]
        assert found == safe_columns(position.moves, rules), position
        counts.add(min(len(found), 2))
    assert {1, 2} <= counts


@every_rule
def test_positions_share_a_least_key_just_if_they_are_images_of_each_other(rules):
    def images(board):
        turns = range(rules.width if rules.cylinder else 1)
        return frozenset((side[turn:] + side[:turn]) for side in (board, board[::-1]) for turn in turns)

    pairs = set()
    for position in careless_positions(rules):
        for each in (position, position.mirror()):
            geometry, *board = bitboards(each)
            pairs.add((min(geometry.keys(*board)), images(oracle.columns_of(each.moves, rules.width))))
    assert len(pairs) == len({key for key, _ in pairs}) == len({boards for _, boards in pairs})


@every_rule
def test_a_random_game_hands_over_no_win(rules):
    games = RandomGames(geometry_of(*rules), random.Random(1), pull=1)
    for ply in (0, 3, 7) if rules.connect == 3 else (0, 7, rules.width * rules.height * 2 // 3):
        moves = games.draw(ply)
        assert len(moves) == ply
        for made, name in enumerate(moves):
            assert oracle.NAMES[rules.width > 9].index(name) in safe_columns(moves[:made], rules)


def test_a_pull_draws_moves_to_the_centre():
    games = RandomGames(geometry_of(), random.Random(1), pull=2)
    firsts = [games.draw(1) for _ in range(2200)]
    assert [firsts.count(name) for name in "147"] == pytest.approx([50, 800, 50], abs=60)


def test_a_game_that_cannot_last_is_refused():
    with pytest.raises(NoSuchGame, match="hardly ever last 41 plies"):
        RandomGames(geometry_of(7, 6, 3, True), random.Random(1)).draw(41)
