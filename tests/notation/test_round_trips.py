"""Every form, written here from the oracle's board, reads back as the position it came from."""

import json

import numpy as np
import oracle
import pytest
from encoded import to_grids
from hypothesis import given, settings
from hypothesis import strategies as st

from marlin import Position
from marlin.notation import LAYOUTS, read_position

LETTERS = "abcdefghijkl"
SIZES = [(7, 6), (7, 6), (7, 6), (4, 4), (5, 4), (6, 7), (8, 8), (9, 7), (10, 4), (12, 9), (4, 31)]
few = settings(max_examples=25)


class Game:
    """A random game of any length, which may be finished."""

    def __init__(self, rng, width, height):
        self.width, self.height, self.size = width, height, {"width": width, "height": height}
        self.columns, self.squares, self.board = [], [], ((),) * width
        for ply in range(rng.randint(0, width * height)):
            free = [column for column in range(width) if len(self.board[column]) < height]
            quiet = [column for column in free if not oracle.wins(self.board, column, 1 + ply % 2)]
            column = rng.choice(quiet if quiet and rng.random() < 0.9 else free)
            self.board = oracle.drop(self.board, column, 1 + ply % 2)
            self.columns.append(column)
            self.squares.append(f"{LETTERS[column]}{len(self.board[column])}")
            if column not in quiet:
                break
        self.moves = "".join(oracle.NAMES[width > 9][column] for column in self.columns)
        self.numbers = [str(column + 1) for column in self.columns]
        self.stacks = [[*stack, *[0] * (height - len(stack))] for stack in self.board]
        self.rows = [list(row) for row in zip(*self.stacks, strict=True)][::-1]

    def __repr__(self):
        return f"{self.moves!r} on {self.width}x{self.height}"

    def drawn(self, symbols, gap="", left="", right=""):
        return [left + gap.join(symbols[owner] for owner in row) + right for row in self.rows]

    def is_reached_by(self, position):
        return (position.width, position.height) == (self.width, self.height) and (
            oracle.columns_of(position.moves, self.width) == self.board
        )

    def array(self, layout):
        grid, mover = np.array(self.rows), 1 + len(self.moves) % 2
        return {
            "kaggle": grid.ravel(),
            "pettingzoo": np.stack([grid == mover, grid == 3 - mover], axis=2).astype(int),
            "openspiel": np.array([grid[::-1] == owner for owner in (1, 2, 0)]).astype(float),
            "openspiel-egocentric": np.array([grid[::-1] == owner for owner in (3 - mover, mover, 0)]) * 1.0,
            "uci": np.array(["bxo"[owner] for stack in self.stacks for owner in stack]),
            "signed": (grid == 1) * 1.0 - (grid == 2),
            "columns": np.array(self.stacks),
        }[layout]


def games(sizes=SIZES):
    return st.builds(
        lambda rng, size: Game(rng, *size), st.randoms(use_true_random=True), st.sampled_from(sizes)
    )


def numbered(moves, together, gap=" "):
    return [
        f"{number}.{gap}{' '.join(moves[start : start + together])}"
        for number, start in enumerate(range(0, len(moves), together), 1)
    ]


MOVE_LISTS = {
    "own": lambda game: game.moves,
    "spaces": lambda game: " ".join(game.numbers),
    "commas": lambda game: ",".join(game.numbers),
    "json": lambda game: f"[{', '.join(game.numbers)}]",
    "floats": lambda game: ", ".join(f"{number}.0" for number in game.numbers),
    "letters": lambda game: "".join(LETTERS[column] for column in game.columns),
    "capitals": lambda game: " ".join(LETTERS[column].upper() for column in game.columns),
    "squares": lambda game: " ".join(game.squares),
    "pairs": lambda game: " ".join(numbered(game.squares, 2)),
    "newest first": lambda game: "\r\n".join(numbered(game.squares, 2)[::-1]),
    "little golem": lambda game: " ".join(numbered(game.numbers, 1, gap="")),
    "link": lambda game: f"https://connect4.gamesolver.org/en/?pos={game.moves}",
    "link with more": lambda game: f"example.org/play?level=3&moves={game.moves}#board",
}


@pytest.mark.parametrize("form", MOVE_LISTS)
@few
@given(games())
def test_move_lists(form, game):
    reading = read_position(MOVE_LISTS[form](game), **game.size)
    assert (reading.position.moves, reading.recovered) == (game.moves, False)


@given(games())
def test_zero_based_lists(game):
    for text in (", ".join(map(str, game.columns)), " ".join(map(str, game.columns)), game.columns):
        assert Position.parse(text, zero_based=True, **game.size).moves == game.moves


KEYCAPS = "".join(f"{digit}\ufe0f\u20e3" for digit in range(1, 10)) + "🔟"
GRIDS = {
    "display": lambda game: [str(Position(game.moves, **game.size))],
    "dots": lambda game: game.drawn(".xo"),
    "spaced": lambda game: game.drawn(".XO", " "),
    "underscores": lambda game: game.drawn("_XO"),
    "dashes": lambda game: game.drawn("-XO", " "),
    "colours": lambda game: [*game.drawn(".RY", " ", "|", "|"), "=" * 9, " ".join(LETTERS[: game.width])],
    "digits": lambda game: game.drawn("012"),
    "slashes": lambda game: ["/".join(game.drawn("012"))],
    "signed": lambda game: game.drawn(["0", "1", "-1"], " "),
    "boxes": lambda game: [
        line for row in game.drawn(" XO", " │ ", "│ ", " │") for line in (row, "├" + "───┼" * game.width)
    ],
    "kaggle's drawing": lambda game: [
        line for row in game.drawn("012", " | ", "| ", " |") for line in ("+---" * game.width + "+", row)
    ],
    "csv": lambda game: game.drawn(["", "X", "O"], ","),
    "tabs": lambda game: game.drawn(["", "X", "O"], "\t"),
    "row numbers": lambda game: [
        f"{game.height - index:2} {row}" for index, row in enumerate(game.drawn(".XO", " ", "| ", " |"))
    ],
    "emoji": lambda game: [
        "🔴🟡"[len(game.moves) % 2] + " to move",
        *game.drawn(["⚪\ufe0f", "🔴", "🟡"]),
        KEYCAPS[: 3 * game.width],
    ],
    "codes": lambda game: game.drawn([":white_circle:", ":red_circle:", ":yellow_circle:"]),
    "lists": lambda game: [json.dumps(game.drawn(".XO"))],
}


@pytest.mark.parametrize("form", GRIDS)
@few
@given(games())
def test_grids(form, game):
    first = "red" if form in ("colours", "codes") else None
    reading = read_position("\n".join(GRIDS[form](game)), first=first, **game.size)
    assert game.is_reached_by(reading.position) and reading.recovered


@given(games())
def test_empty_top_rows_may_be_left_out(game):
    rows = [row for row in game.drawn(".XO") if row.strip(".")]
    assert game.is_reached_by(Position.parse("\n".join(rows), **game.size))


@given(games())
def test_x_may_be_the_side_to_move(game):
    rows = game.drawn(".ox" if len(game.moves) % 2 else ".xo")
    assert game.is_reached_by(Position.parse("\n".join(rows), **game.size))


@given(games())
def test_gravity_turns_a_grid_over(game):
    if any(0 < len(stack) < game.height for stack in game.board):
        reading = read_position("\n".join(game.drawn(".XO")[::-1]), first="X", **game.size)
        assert game.is_reached_by(reading.position)
        assert any("from the bottom" in note for note in reading.assumptions)


@given(games([(5, 4), (6, 7), (8, 8), (12, 9), (4, 31)]))
def test_a_display_tells_its_size(game):
    assert game.is_reached_by(Position.parse(str(Position(game.moves, **game.size))))


@pytest.mark.parametrize("layout", LAYOUTS)
@few
@given(games())
def test_arrays(layout, game):
    array = game.array(layout)
    written = Position(game.moves, **game.size).to_array(layout)
    assert written.shape == array.shape and (written == array).all()
    for form in (array, array.tolist(), array.ravel()):
        assert game.is_reached_by(Position.from_array(form, layout=layout, **game.size))
        assert to_grids([form, form], layout, **game.size).tolist() == [game.rows] * 2
    for text in (str(array), repr(array), json.dumps(array.tolist()), ",".join(map(str, array.ravel()))):
        assert game.is_reached_by(Position.parse(text, layout=layout, **game.size))


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "openspiel-egocentric"])
@few
@given(games([(7, 6)]))
def test_printed_arrays_need_no_layout(layout, game):
    if layout != "uci" or len(game.moves) < 42:
        assert game.is_reached_by(Position.parse(str(game.array(layout))))


@given(games())
def test_relative_colours_are_told_by_the_counts(game):
    """The idle agent's view, and +1 for the player who has just moved: only equal counts need `first`."""
    for layout, array in (
        ("pettingzoo", game.array("pettingzoo")[..., ::-1]),
        ("signed", -game.array("signed")),
    ):
        assert game.is_reached_by(Position.from_array(array, layout, first=2, **game.size))
        assert to_grids([array], layout, first=2, **game.size).tolist() == [game.rows]


@given(games())
def test_kaggle_replays(game):
    boards = [
        Position(game.moves[:ply], **game.size).to_array("kaggle") for ply in range(len(game.moves) + 1)
    ]
    steps = [[{"action": 0, "observation": {"board": board.tolist()}}, {"action": 0}] for board in boards]
    replay = {"configuration": {"rows": game.height, "columns": game.width, "inarow": 4}, "steps": steps}
    assert Position.parse(json.dumps(replay, indent=1)).moves == game.moves
