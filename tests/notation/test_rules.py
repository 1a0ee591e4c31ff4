"""Reading and drawing positions under other rules."""

import json
import random
from xml.etree import ElementTree

import numpy as np
import oracle
import pytest

from marlin import InputError, Position, Rules
from marlin.notation.svg import board_svg, winning_cells

VARIANTS = [Rules(7, 6, 3), Rules(7, 6, 5), Rules(7, 6, 4, True), Rules(9, 7, 6, True), Rules(4, 5, 4, True)]
ACROSS_THE_SEAM = "6677112"  # X has f1, g1, a1 and b1


def finished_game(rng, rules):
    """The moves of a random game to its end, and whether it was won, by the oracle."""
    board, moves = ((),) * rules.width, ""
    while columns := [c for c in range(rules.width) if len(board[c]) < rules.height]:
        column, player = rng.choice(columns), 1 + len(moves) % 2
        won = oracle.wins(board, column, player, rules.connect, rules.cylinder)
        board, moves = oracle.drop(board, column, player), moves + str(column + 1)
        if won:
            return moves, True
    return moves, False


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_every_form_is_read_under_the_rules(rules):
    rng, stated = random.Random(0), rules._asdict()
    other = {"connect": rules.connect, "cylinder": rules.cylinder}
    for _ in range(10):
        moves, won = finished_game(rng, rules)
        game = Position(moves, *rules)
        link = f"/?pos={moves}&size={rules.size}&connect={rules.connect}&cylinder={rules.cylinder:d}"
        readings = [
            Position.parse(" ".join(moves), **stated),
            Position.parse(str(game), first="X", **other),  # a grid tells its own size
            Position.parse(link),
            Position.parse(link, **stated),
            Position.parse(json.dumps({"moves": moves, "size": rules.size} | other)),
            Position.from_array(game.to_array("kaggle"), "kaggle", **stated),
            Position.from_array(game.to_array("openspiel"), "openspiel", **other),
        ]
        assert readings == [game] * len(readings)
        assert {reading.winner is not None for reading in readings} == {won}


@pytest.mark.parametrize(
    "fields",
    [
        {"inarow": 5},
        {"winLength": 5, "Width": 7, "board-height": 6},
        {"X in row": "5.0"},
        {"connect": np.int8(5), "cylinder": np.False_},
        {"input_connect": 5, "connect": None, "cylinder": float("nan"), "size": "84x84"},
        {"configuration": {"inarow": 5, "rows": 6, "columns": 7}},
        {"configuration": "{'inarow': 5}"},
        {"configuration": {"openSpielGameParameters": {"x_in_row": 5}}},
        {"configuration": {"openSpielGameString": "connect_four(rows=6,x_in_row=5)"}},
    ],
    ids=str,
)
def test_a_record_states_its_rules(fields):
    assert Position.parse({"moves": "11223344"} | fields) == Position("11223344", connect=5)


def test_a_replay_is_played_under_its_rules():
    game = "112233445"
    boards = [Position(game[:ply], connect=5).to_array("kaggle").tolist() for ply in range(len(game) + 1)]
    steps = [[{"observation": {"board": board}}] for board in boards]
    assert Position.parse({"configuration": {"inarow": 5}, "steps": steps}).moves == game


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ({"moves": "4", "inarow": 5}, {"connect": 4}, "inarow is 5, but --connect is 4"),
        ({"moves": "4", "connect": 3, "configuration": {"inarow": 5}}, {}, "inarow is 5, but connect is 3"),
        ({"moves": "?pos=4&connect=3", "x_in_row": 5}, {}, "connect is 3, but x_in_row is 5"),
        ({"moves": "4", "cylinder": "FALSE"}, {"cylinder": True}, "cylinder is off, but --cylinder is on"),
        (
            {"moves": "4", "size": "9x7"},
            {"width": 7, "connect": 5},
            "the width of size is 9, but the width of --size is 7",
        ),
        ({"moves": "4", "columns": 5, "rows": "n/a"}, {}, "rows must be a whole number, not 'n/a'"),
        ("?pos=4&cylinder=1", {"cylinder": False}, "cylinder is on, but --cylinder is off"),
        ("?pos=4&cylinder=maybe", {}, "1 or 0, but cylinder is 'maybe'"),
        ("?pos=4&connect=9", {}, "3 to 6 in a row, but connect is 9"),
        ("?pos=4&size=4x4&connect=5&cylinder=1", {}, "too narrow"),
        ("4", {"connect": 0}, "must be 3 to 6"),
        ("4", {"cylinder": "no"}, "must be True or False"),
        (ACROSS_THE_SEAM + "3", {"cylinder": True}, "X won on move 7"),
        ("OOO..../XXX....", {"connect": 3}, "Both players have three in a row"),
        (
            "O....OO/XX.O.XX",
            {"cylinder": True, "first": "X"},
            "X has four in a row, but by the disc count O moved last",
        ),
    ],
)
def test_refusals_name_the_cause(text, options, message):
    with pytest.raises(InputError, match=message):
        Position.parse(text, **options)


@pytest.mark.parametrize(
    ("position", "cells"),
    [
        (Position(ACROSS_THE_SEAM, cylinder=True), [(0, 0), (1, 0), (5, 0), (6, 0)]),
        (Position("7112422", connect=3, cylinder=True), [(0, 1), (1, 2), (6, 0)]),
        (Position("112233445", connect=5), [(column, 0) for column in range(5)]),
        (Position("1122334", connect=5), []),
        (Position(ACROSS_THE_SEAM), []),
    ],
    ids=repr,
)
def test_a_picture_marks_the_winning_line(position, cells):
    assert winning_cells(position) == cells
    assert board_svg(position).count('class="four"') == len(cells)


def test_a_picture_names_its_rules():
    def shown(position):
        picture = ElementTree.fromstring(board_svg(position))
        return {part.get("class"): part.text for part in picture if part.get("class") in ("rules", "seam")}

    assert shown(Position("4")) == {}
    assert shown(Position("4", connect=3)) == {"rules": "Three in a row"}
    assert shown(Position("4", cylinder=True)) == {"rules": "Connect Four on a cylinder", "seam": None}
