"""Proofs of positions that the oracle can solve, with moves that the oracle chose. No solver is involved."""

import random
from functools import cache

import oracle

from marlin import Rules
from marlin.certificate.check import Claim
from marlin.certificate.write import write

# Rules and plies: even and odd heights and widths, and a board with letters for columns.
STANDARD = [(4, 4, 6), (5, 4, 10), (4, 5, 9), (5, 5, 15), (6, 4, 14), (7, 6, 31), (10, 4, 30)]
SHAPES = [(Rules(width, height), plies) for width, height, plies in STANDARD] + [
    (Rules(4, 4, 3), 6),
    (Rules(4, 5, 3, True), 4),
    (Rules(4, 4, 4, True), 6),  # Here and on the next two cylinders, a line is a whole ring.
    (Rules(5, 4, 5, True), 12),
    (Rules(6, 4, 6, True), 16),
    (Rules(5, 5, 4, True), 15),
    (Rules(6, 5, 5), 21),
    (Rules(7, 5, 5, True), 26),
    (Rules(7, 6, 6), 33),
]


def claim_of(rules, moves, outcome="draw"):
    return Claim(rules.width, rules.height, moves, outcome, rules.connect, rules.cylinder)


def rules_of(claim):
    return Rules(claim.width, claim.height, claim.connect, claim.cylinder)


def outcome_of(moves, *rules):
    score = oracle.score(moves, *rules)
    return "win" if score > 0 else "loss" if score < 0 else "draw"


def best_column(claim):
    """A chooser for `write` that plays perfectly, whether or not the claim is true."""

    def choose(mine, theirs):
        me = 1 + (mine | theirs).bit_count() % 2
        cells = [[1 << (x * (claim.height + 1) + y) for y in range(claim.height)] for x in range(claim.width)]
        board = tuple(
            tuple(me if c & mine else 3 - me for c in column if c & (mine | theirs)) for column in cells
        )
        scores = oracle.board_scores(board, claim.height, claim.connect, claim.cylinder)
        return scores.index(max(score for score in scores if score is not None))

    return choose


@cache
def small_proofs():
    """True claims, and their files."""
    rng, proofs = random.Random(15), []
    for rules, plies in SHAPES:
        for number in range(4 if rules.is_variant else 8):
            moves = oracle.random_game(rng, plies + number % 2, *rules, quiet=plies - 8)
            claim = claim_of(rules, moves, outcome_of(moves, *rules))
            proofs.append((claim, write(claim, best_column(claim))))
    return proofs
