"""Draw the pictures of docs/motifs.md: python docs/images/motifs.py"""

from pathlib import Path

from marlin import Position, Solver
from marlin.notation.svg import board_svg
from marlin.practice.puzzle import puzzle_at
from marlin.review.diagram import diagram_of
from marlin.review.searches import Searches

EXAMPLES = {
    "double threat": "3664324364467211",
    "forcing sequence": "43433373345651",
    "attack": "71115515344443425627",
    "odd threat": "61164261255444",
    "even threat": "3454314453443655356",
    "follow-up": "53524255763224662",
    "pairing": "465441563245147345125123",
}


def pictures():
    """Each picture's path and its content."""
    searches = Searches(Solver())
    for motif, moves in EXAMPLES.items():
        puzzle = puzzle_at(Position(moves), searches)
        assert puzzle.motif == motif
        path = Path(__file__).with_name(f"{motif.replace(' ', '-')}.svg")
        yield path, board_svg(*diagram_of(puzzle.position, puzzle.idea)) + "\n"


if __name__ == "__main__":
    for path, picture in pictures():
        path.write_text(picture, encoding="utf-8")
