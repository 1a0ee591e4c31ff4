"""A script that uses every command and flag, and the engine protocol."""

import csv
import gzip
import json
import re
import subprocess
import sysconfig
from pathlib import Path

import oracle
import pytest
from released.samples import (
    BOOK,
    GAME,
    LATE,
    SMALL,
    assert_holds,
    assert_perfect,
    assert_reviews_the_game,
    best,
    from_one,
    from_zero,
    grid,
    label,
    signed,
)
from running import marlin, on_pipes

from marlin import __version__

SCORES, SCORE = oracle.scores(LATE), oracle.score(LATE)
UNAIDED = ("--no-book", "--threads", 2, "--table-mb", 1)
WITH_BOOK = ("--size", "4x4", "--book", BOOK)
AS_ARRAY = ("--layout", "signed", "--first", -1)

# Between them, the two ways use every option that the commands share.
both_ways = pytest.mark.parametrize(
    ("text", "options", "game"),
    [
        (from_zero(LATE), ("--zero-based", *UNAIDED), (LATE, 7, 6)),
        (json.dumps(signed(SMALL)), (*AS_ARRAY, *WITH_BOOK), (SMALL, 4, 4)),
    ],
    ids=["moves", "array"],
)


def output(*arguments, **options):
    result = marlin(*arguments, **options)
    assert result.status == 0, result.err
    return result.out


def test_the_installed_script():
    script = Path(sysconfig.get_path("scripts"), "marlin")
    assert subprocess.check_output([script, "--version"], text=True) == f"Marlin {__version__}\n"
    assert "analyze" in output("-h")


def test_statuses():
    assert marlin("analyze", "1111111") == ("", "Error: Column 1 is full (move 7)\n", 1)
    assert marlin("analyze", "--no-such-option").status == 2


@both_ways
def test_analyze(text, options, game):
    found = json.loads(output("analyze", text, *options, "--json", "--time-limit", 600))
    expected, (moves, width, height) = label(*game), game
    del expected["error"]
    assert_holds(found, size=f"{width}x{height}", player=1, proven=True, **expected)
    assert oracle.columns_of(found["moves"], width) == oracle.columns_of(moves, width)
    assert found["bounds"] == [None if score is None else [score, score] for score in expected["scores"]]
    assert_perfect([column - 1 for column in found["best_line"]], *game)
    assert found["nodes"] >= 0


def test_analyze_in_words():
    rows = re.findall(r"^ +(\d) +(-?\d+)  ", output("analyze", stdin=LATE), re.MULTILINE)
    assert rows == [(str(column), str(score)) for column, score in enumerate(SCORES, 1) if score is not None]


@both_ways
def test_solve(text, options, game):
    _, *scores, nodes, microseconds = output("solve", text, *options, "--all", "--stats").split()
    assert scores == [str(-1000 if score is None else score) for score in oracle.scores(*game)]
    assert nodes.isdigit() and microseconds.isdigit()


def test_solve_lines(tmp_path):
    (tmp_path / "games.txt").write_text(f"{LATE} -5\n", encoding="utf-16")
    assert output("solve", tmp_path / "games.txt", "-", stdin="\n") == f"{LATE} {SCORE}\n 1\n"
    assert output("solve", "", "-a", "--weak", "--time-limit", 600) == " -1 -1 0 1 0 -1 -1\n"
    out, err, status = marlin("solve", "-w", stdin=f"1111111\n{LATE}\n")
    assert (out, status) == (f"\n{LATE} 1\n", 1) and "line 1" in err


def test_review():
    options = ("--size", "4x4", "--zero-based", *UNAIDED, "--time-limit", 600)
    assert_reviews_the_game(json.loads(output("review", from_zero(GAME), *options, "--json")))
    assert "X: accuracy" in output("review", json.dumps(signed(SMALL)), *AS_ARRAY, *WITH_BOOK)


@both_ways
def test_play(text, options, game):
    options = (*options, "--level", 8, "--as", "O", "--seed", 1, "--time-limit", 600, "--no-review")
    column = 1 + best(oracle.scores(*game))[0]
    out = output("play", text, *options, stdin=f"hint\n?\n{column}\nundo\nu\nquit\n")
    assert f"Marlin plays {column}\n" in out and "(best)" in out
    assert re.search(rf"Moves: \d{{{len(game[0])}}}{column}\n", out)


@both_ways
def test_label(text, options, game, tmp_path):
    source, target = tmp_path / "in.csv", tmp_path / "out.tsv.gz"
    source.write_text(f'id,mine\n7,"{text}"\n')
    target.write_text("in the way")
    output("label", source, "--output", target, "--field", "mine", *options, "--time-limit", 600, "--force")
    with gzip.open(target, "rt") as file:
        (row,) = csv.DictReader(file, delimiter="\t")
    expected = label(*game)
    assert_holds(row, id="7", mine=text, score=str(expected["score"]), outcome=expected["outcome"], error="")
    assert row["best_moves"] == str(*expected["best_moves"])
    for column, score in enumerate(expected["scores"], 1):
        assert row[f"score_{column}"] == ("" if score is None else str(score))


@pytest.fixture
def leftmost(tmp_path):
    path = tmp_path / "leftmost.py"
    path.write_text("def agent(observation, configuration):\n    return observation.board.index(0)\n")
    return path


@both_ways
def test_grade(text, options, game, leftmost, tmp_path):
    source = tmp_path / "in.csv"
    source.write_text(f'id,mine\n7,"{text}"\n')
    given = ("--positions", source, "--field", "mine", "--worst", 1, "--time-limit", 600)
    report, expected = json.loads(output("grade", leftmost, *given, *options, "--json")), label(*game)
    assert_holds(report, version=1, unproven=0, faults=[])
    assert list(report["phases"]) == ["opening", "middle", "end"]
    assert_holds(report["overall"], positions=1, illegal=0, errors=0)
    for rate in ("best_move", "outcome_kept"):
        assert_holds(report["overall"][rate], hits=0, total=1, rate=0)
    (mistake,) = report["mistakes"]
    assert_holds(mistake, column=1, score=expected["scores"][0], fault=None, detail=None)
    assert_holds(mistake, best_score=expected["score"], best_outcome="win", best_moves=expected["best_moves"])
    assert {"moves", "phase", "outcome"} <= mistake.keys()


@pytest.mark.parametrize("count", ["-n", "--count"])
def test_grade_on_a_generated_suite(leftmost, count):
    out = output("grade", leftmost, count, 6, "--seed", 1, "--min-ply", 32)
    assert re.search(r"^all +6 ", out, re.MULTILINE)


@pytest.mark.parametrize(
    "arguments",
    [
        (from_zero(LATE), "--zero-based", *UNAIDED),
        (json.dumps(grid(LATE, symbols=(0, -1, 1))), *AS_ARRAY, "--size", "7x6", "--book", BOOK),
    ],
    ids=["moves", "array"],
)
def test_orderings(arguments):
    out = output("orderings", *arguments, "--node-cap", 10**6, "--seed", 1)
    scores = re.findall(r" (?:yes|no) +(\S+)", out)
    assert len(scores) >= 11 and set(scores) == {str(SCORE)}


@pytest.mark.parametrize("book", [("--no-book",), ("--book", BOOK)], ids=["no book", "book"])
def test_bench(book):
    out = output("bench", "--size", "4x4", "--threads", 1, "--table-mb", 1, *book)
    assert re.search(r"^Signature: \d+$", out, re.MULTILINE)


def test_book(tmp_path):
    (tmp_path / "4x4-2.book").write_text("in the way")
    output("book", "build", "--depth", 2, "--size", "4x4", "-b", BOOK, "--force", cwd=tmp_path)
    lines = output("book", "export", "--book", tmp_path / "4x4-2.book", "--size", "4x4").splitlines()
    assert len(lines) == 1 + 2 + 8
    for moves, score in map(str.split, lines):
        assert int(score) == oracle.score(moves.strip("-"), 4, 4)
    assert output("book", "export", "--depth", 0) == "- 1\n"
    assert {"Size: 4x4", "Depth: 5", "Unknown: 0"} <= set(output("book", "info", *WITH_BOOK).splitlines())
    assert "OK" in output("book", "verify", *WITH_BOOK, "--sample", 20, "--seed", 1, *UNAIDED[1:])


@pytest.mark.slow
def test_a_scheduler(tmp_path):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **loopback) as cluster:
        remote = ("--scheduler", cluster.scheduler_address, "--table-mb", 1)
        row = output("label", "-", "-o", "-", *remote, stdin=LATE)
        output("book", "build", "--size", "4x4", "--depth", 0, "-o", tmp_path / "book", *remote)
    assert_holds(json.loads(row), **label(LATE))
    assert output("book", "export", tmp_path / "book") == f"- {oracle.score('', 4, 4)}\n"


def test_the_protocol():
    commands = (
        f"position {LATE}\ngo\nposition 121212\ngo\nposition\nplay 4\nundo\n\nfoo\nposition 1111111\nquit\n"
    )
    out, err, status = marlin(stdin=commands)
    columns = [f"  Column {n}: score {score}" for n, score in enumerate(SCORES, 1) if score is not None]
    assert re.sub(r"(?<=Nodes analyzed: )\d+", "N", out).splitlines() == [
        f"Marlin Connect 4 Engine v{__version__}",
        "Type 'help' for available commands.",
        "",
        "> Played 30 moves",
        "> Analyzing...",
        *columns,
        f"bestmove {from_one(best(SCORES))[0]} score {SCORE} (WIN)",
        "Nodes analyzed: N",
        "> Played 6 moves",
        "> bestmove 1 score WIN (immediate)",
        "> Position reset to empty board",
        "> Played column 4",
        "> Took back column 4",
        "> > Unknown command: foo (type 'help' for commands)",
        "> > Goodbye!",
    ]
    assert (err, status) == ("Error: Column 1 is full\n", 0)


def test_the_options_of_the_protocol():
    options = {"threads": 1, "table-mb": 2, "book": "off", "size": "7x6", "level": 8, "seed": 1}
    commands = [
        *(f"position {SMALL}", "go movetime 600000", "display", "d", "help", "setoption hash 3"),
        *(f"setoption name {name} value {value}" for name, value in options.items()),
        *("setoption", f"position {LATE}", "go", "exit"),
    ]
    out, err, _ = marlin("engine", "--quiet", *WITH_BOOK, stdin="\n".join(commands))
    lines = out.splitlines()
    assert not err and lines[0] == "Played 6 moves"
    assert lines[1].startswith(f"bestmove {from_one(best(oracle.scores(SMALL, 4, 4)))[0]} score ")
    assert out.count("\n\nMoves played: 6\nCurrent player: X\n") == 2
    assert {"Commands:", "Set table-mb to 3"} <= set(lines)
    for name, value in options.items():
        assert {f"Set {name} to {value}", f"{name} {value}"} <= set(lines)
    assert lines[-2:] == [f"bestmove {from_one(best(SCORES))[0]} (level 8)", "Goodbye!"]


def test_stopping_the_engine():
    with on_pipes("engine", "-q", *map(str, UNAIDED)) as engine:
        engine.send("isready\n")
        assert engine.until("\n") == "readyok\n"
        engine.send("go\nstop\n")
        engine.until("bestmove ")
        assert re.fullmatch(r"\d score -?\d+\.\.-?\d+ \(not proven\)\n", engine.until("\n"))
