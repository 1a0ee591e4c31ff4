import runpy
from pathlib import Path

from marlin import Position, Solver
from marlin.review import review_game
from marlin.review.diagram import diagram_of


def test_the_manual_has_the_pictures_that_marlin_draws():
    script = runpy.run_path(Path(__file__).parents[2] / "docs" / "images" / "motifs.py")
    for path, picture in script["pictures"]():
        assert path.read_text(encoding="utf-8") == picture, path


def test_a_line_is_numbered_up_to_its_double_threat():
    (move,) = review_game(Position("44331"), Solver(threads=1), start=4).moves
    position, labels = diagram_of(move.position, move.why)
    assert (position.moves, labels) == ("443352", {(4, 0): "1", (1, 0): "2", (5, 0): "*"})
