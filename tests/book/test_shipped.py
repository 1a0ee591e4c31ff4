import os

import pytest

from marlin import Position
from marlin.book import SHIPPED_PATH, shipped_book
from marlin.books.audit import Audit, count_entries
from marlin.position import bitboards

# The well-known score of each column.
KNOWN_ANSWERS = {
    "": (-2, -1, 0, 1, 0, -1, -2),
    "4": (-4, -2, -2, -1, -2, -2, -4),
    "4433": (-3, 18, 2, 2, 18, -3, -4),
    "4453": (-5, -5, -2, -3, -4, -2, -2),
}


@pytest.fixture(scope="module")
def book():
    book = shipped_book()
    assert book is not None, f"{SHIPPED_PATH} is missing"
    return book


def score(book, position):
    return book.score(*bitboards(position)[1:])


def test_it_is_whole_and_small(book):
    counts = count_entries(book)
    assert (str(book.geometry), book.depth) == ("7x6", 12)
    assert [count.unknown for count in counts] == [0] * 13
    assert [sum(counts[ply]) for ply in (8, 10, 12)] == [91_295, 809_464, 5_832_236]
    assert os.path.getsize(SHIPPED_PATH) <= 12_000_000


def test_every_score_agrees_with_its_childrens_up_to_the_first_players_win(book):
    Audit(book).check_entries()
    assert book.score(0, 0) == 1


@pytest.mark.parametrize(("moves", "columns"), KNOWN_ANSWERS.items())
def test_known_answers(book, moves, columns):
    assert score(book, Position(moves)) == max(columns)
    assert tuple(-score(book, Position(moves).play(column)) for column in range(7)) == columns


def test_a_win_in_one_and_a_position_that_another_book_had_wrong(book):
    assert score(book, Position("121212")) == 18
    assert score(book, Position("226744515337")) == 7


def test_pons_sets(book, public_data):
    lines = [
        line.split() for path in (public_data / "pons").iterdir() for line in path.read_text().splitlines()
    ]
    expected = {moves: int(answer) for moves, answer in lines if len(moves) <= book.depth}
    assert len(expected) > 2000
    assert {moves: score(book, Position(moves)) for moves in expected} == expected


def test_uci_sample(book, public_data):
    rows = [line.split(",") for line in (public_data / "uci-sample.data").read_text().split()]
    assert len(rows) > 1000
    for *cells, outcome in rows:
        x, o = (
            sum(book.geometry.cell(*divmod(place, 6)) for place, cell in enumerate(cells) if cell == player)
            for player in "xo"
        )
        answer = book.score(x, x | o)
        assert ("win" if answer > 0 else "loss" if answer < 0 else "draw") == outcome
