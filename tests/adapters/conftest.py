import random

import oracle
import pytest

from marlin import Solver
from marlin.book import shipped_book


@pytest.fixture(scope="session")
def solver():
    return Solver(table_mb=64)


@pytest.fixture(scope="session")
def openings():
    """Late 7x6 positions, each with the result for X that the oracle proves: 1, 0 or -1."""
    games = [oracle.random_game(random.Random(seed), 30 + seed % 2) for seed in range(12)]
    scores = {moves: oracle.score(moves) * (-1) ** len(moves) for moves in games}
    return [([int(name) - 1 for name in moves], (score > 0) - (score < 0)) for moves, score in scores.items()]


@pytest.fixture(scope="session")
def full_book():
    """Games from the empty board take minutes without the shipped book."""
    book = shipped_book()
    if book is None or book.score(0, 0) is None:
        pytest.skip("the shipped opening book is missing or incomplete")
