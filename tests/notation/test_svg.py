import random
from xml.etree import ElementTree

import oracle
import pytest

from marlin import Position
from marlin.game.cells import places
from marlin.notation.svg import board_svg, winning_cells
from marlin.position import bitboards

SVG = "{http://www.w3.org/2000/svg}"


def drawn(position):
    """The cells of each kind in the picture, read back from their coordinates."""
    shapes = [c for c in ElementTree.fromstring(board_svg(position)).iter(f"{SVG}circle") if c.get("class")]
    xs = sorted({int(shape.get("cx")) for shape in shapes})
    ys = sorted({int(shape.get("cy")) for shape in shapes}, reverse=True)
    assert (len(xs), len(ys)) == (position.width, position.height)
    cells = {kind: set() for kind in ("empty", "x", "o", "last", "four")}
    for shape in shapes:
        cells[shape.get("class")].add((xs.index(int(shape.get("cx"))), ys.index(int(shape.get("cy")))))
    return cells


def test_the_running_example():
    cells = drawn(Position("4453"))
    assert (cells["x"], cells["o"]) == ({(3, 0), (4, 0)}, {(3, 1), (2, 0)})
    assert (cells["last"], cells["four"], len(cells["empty"])) == ({(2, 0)}, set(), 38)


@pytest.mark.parametrize(("width", "height"), [(4, 4), (7, 6), (8, 7), (12, 9), (4, 31)])
def test_every_disc_is_drawn_in_its_cell(width, height):
    moves = oracle.random_game(random.Random(1), 12, width, height)
    board = oracle.columns_of(moves, width)
    cells = drawn(Position(moves, width, height))
    for kind, player in (("x", 1), ("o", 2)):
        owned = {(c, r) for c, discs in enumerate(board) for r, owner in enumerate(discs) if owner == player}
        assert cells[kind] == owned


@pytest.mark.parametrize(
    ("moves", "four"),
    [
        ("4433221", {(0, 0), (1, 0), (2, 0), (3, 0)}),
        ("12121232", {(1, 0), (1, 1), (1, 2), (1, 3)}),
        ("12233434474", {(0, 0), (1, 1), (2, 2), (3, 3)}),
        ("76655454414", {(6, 0), (5, 1), (4, 2), (3, 3)}),
        ("112244553", {(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)}),
    ],
)
def test_the_winning_discs_are_ringed(moves, four):
    assert drawn(Position(moves))["four"] == four == set(winning_cells(Position(moves)))


def test_threats_of_both_players_include_cells_that_cannot_be_played_yet():
    position = Position("443322")
    geometry, mine, occupied = bitboards(position)
    assert places(geometry, geometry.threats_of(1, mine, occupied)) == [(0, 0), (4, 0)]
    assert places(geometry, geometry.threats_of(2, mine, occupied)) == [(0, 1), (4, 1)]


@pytest.mark.parametrize(
    ("moves", "title"),
    [
        ("", "Connect Four before the first move: X to move"),
        ("4", "Connect Four after 4: O to move"),
        ("4433221", "Connect Four after 4433221: X has won"),
    ],
)
def test_the_title_says_how_the_game_stands(moves, title):
    assert ElementTree.fromstring(board_svg(Position(moves))).find(f"{SVG}title").text == title


def test_wide_boards_name_their_columns_by_letter():
    picture = ElementTree.fromstring(board_svg(Position("j", 10, 4)))
    assert "".join(text.text for text in picture.iter(f"{SVG}text")) == "abcdefghij"


def test_a_notebook_gets_the_picture():
    assert Position("4453")._repr_svg_() == board_svg(Position("4453"))
