import json
import re

import oracle
from running import marlin

GAME = "3331121324255152544"
SMALL = ("--size", "5x4", "--threads", "1")


def test_json_agrees_with_the_oracle():
    out, err, status = marlin("review", "--json", *SMALL, stdin=f"{GAME} 1-0\r\n".encode("utf-16"))
    review = json.loads(out)
    assert (err, status, len(review["moves"]), review["result"]) == ("", 0, len(GAME), "1-0")
    for ply, move in list(enumerate(review["moves"]))[9:]:
        scores = oracle.scores(GAME[:ply], 5, 4)
        assert (move["scores"], move["score"]) == (list(scores), scores[int(GAME[ply]) - 1])
    assert (review["moves"][9]["verdict"], review["deciding_move"]) == ("lost the draw", 10)


def test_text_has_the_moves_a_chart_and_a_summary(tmp_path):
    (tmp_path / "game.txt").write_text(GAME)
    out, _, status = marlin("review", tmp_path / "game.txt", *SMALL)
    assert status == 0 and "\x1b" not in out
    assert re.search(r"^  10 +O 4 +-1  lost the draw +2 .*threat on d3", out, re.MULTILINE)
    assert "       |         XXXXXXXXXX\n  draw +---------!---------\n" in out
    assert "X: accuracy 100%" in out and "Deciding move: 10, where O lost the draw." in out


def test_without_time_the_open_moves_are_marked():
    out, _, status = marlin("review", "4433221", "--size", "9x7", "--time-limit", "0")
    assert status == 0 and "not proven" in out and "Column 1 makes four in a row on a1" in out
    assert "  draw +??" in out and "raise --time-limit" in out


def test_a_board_is_reviewed_with_a_warning():
    _, err, status = marlin("review", "...O.../..OXX..", "--time-limit", "0")
    assert status == 0 and "A board has no move order" in err


def test_bad_games():
    for game, message in (("44332211", "X won on move 7"), ("", "no moves to review")):
        out, err, status = marlin("review", game)
        assert (out, status, err.count("\n")) == ("", 1, 1) and message in err


def test_a_file_of_games_is_summed_up_and_a_bad_row_named(tmp_path):
    (tmp_path / "games.csv").write_text(f"moves,note\n{GAME},a\n11111,b\n{GAME},c\n")
    out, err, status = marlin("review", tmp_path / "games.csv", "--as", "o", "--json", *SMALL)
    summary = json.loads(out)
    assert (status, summary["games"], list(summary["accuracy"])) == (0, 2, ["O"])
    assert [row["changed_outcome"] for row in summary["motifs"]] == [2]
    assert err.count("\n") == 1 and "Column 1 is full" in err


def test_a_link_brings_its_rules():
    link, rules = "http://localhost/?pos=4455112&size=5x4&cylinder=1", ("5x4", 4, True)
    review = json.loads(marlin("review", link, "--json", "--threads", 1).out)
    assert (review["size"], review["connect"], review["cylinder"], review["result"]) == (*rules, "1-0")
    out = marlin("review", "11223", "--connect", 3, *SMALL).out
    assert "Three in a row wins." in out and "Column 3 makes three in a row on c1." in out
