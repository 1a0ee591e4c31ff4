"""Pairings and plans are proofs: each is played out on the oracle's board against every defence."""

from collections import Counter
from random import Random

import oracle
import pytest
from strategies import by_rule, can_force, cell_of, is_forced_line, mover, play, playable, winning_cells

from marlin import Position, Rules, Solver
from marlin.game.cells import names
from marlin.position import bitboards
from marlin.review.forcing import forcing_line
from marlin.review.pairing import find_pairing
from marlin.review.plans import Planner
from marlin.review.searches import Searches

SIZES = [(5, 4, 7, 14), (4, 5, 7, 14), (5, 5, 13, 19), (7, 6, 28, 35), (6, 7, 30, 35), (10, 4, 30, 34)]
STANDARD = [(Rules(width, height), *plies) for width, height, *plies in SIZES]
VARIANTS = [
    (Rules(4, 4, 3), 2, 8),
    (Rules(4, 5, 3), 5, 10),
    (Rules(5, 4, 3, True), 3, 8),
    (Rules(4, 5, 4, True), 7, 14),
    (Rules(5, 4, 4, True), 7, 14),
    (Rules(7, 6, 4, True), 28, 33),
    (Rules(5, 5, 5), 13, 19),
    (Rules(7, 6, 5), 28, 35),
    (Rules(5, 5, 5, True), 13, 19),
    (Rules(8, 5, 5, True), 28, 33),
    (Rules(7, 7, 6), 38, 43),
    (Rules(7, 6, 6, True), 30, 35),
]
GAMES = pytest.mark.parametrize("games", [STANDARD, VARIANTS], ids=["standard", "variants"])


def positions(games, count):
    rng = Random(5)
    for rules, first, last in games:
        for _ in range(count if games is STANDARD else count // 2):
            moves = oracle.random_game(rng, rng.randint(first, last), *rules)
            yield Position(moves, *rules), oracle.columns_of(moves, rules.width)


def outcome_of(pairing, board, geometry):
    def cells(bits):
        return tuple(map(cell_of, names(geometry, bits)))

    pairs = list(map(cells, pairing.pairs))
    return by_rule(board, geometry.rules, pairs, cells(pairing.held), cells(pairing.threats))


@GAMES
@pytest.mark.parametrize("count", [60, pytest.param(200, marks=pytest.mark.slow)])
def test_a_pairing_holds_whatever_the_opponent_and_the_spare_moves(games, count):
    kinds = Counter()
    for position, board in positions(games, count):
        geometry = bitboards(position)[0]
        for to_win in (False, True):
            if pairing := find_pairing(*bitboards(position), to_win=to_win):
                wins = bool(pairing.threats or pairing.four)
                assert outcome_of(pairing, board, geometry) >= wins >= to_win, (position, pairing)
                kinds.update(field for field, value in pairing._asdict().items() if value)
    assert min(kinds[field] for field in ("held", "pairs", "threats", "four")) > 5


def test_a_cell_that_both_players_need_is_not_its_own_partner():
    for position in (Position("4332313311421", 4, 5), Position("3141521313433555", 5, 5)):
        pairing = find_pairing(*bitboards(position), to_win=False)
        board = oracle.columns_of(position.moves, position.width)
        assert pairing is None or outcome_of(pairing, board, bitboards(position)[0]) >= 0


@GAMES
def test_a_forcing_line_is_found_exactly_where_there_is_one(games):
    for position, board in positions(games, 60):
        line = forcing_line(*bitboards(position))
        assert bool(line) == can_force(board, position.rules, position.player)
        if line:
            assert is_forced_line(board, position.rules, line)
            assert oracle.wins(play(board, *line[:-1]), line[-1], position.player, *position.rules[2:])


def proven(plan, board, geometry):
    """The outcome that a plan assures."""
    rules, me = geometry.rules, mover(board)
    assert is_forced_line(board, rules, plan.line)
    end = play(board, *plan.line)
    if plan.pairing:
        return outcome_of(plan.pairing, end, geometry)
    if not plan.answers:
        return 1 if oracle.wins(play(board, *plan.line[:-1]), plan.line[-1], me, *rules[2:]) else -1
    assert not winning_cells(end, rules, 3 - me)
    for column, _ in playable(end, rules):
        assert column in dict(plan.answers) or winning_cells(play(end, column), rules, me)
    return min(proven(answer, play(end, defence), geometry) for defence, answer in plan.answers)


class Hopeful(Searches):
    """Says of every move that it wins, so that a plan has to prove itself."""

    def outcome(self, position):
        return -1


@GAMES
@pytest.mark.parametrize(("aim", "outcome"), [("attack", 1), ("win", 1), ("hold", 0)])
def test_a_plan_answers_every_defence(games, aim, outcome):
    branching = 0
    for position, board in positions(games, 30 if games is STANDARD else 16):
        if plan := Planner(Hopeful(Solver()), 300).find(position, position.legal_moves, aim, 2):
            assert proven(plan, board, bitboards(position)[0]) >= outcome, (position, plan)
            branching += bool(plan.answers)
    assert branching > 2
