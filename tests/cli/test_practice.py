import json
import sqlite3
from contextlib import closing

import oracle
import pytest
from running import marlin

SMALL = ("--size", "5x4", "--threads", "1")
GAME = "3331121324255152544"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MARLIN_DATA_DIR", str(tmp_path))
    return tmp_path


def test_puzzles_are_printed_or_played(folder):
    options = ("puzzles", "--count", 2, "--seed", 1, "--motif", "odd-threat", "--difficulty", "easy", *SMALL)
    first, second = json.loads(marlin(*options, "--json").out)["puzzles"]
    assert (first["motif"], first["difficulty"], list(folder.iterdir())) == ("odd threat", "easy", [])
    scores = oracle.scores(first["moves"], 5, 4)
    assert [column for column, score in enumerate(scores, 1) if score and score > 0] == first["solution"]

    out, err, status = marlin(*options, stdin=f"9\nwhat\n?\n{first['solution'][0]}\n?\n?\n?\n")
    assert status == 0 and "no column '9'" in err and "Unknown command 'what'" in err
    assert "Solved." in out and f"Hint: Play column {second['solution'][0]}." in out
    assert "Puzzles: 1 solved, 1 failed. Drills: 0 solved, 0 failed; 0 of 1 due. The next is due" in out


def test_a_mistake_is_drilled_and_then_rests():
    assert "Nothing to drill yet" in marlin("drill").out
    out, _, status = marlin("drill", "--from", GAME, "--as", "O", *SMALL, stdin="2\n")
    assert status == 0 and "New drills: 1." in out and "Drill 1 (mistake): O to play and draw." in out
    assert "Drills: 1 solved, 0 failed; 0 of 1 due." in marlin("drill").out


def test_a_link_gives_the_mistakes_of_its_whole_game():
    link = f"http://localhost/?pos={GAME[:3]}&size=5x4#game={GAME}"
    assert "New drills: 1." in marlin("drill", "--from", link, "--as", "O", "--count", 0, "--threads", 1).out


def test_leaving_a_repertoire_drill_records_nothing():
    out = marlin("drill", "--repertoire", 2, stdin="q\n").out
    assert (
        "Drill 1 (repertoire): X to play and win." in out and "Drills: 0 solved, 0 failed; 2 of 2 due." in out
    )


def test_a_game_without_a_puzzle_says_so():
    out, err, status = marlin("puzzles", "--from", GAME, "--as", "X", "--json", *SMALL)
    assert (json.loads(out), status) == ({"puzzles": []}, 0) and "No mistake" in err


def test_a_failed_puzzle_comes_back_under_its_own_rules(folder):
    words = "Four in a row wins. The board wraps: column 5 is next to column 1."
    out = marlin("puzzles", "--count", 1, "--seed", 1, "--cylinder", *SMALL, stdin="?\n?\n?\n").out
    assert words in out and "0 solved, 1 failed" in out
    with closing(sqlite3.connect(folder / "progress.sqlite")) as database, database:
        database.execute("UPDATE drills SET due = 0")
    answer = out.partition("Play column ")[2][0]
    out = marlin("drill", "--threads", 1, stdin=f"{answer}\n").out
    assert words in out and ("Solved." in out or "Right." in out)


def test_a_drill_can_be_skipped_or_removed_and_so_can_a_repertoire():
    out = marlin("drill", "--repertoire", 2, stdin="skip\nremove\n").out
    assert "Drills: 0 solved, 0 failed; 0 of 1 due." in out
    out = marlin("drill", "--repertoire", 0).out
    assert "Removed: 1." in out and "0 of 0 due." in out


def test_a_damaged_drill_is_named_and_the_rest_are_set(folder):
    marlin("drill", "--repertoire", 2, "--count", 0)
    with closing(sqlite3.connect(folder / "progress.sqlite")) as database, database:
        database.execute("UPDATE drills SET card = '{', moves = iif(rowid = 1, 'x', moves)")
    out, err, status = marlin("drill", stdin="?\n?\n?\n")
    assert status == 0 and "0 solved, 1 failed; 0 of 1 due" in out and "are passed over: 1." in err
