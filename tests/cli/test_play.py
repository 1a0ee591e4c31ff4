import re

import oracle
from running import marlin, on_terminal

SMALL = ("--size", "5x4", "--threads", "1")


def test_a_whole_game_ends_with_its_review():
    out, _, status = marlin(
        "play", "--level", "8", "--as", "o", "--seed", "1", *SMALL, stdin="1\n2\n3\n4\n5\n" * 9
    )
    moves = re.search(r"^Moves: (\d+)$", out, re.MULTILINE)[1]
    assert status == 0 and "".join(re.findall(r"Marlin plays (\d)", out)) == moves[::2]
    assert "X: accuracy 100%" in out and "You win" not in out and "\x1b" not in out


def test_a_win_from_a_given_position():
    out, _, status = marlin("play", "121212", "--level", "1", *SMALL, stdin="a\n")
    assert status == 0 and "X won on move 7. You win!" in out
    assert re.findall(r"^ +(\d+) +[XO] \d", out, re.MULTILINE) == ["7"]


def test_undo_takes_back_the_reply_too():
    out, err, status = marlin("play", "--level", "2", stdin="u\n4\n3\nundo\nq\n")
    assert status == 0 and re.search(r"^Moves: 4\d$", out, re.MULTILINE)
    assert err == "Error: There is no move of yours to undo\n"


def test_a_hint_marks_the_best_moves():
    scores = oracle.scores("333112132", 5, 4)
    best = max(score for score in scores if score is not None)
    out, _, _ = marlin("play", "333112132", *SMALL, stdin="hint\n")
    marked = re.findall(r"^  (\d)  .*\(best\)$", out, re.MULTILINE)
    assert marked == [str(column) for column, score in enumerate(scores, 1) if score == best]


def test_bad_lines_cost_no_move():
    out, err, status = marlin("play", "111111", stdin=b"1\n8\n\xff\x1b[2J\n" + b"4" * 100_000 + b"\n")
    causes = ["Column 1 is full", "no column '8'", "Unknown command", "too long"]
    assert all(cause in line for cause, line in zip(causes, err.splitlines(), strict=True))
    assert status == 0 and "Moves: 111111\n" in out and "\x1b" not in err


def test_an_unproven_move_of_the_perfect_level_is_marked():
    out, _, _ = marlin("play", "--level", "8", "--as", "O", "--size", "10x4", "--time-limit", "0")
    assert re.search(r"Marlin plays [a-j] \(not proven best\)", out)


def test_a_terminal_gets_colour_and_ctrl_c_keeps_the_moves():
    with on_terminal("play", "44", "--level", "1") as game:
        assert "\x1b[" in game.until("Your move")
        game.send("\x03")
        game.until("Moves: 44")
        assert game.process.wait(30) == 130


def test_a_game_keeps_its_rules():
    out, _, status = marlin(
        "play", "1122", "--level", "8", "--connect", "3", "--no-review", *SMALL, stdin="?\n3\n"
    )
    assert status == 0 and "3  X wins in 1 move  (best)" in out and "X won on move 5. You win!" in out
    out, _, status = marlin(
        "play", "115522", "--as", "o", "--level", "8", "--cylinder", "--no-review", *SMALL
    )
    assert status == 0 and re.search(r"Marlin plays [34]\n", out) and "Marlin wins" in out


def test_on_a_large_board_a_hint_has_estimates():
    out, _, _ = marlin("play", "--size", "9x7", "--table-mb", "32", "--time-limit", "0.05", stdin="?\n")
    assert len(re.findall(r"^  \d  Not proven  \(estimate: \d\d?% for X\)$", out, re.MULTILINE)) == 9
