"""The positions that these tests share, and what the oracle says of them."""

from pathlib import Path

import oracle

STORED = Path(__file__).parent / "stored"
SECOND = STORED / "second"
BOOK = STORED / "whole.book"
"""4x4, to ply 5. The oracle can solve the whole of that board."""
BOOK_DEPTH = 5
BUILD = ("book", "build", "--size", "4x4", "--depth", BOOK_DEPTH, "--threads", 1, "--table-mb", 1)

LATE = "121267552272621176347753461337"
"""7x6, X to move. It needs a search, has a full column, and has one best move."""
SMALL = "241123"
"""4x4, X to move, with one best move."""
GAME = "14343442323"
"""4x4, finished. O loses the draw on move 8."""

THREE = 5, 4, 3
THREE_OPTIONS = "--size", "5x4", "--connect", 3

LABEL_JOBS = {
    "games.csv": (),
    "boards.jsonl": (
        *("--size", "4x4", "--layout", "signed", "--first", "-1", "--zero-based"),
        *("--field", "cells", "--time-limit", "600"),
    ),
}
"""The input and the options of each half-done job. The second has every option that a journal names."""


def sign(score):
    return (score > 0) - (score < 0)


def best(scores):
    """The best columns, from 0."""
    top = max(score for score in scores if score is not None)
    return tuple(column for column, score in enumerate(scores) if score == top)


def from_one(columns):
    return [column + 1 for column in columns]


def from_zero(moves):
    return "".join(str(int(name) - 1) for name in moves)


def grid(moves, width=7, height=6, symbols=(0, 1, 2)):
    """The cells by row, top row first."""
    columns = [(*discs, *[0] * height) for discs in oracle.columns_of(moves, width)]
    return [[symbols[discs[row]] for discs in columns] for row in reversed(range(height))]


def signed(moves):
    """A 4x4 board that needs ``--layout signed --first -1``."""
    return grid(moves, 4, 4, (0, -1, 1))


def label(moves, width=7, height=6):
    """The fields that ``marlin label`` adds to a good row."""
    scores, score = oracle.scores(moves, width, height), oracle.score(moves, width, height)
    return {
        "score": score,
        "scores": list(scores),
        "best_moves": from_one(best(scores)),
        "outcome": ("draw", "win", "loss")[sign(score)],
        "error": None,
    }


def assert_holds(found, **expected):
    """A mapping has these fields with these values. It may have more."""
    assert {name: found[name] for name in expected} == expected


def assert_has(found, **expected):
    """An object has these attributes with these values."""
    assert {name: getattr(found, name) for name in expected} == expected


def assert_perfect(line, moves, width=7, height=6):
    """These columns, from 0, are best play to the end of the game."""
    for number, column in enumerate(line, 1):
        assert column in best(oracle.scores(moves, width, height))
        won = oracle.wins(oracle.columns_of(moves, width), column, 1 + len(moves) % 2)
        moves += str(column + 1)
        assert (won or len(moves) == width * height) == (number == len(line))
    assert line


def assert_reviews_the_game(review):
    """This is the JSON form of a review of `GAME`."""
    assert_holds(review, game=GAME, size="4x4", result="1-0", deciding_move=8, proven=True)
    assert len(review["moves"]) == len(review["chart"]) == len(GAME)
    for ply, move in enumerate(review["moves"]):
        scores, column = oracle.scores(GAME[:ply], 4, 4), int(GAME[ply]) - 1
        assert_holds(move, number=ply + 1, player="XO"[ply % 2], column=column + 1, proven=True)
        assert_holds(move, scores=list(scores), score=scores[column], best_moves=from_one(best(scores)))
        assert move["best_score"] == oracle.score(GAME[:ply], 4, 4)
        better = [other for other, score in enumerate(scores) if score is not None and score > scores[column]]
        assert sorted(move["better_moves"]) == from_one(better)
        assert (move["verdict"] in ("best", "forced")) == (not better)
        assert move["reason"] and {"motif", "cells", "line"} <= move.keys()
        assert review["chart"][ply] == scores[column] * (-1) ** ply
    assert review["moves"][8 - 1]["verdict"] == "lost the draw"
    assert review["accuracy"]["X"] == 100 > review["accuracy"]["O"]
