"""What is said of a best move agrees with the oracle's scores."""

import random

import oracle
from review.games import OracleSolver, careless_game

from marlin import Position, Rules
from marlin.review.reasons import for_good_move

RULES = Rules(5, 4)
# What each phrase claims of the move's score, and of the best among the other moves.
CLAIMS = {
    "is the only move that wins": lambda score, others: score > 0 >= others,
    "is the only move that does not lose": lambda score, others: score == 0 > others,
    "wins as soon as any move": lambda score, others: score >= others > 0,
    "holds out as long as any move": lambda score, others: 0 > score >= others,
    "holds the draw": lambda score, others: score == others == 0,
}


def test_a_best_move_is_given_its_true_outcome():
    rng, seen = random.Random(26), set()
    for _ in range(50):
        game = careless_game(rng, RULES, 9).moves
        for ply in range(9, len(game)):
            position, scores = Position(game[:ply], *RULES), oracle.scores(game[:ply], *RULES)
            *others, best = sorted(position.legal_moves, key=scores.__getitem__)
            text = for_good_move(position, best, OracleSolver().move_bounds(position)).text
            for phrase, holds in CLAIMS.items():
                if phrase in text:
                    assert holds(scores[best], scores[others[-1]]), (position, text)
                    seen.add(phrase)
    assert seen == set(CLAIMS)
