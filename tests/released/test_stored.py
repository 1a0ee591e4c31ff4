"""The release's books, labelled files and journals open whole, and its half-done jobs resume."""

import csv
import json
import shutil

import numpy as np
import oracle
import pytest
from released.samples import BOOK, BOOK_DEPTH, BUILD, LABEL_JOBS, STORED, assert_holds, label
from running import marlin

from marlin import Position, Solver

ROWS_DONE = {"games.csv": 8, "boards.jsonl": 8}
"""The rows in each journal's whole records."""
MARKS = 111
"""The positions in the whole records of the book's journal."""


@pytest.fixture(scope="module")
def plies():
    """A move string for each position of the book, mirror images apart, ply by ply."""
    plies = [[""]]
    for _ in range(BOOK_DEPTH):
        children = [moves + name for moves in plies[-1] for name in "1234" if moves.count(name) < 4]
        plies.append(list({oracle.columns_of(moves, 4): moves for moves in children}.values()))
    return plies


def wrong_in(book, games):
    """The positions whose scores the oracle disputes, mirror images merged. The book must hold them all."""
    solver = Solver(book=book)
    wrong = [moves for moves in games if solver.solve(Position(moves, 4, 4)) != oracle.score(moves, 4, 4)]
    assert solver.nodes == 0
    return {min(board, board[::-1]) for board in (oracle.columns_of(moves, 4) for moves in wrong)}


def test_a_book_is_whole(plies):
    assert not any(wrong_in(BOOK, games) for games in plies)


def test_a_half_built_book_is_a_book(plies):
    solver = Solver(book=STORED / "half.book")
    scores = solver.solve_many(Position(moves, 4, 4) for moves in plies[-1])
    assert scores == [oracle.score(moves, 4, 4) for moves in plies[-1]]
    assert solver.nodes > 0


@pytest.mark.parametrize("suffix", ["book", "book.journal"])
def test_a_build_resumes(suffix, plies, tmp_path):
    for name in ("half", "marked"):
        shutil.copy(STORED / f"{name}.{suffix}", tmp_path)
        assert marlin(*BUILD, "--output", tmp_path / f"{name}.book").status == 0
    assert not list(tmp_path.glob("*.journal"))
    assert not any(wrong_in(tmp_path / "half.book", games) for games in plies)
    assert (tmp_path / "half.book").read_bytes() == BOOK.read_bytes()
    # Each planted score is still there, so no finished position was solved again.
    assert len(wrong_in(tmp_path / "marked.book", plies[-1])) == MARKS


def test_a_snapshot_of_a_journal(tmp_path):
    shutil.copy(STORED / "half.book.journal", tmp_path)
    assert marlin(*BUILD, "-o", tmp_path / "half.book", "--snapshot", tmp_path / "so-far.book").status == 0
    assert (tmp_path / "so-far.book").read_bytes() == (STORED / "half.book").read_bytes()


def expected_rows(source):
    """Each row of a stored input, with the oracle's label."""
    lines = (STORED / source).read_text().splitlines()
    if source == "boards.jsonl":
        return [row | label(row["game"], 4, 4) for row in map(json.loads, lines)]
    refused = dict.fromkeys(label("", 4, 4)) | {"error": "Column 1 is full (move 7)"}
    return [
        row | (refused if row["moves"] == "1111111" else label(row["moves"])) for row in csv.DictReader(lines)
    ]


@pytest.mark.parametrize("source", LABEL_JOBS)
@pytest.mark.parametrize("name", ["half", "marked"])
def test_labelling_resumes(source, name, tmp_path):
    output = tmp_path / "out.jsonl"
    shutil.copy(STORED / f"{name}-{source.partition('.')[0]}.journal", f"{output}.journal")
    result = marlin("label", STORED / source, *LABEL_JOBS[source], "-o", output)
    expected = expected_rows(source)
    assert result.status == any(row["error"] for row in expected), result.err
    assert not list(tmp_path.glob("*.journal"))
    rows = map(json.loads, output.read_text().splitlines())
    for number, (row, right) in enumerate(zip(rows, expected, strict=True)):
        if name == "marked" and number < ROWS_DONE[source] and not right["error"]:
            assert row["scores"] == [None if score is None else -score - 1 for score in right["scores"]]
        else:
            assert_holds(row, **right)


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_a_labelled_file_opens(suffix):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    rows = map(json.loads, marlin("label", STORED / f"labelled.{suffix}", "-o", "-").out.splitlines())
    for row, right in zip(rows, expected_rows("games.csv"), strict=True):
        assert_holds(row, **right)
        assert (row["input_outcome"] or None) == right["outcome"]


def test_a_labelled_array_opens(tmp_path):
    stored, output = STORED / "labelled.npz", tmp_path / "again.npz"
    assert marlin("label", stored, "--layout", "kaggle", "-o", output).status == 0
    with np.load(stored) as old, np.load(output) as new:
        for name in old.files:
            np.testing.assert_array_equal(new[name], old[name], strict=True)
        games = [Position.from_array(board, "kaggle").moves for board in np.load(STORED / "boards.npy")]
        np.testing.assert_array_equal(new["scores"], np.array(list(map(oracle.scores, games)), float))
