import json
import random
import re
import subprocess
import sys

import oracle
import pytest
from running import PATIENCE, UNAIDED, interrupt, marlin, on_pipes, on_terminal

from marlin.cli import main, solving

GAMES = [oracle.random_game(random.Random(seed), 30 + seed % 5) for seed in range(12)]
GRID = ". . . . . . .\n" * 4 + ". . O O . . .\n. . X X . . .\n"


def sign(score):
    return (score > 0) - (score < 0)


def test_arguments_and_lines_give_the_same_answers():
    expected = "".join(f"{moves} {oracle.score(moves)}\n" for moves in GAMES)
    assert marlin("solve", *GAMES) == (expected, "", 0)
    assert marlin("solve", stdin="\r\n".join(GAMES)) == (expected, "", 0)


@pytest.mark.parametrize(("flags", "shown"), [(["-a"], int), (["-aw"], sign)])
def test_every_column(flags, shown):
    lines = marlin("solve", *flags, *GAMES).out.splitlines()
    assert lines == [
        " ".join([moves, *(str(-1000 if score is None else shown(score)) for score in oracle.scores(moves))])
        for moves in GAMES
    ]


def test_weak_with_stats():
    for line, moves in zip(marlin("solve", "-w", "--stats", *GAMES).out.splitlines(), GAMES, strict=True):
        assert re.fullmatch(rf"{moves} {sign(oracle.score(moves))} \d+ \d+", line)


def test_a_reference_score_is_ignored():
    assert marlin("solve", stdin="4433 -7\n121212\t3\n").out == "4433 18\n121212 18\n"


def test_an_empty_line_is_the_empty_board():
    assert marlin("solve", "--size", "5x4", stdin="\n") == (" 0\n", "", 0)  # a draw, after Tromp


def test_a_bad_line_leaves_an_empty_one_and_the_rest_is_solved():
    bad = [b"44?3", b"1111111", b"44332211", b"4433221", b"4" * 10_000_000, b"4\xff", b"3322 x 0", b"[4, 4"]
    out, err, status = marlin("solve", stdin=b"\n".join([b"4433", *bad, b"121212"]))
    assert (out, status) == ("4433 18\n" + "\n" * len(bad) + "121212 18\n", 1)
    causes = ["'?'", "is full", "X won on move 7", "X won on move 7", "too long", "UTF-8", "", ""]
    for number, (line, cause) in enumerate(zip(err.splitlines(), causes, strict=True), 2):
        assert line.startswith(f"Error: line {number}: ") and cause in line and len(line) < 200


def test_every_notation_is_read_as_an_argument_and_from_a_stream():
    board = [0] * 30 + [2, 2] + [0] * 5 + [1, 1, 0, 0, 0]
    forms = [
        "4 4 3 3",
        "ddcc",
        "1. d1 d2 2. c1 c2",
        "https://connect4.gamesolver.org/?pos=4433",
        json.dumps(board),
        json.dumps({"board": board}, indent=1),
        GRID,
        "0000000\n0022000\n0011000\n",
        "⚪⚪🟡🟡⚪⚪⚪\n⚪⚪🔴🔴⚪⚪⚪\n",
        "+---------------+\n| . . O O . . . |\n| . . X X . . . |\n+---------------+\n  1 2 3 4 5 6 7",
    ]
    for result in (marlin("solve", *forms), marlin("solve", stdin="\n".join([*forms, ""]))):
        answers = [line.split() for line in result.out.splitlines()]
        assert [(sorted(moves), score) for moves, score in answers] == [(list("3344"), "18")] * len(forms)
        assert "Error" not in result.err


def test_a_file_names_itself_in_errors(tmp_path):
    (tmp_path / "games.txt").write_text("4433\r\n9\r\n", encoding="utf-16", newline="")
    out, err, status = marlin("solve", "games.txt", "121212", cwd=tmp_path)
    assert (out, status) == ("4433 18\n\n121212 18\n", 1)
    assert err.splitlines()[-1].startswith("Error: games.txt, line 2: ")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32", "cp1252"])
def test_solve_analyze_and_label_take_the_same_encodings(encoding, tmp_path, capsys):
    path = tmp_path / "game.txt"
    path.write_text(f"\u201c{GAMES[0]}\u201d\n" if encoding == "cp1252" else GAMES[0] + "\n", encoding)
    for arguments, shown in (
        (["solve"], f" {oracle.score(GAMES[0])}\n"),
        (["analyze", "--json"], f'"score": {oracle.score(GAMES[0])},'),
        (["label", "-o", "-"], f'"score": {oracle.score(GAMES[0])},'),
    ):
        with pytest.raises(SystemExit):
            main([*arguments, str(path)])
        assert shown in capsys.readouterr().out


def test_zero_based_moves_are_not_taken_for_plain_ones():
    assert marlin("solve", "--zero-based", stdin="3322\n010101\n").out == "4433 18\n121212 18\n"


def test_each_line_is_answered_before_the_next_is_sent():
    with on_pipes("solve") as talk:
        for moves in ("4433", "121212"):
            talk.send(moves + "\n")
            assert talk.until("\n") == f"{moves} 18\n"


def test_a_time_limit_gives_bounds_and_no_score():
    out, err, status = marlin("solve", *UNAIDED, "--time-limit", "0.05", "4", "121212")
    assert (out, status) == ("\n121212 18\n", 1)
    lower, upper = map(int, re.fullmatch(r"Error: argument 1: .* between (\S+) and (\S+)\n", err).groups())
    assert lower <= -1 <= upper


@pytest.mark.slow
def test_ctrl_c_tells_the_bounds_so_far():
    # Empty, 7x6 can be solved before any progress shows. 8x5 also scores 1: X wins on move 39 (Tromp).
    with on_terminal("solve", *UNAIDED, "--size", "8x5", "") as talk:
        talk.until(" nodes ")
        interrupt(talk.process)
        talk.until("Interrupted: proven so far: score ")
        lower, upper = map(int, talk.until("\n").split(".."))
        assert lower <= 1 <= upper
        assert talk.process.wait(PATIENCE) == 130


def test_a_plain_call_imports_nothing_heavy():
    marlin("solve", "--no-book", GAMES[0])  # compiles the kernel, if nothing has yet
    command = [sys.executable, "-X", "importtime", "-m", "marlin", "solve", "--no-book", GAMES[0]]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "marlin.cli.solving" in imported
    assert not imported & {"click", "rich", "numpy", "numba", "marlin.notation.detect"}


@pytest.mark.parametrize(
    "arguments",
    ["", "4433 -", "-w -a --stats 4", "--weak --all", "--threads 3 --table-mb 8 --no-book 4 --size 5x4 44"],
)
def test_the_fast_path_and_click_make_the_same_job(arguments, monkeypatch):
    expected, jobs = solving.plain_job(arguments.split()), []
    monkeypatch.setattr(solving, "plain_job", lambda _: None)
    monkeypatch.setattr(solving.SolveJob, "run", lambda job: jobs.append(job))
    with pytest.raises(SystemExit):
        main(["solve", *arguments.split()])
    assert jobs == [expected]
