import json
import random
import re

import oracle
import pytest
from running import UNAIDED, marlin, on_terminal

SCORES_4433 = [-3, 18, 2, 2, 18, -3, -4]


def analyze(*arguments, **options):
    out, _, status = marlin("analyze", "--json", *arguments, **options)
    assert status == 0
    return json.loads(out)


def test_every_column_in_words():
    out, err, status = marlin("analyze", "4433")
    assert (err, status) == ("", 0)
    assert "| . . X X . . . |" in out and "X to move" in out and "\x1b" not in out
    assert re.findall(r"^ +(\d) +(-?\d+)  (.*)$", out, re.MULTILINE)[:3] == [
        ("1", "-3", "O wins in 17 moves"),
        ("2", "18", "X wins in 2 moves  (best)"),
        ("3", "2", "X wins in 18 moves"),
    ]
    assert re.search(r"^Best line: [25] \d \d$", out, re.MULTILINE)
    assert "Column 5 makes a double threat: one disc cannot block b1 and f1." in out
    assert " 1 | . * X X 1 * . |" in out


@pytest.mark.parametrize(("width", "height", "plies"), [(7, 6, 31), (5, 4, 9), (10, 4, 30)])
def test_json_agrees_with_the_oracle(width, height, plies):
    moves = oracle.random_game(random.Random(4), plies, width, height)
    scores, best = oracle.scores(moves, width, height), oracle.score(moves, width, height)
    found = analyze(moves, "--size", f"{width}x{height}")
    assert (found["scores"], found["score"], found["proven"]) == (list(scores), best, True)
    assert found["best_moves"] == [column for column, score in enumerate(scores, 1) if score == best]
    assert found["why"]["line"][0] == found["why"]["column"] in found["best_moves"]
    for column in found["best_line"]:
        assert oracle.scores(moves, width, height)[column - 1] == oracle.score(moves, width, height)
        moves += oracle.NAMES[width > 9][column - 1]


def test_the_position_comes_as_words_a_file_or_stdin(tmp_path):
    grid = "..OO...\r\n..XX...\r\n"
    (tmp_path / "board").write_text(grid, encoding="utf-16", newline="")
    assert analyze("d", "d", "c", "c")["scores"] == SCORES_4433
    assert analyze("3322", "--zero-based")["scores"] == SCORES_4433
    assert analyze(tmp_path / "board")["scores"] == SCORES_4433
    assert analyze(stdin=grid)["scores"] == SCORES_4433


def test_a_reading_other_than_the_defined_one_is_told():
    assert "fits is that O moved first" in marlin("analyze", "--json", "..XX.../..OO...").err


def test_a_finished_game_is_shown_and_has_no_score():
    out, err, status = marlin("analyze", "4433221")
    assert "| X X X X . . . |" in out
    assert (err, status) == ("Error: The game is over: X won on move 7\n", 1)


def test_an_empty_file_is_not_taken_for_the_empty_board(tmp_path):
    (tmp_path / "board.txt").write_text("\r\n", encoding="utf-8-sig")
    _, err, status = marlin("analyze", "board.txt", cwd=tmp_path)
    assert err.startswith("Error: board.txt is empty") and status == 1


def test_on_a_terminal_a_missing_position_is_not_waited_for():
    with on_terminal("analyze") as talk:
        assert talk.until("\n").startswith("Error: Missing POS")


def test_input_past_the_limit_is_refused():
    _, err, status = marlin("analyze", stdin="4" * 10_000_000)
    assert "too long" in err and status == 1


def test_out_of_time_nothing_passes_for_proven():
    arguments = "", *UNAIDED, "--time-limit", "0.05"
    found = analyze(*arguments)
    assert [found[key] for key in ("proven", "score", "scores", "best_line")] == [False, None, None, None]
    for (lower, upper), score in zip(found["bounds"], [-2, -1, 0, 1, 0, -1, -2], strict=True):
        assert lower <= score <= upper
    assert "Not proven" in marlin("analyze", *arguments).out


@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(environment, coloured):
    with on_terminal("analyze", "121212", **environment) as talk:
        assert bool(re.search(r"\x1b\[[\d;]*9[13]m", talk.until("Best line"))) == coloured


def test_an_estimate_stands_beside_what_is_not_proven_and_is_never_a_score():
    arguments = "4455", "--size", "9x7", "--table-mb", "32", "--time-limit", "0.05"
    found = analyze(*arguments)
    assert found["scores"] is None and found["estimates"][2] is None and 0 < found["estimates"][8] < 1
    out = marlin("analyze", *arguments).out
    assert re.search(r"^ +9 +\S+  Not proven  \(estimate: \d\d?% for X\)$", out, re.MULTILINE)
    assert re.search(r"^ +3 +\S+  X wins( in 2 moves)?(  \(best\))?$", out, re.MULTILINE)
    assert "estimates" not in analyze("4433", "--time-limit", "60")


def test_a_variant_is_analysed_and_named():
    found = analyze("1122", "--size", "5x4", "--connect", "3", "--time-limit", "60")
    assert (found["size"], found["connect"], found["cylinder"]) == ("5x4", 3, False)
    assert found["scores"] == list(oracle.scores("1122", 5, 4, 3))
    assert "X to move (5x4 connect-3)" in marlin("analyze", "1122", "--size", "5x4", "--connect", "3").out
