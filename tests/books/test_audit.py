import pytest

from marlin import BookError, Position, Solver
from marlin.book import Book
from marlin.book.format import NO_POSITION, SCORE_BIAS, UNKNOWN, encode
from marlin.books.audit import Audit, count_entries
from marlin.books.build import Build
from marlin.books.openings import Openings
from marlin.game.geometry import geometry_of
from marlin.runner.workers import Workers

SIZE, DEPTH = geometry_of(5, 4), 7


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "5x4.book"
    Build(SIZE, DEPTH, path).run(Workers(1), 8)
    return Book(path)


@pytest.fixture(scope="module")
def layers():
    return Openings(SIZE, DEPTH).layers


@pytest.fixture
def altered(book, tmp_path):
    """Makes a copy of the book with one slot changed, and checksums that hold."""

    def alter(slot, code):
        directory, codes = book.file.contents()
        path = tmp_path / "altered.book"
        path.write_bytes(encode(SIZE, DEPTH, directory, codes[:slot] + bytes([code]) + codes[slot + 1 :]))
        return Book(path)

    return alter


def test_a_right_book_passes(book):
    audit = Audit(book)
    audit.check_entries()
    positions = audit.sample(50, seed=1)
    assert len(set(positions)) == 50
    audit.check_afresh(positions, Solver(table_mb=8, book=False))


@pytest.mark.parametrize(
    ("code", "fault"),
    [(SCORE_BIAS + 1, "disagrees with its children's"), (NO_POSITION, "no entry"), (255, "do not allow")],
)
def test_a_wrong_entry_is_named(altered, code, fault):
    with pytest.raises(BookError, match=f"the empty board has .*{fault}"):
        Audit(altered(0, code)).check_entries()


def test_a_missed_win_in_one_is_found(altered, layers):
    slot = layers[DEPTH].slot[layers[DEPTH].wins_at_once][0]
    with pytest.raises(BookError, match=r"position \d{7} has a score that the rules do not allow"):
        Audit(altered(slot, SCORE_BIAS)).check_entries()


def test_an_entry_for_no_position_is_found(book, altered):
    with pytest.raises(BookError, match="cannot arise"):
        Audit(altered(book.file.contents()[1].index(NO_POSITION), UNKNOWN)).check_entries()


def test_a_search_finds_a_wrong_score(altered):
    with pytest.raises(BookError, match="has the score 1, but a search proves 0"):
        Audit(altered(0, SCORE_BIAS + 1)).check_afresh([Position("", 5, 4)], Solver(table_mb=8, book=False))


def test_a_loss_sooner_than_the_next_move_is_found(altered, layers):
    """With 7 of 20 cells filled, a loss to X's fifth disc scores -6, and none is sooner."""
    slot = layers[DEPTH].slot[~layers[DEPTH].wins_at_once][0]
    with pytest.raises(BookError, match=r"position \d{7} has a score that the rules do not allow"):
        Audit(altered(slot, SCORE_BIAS - 7)).check_entries()


def test_a_position_with_no_score_is_not_sampled(book, altered, layers):
    slot = layers[DEPTH].slot[~layers[DEPTH].wins_at_once][0]
    whole, partial = (len(Audit(each).sample(10**6, seed=1)) for each in (book, altered(slot, UNKNOWN)))
    assert partial == whole - 1


def test_a_score_that_is_not_known_is_no_fault(altered):
    Audit(partial := altered(0, UNKNOWN)).check_entries()
    assert count_entries(partial)[0] == (0, 0, 0, 1)
