"""Games to review, and a solver for them that needs no kernel."""

import oracle

from marlin import Bounds, Position


def sign(score):
    return (score > 0) - (score < 0)


def careless_game(rng, rules, start):
    """A game that goes on from a random opening, by a mix of good moves and random ones."""
    position = Position(oracle.random_game(rng, start, *rules), *rules)
    while not position.is_over:
        scores = oracle.scores(position.moves, *rules)
        good = [column for column in position.legal_moves if scores[column] >= 0]
        position = position.play(rng.choice(good if good and rng.random() < 0.5 else position.legal_moves))
    return position


class OracleSolver:
    """Answers under any rules."""

    nodes = 0

    def move_bounds(self, position, **limits):
        scores = oracle.scores(position.moves, *position.rules)
        return tuple(None if score is None else Bounds(score, score) for score in scores)

    def score_within(self, position, window, **limits):
        score = oracle.score(position.moves, *position.rules)
        return Bounds(score, score)

    def solve(self, position, **limits):
        return sign(oracle.score(position.moves, *position.rules))

    def best_line(self, position, **limits):
        if position.is_over:
            return ()
        column = max(position.legal_moves, key=oracle.scores(position.moves, *position.rules).__getitem__)
        return (column, *self.best_line(position.play(column)))
