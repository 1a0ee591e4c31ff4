"""--connect and --cylinder, and the files that carry them, against the oracle."""

import csv
import json
import random
from functools import cache
from pathlib import Path

import numpy as np
import oracle
import pytest
from running import marlin

from marlin import BookError, InputError, Position, Rules, Solver
from marlin.book import Book
from marlin.books.openings import Openings
from marlin.cli import main
from marlin.game.geometry import geometry_of
from marlin.runner.journal import Journal
from marlin.runner.workers import Workers

THREE, WRAPPED, FIVE = Rules(5, 4, 3), Rules(5, 4, 4, True), Rules(7, 6, 5)
OPTIONS = {THREE: "--size 5x4 --connect 3", WRAPPED: "--size 5x4 --cylinder", FIVE: "--connect 5"}
PLIES = {THREE: 9, WRAPPED: 12, FIVE: 35}
each_variant = pytest.mark.parametrize("rules", OPTIONS, ids=str)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as stopped:
            main(line.split())
        return stopped.value.code or 0, *capsys.readouterr()

    return run


@cache
def games(rules):
    rng = random.Random(0)
    return [oracle.random_game(rng, PLIES[rules] + number % 2, *rules) for number in range(8)]


def scores(rules):
    return [list(oracle.scores(moves, *rules)) for moves in games(rules)]


def stated(row):
    return Rules(*map(int, row["size"].split("x")), row["connect"], row["cylinder"])


@each_variant
def test_solve_and_orderings(run, rules):
    moves, best = games(rules)[0], oracle.score(games(rules)[0], *rules)
    assert run(f"solve {moves} {','.join(moves)} {OPTIONS[rules]}")[1] == f"{moves} {best}\n" * 2
    if rules == THREE:
        table = run(f"orderings {moves} {OPTIONS[rules]} --table-mb 1")[1]
        assert [int(line.split()[-4]) for line in table.splitlines()[1:]] == [best] * 11


@each_variant
def test_an_array_is_labelled(rules):
    boards = [Position(moves, *rules).to_array("kaggle") for moves in games(rules)]
    assert Solver(table_mb=8).label(boards, "kaggle", **rules._asdict()).scores.tolist() == scores(rules)


def test_an_array_with_a_line_across_the_seam_is_a_finished_game():
    won, impossible = (Position(moves, 5, 4).to_array("kaggle") for moves in ("4455112", "44551123"))
    solver = Solver(table_mb=8)
    assert solver.label([won] * 3, "kaggle", **WRAPPED._asdict()).score.mask.all()
    with pytest.raises(InputError, match="after the game was won"):
        solver.label([impossible] * 3, "kaggle", first=1, **WRAPPED._asdict())


@each_variant
@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet", ".npz"])
def test_labels_state_their_rules_and_are_read_back_under_them(label, rules, suffix):
    if suffix == ".parquet":
        pytest.importorskip("pyarrow")
    table = "moves\n" + "\n".join([*games(rules) * 9, "1111111"])  # enough for a batch to be read in NumPy
    label("a.csv", table, OPTIONS[rules], "b" + suffix)
    label("b" + suffix, None, "--field moves", "c" + suffix)
    rows = label("c" + suffix, None, "--field moves")[2]
    assert [row["scores"] for row in rows] == [*scores(rules) * 9, None]
    assert {stated(row) for row in rows[:-1]} == {rules}
    assert "is full" in rows[-1]["error"]
    other = 4 if rules.connect != 4 else 3
    assert f"but --connect is {other}" in label("b" + suffix, None, f"--connect {other} --force")[1]


def test_a_batch_whose_rows_all_state_the_same_rules(label):
    lines = [f"{moves},5x4,3" for moves in (*games(THREE) * 9, "22334", "0")]
    rows = label("a.csv", "\n".join(["moves,size,connect", *lines]))[2]
    assert [row["scores"] for row in rows] == [*scores(THREE) * 9, None, None]
    assert "X won on move 5" in rows[-2]["error"]


def test_each_row_has_its_own_rules(label):
    moves = games(THREE)[0]
    rows = [{"moves": moves, "rows": 4, "columns": 5, "inarow": length} for length in (3, 4)]
    rows.append({"moves": f"/?pos={games(WRAPPED)[0]}&size=5x4&cylinder=1"})
    labelled = label("a.jsonl", "\n".join(map(json.dumps, rows)))[2]
    assert list(map(stated, labelled)) == [THREE, Rules(5, 4), WRAPPED]
    expected = [scores(THREE)[0], list(oracle.scores(moves, 5, 4)), scores(WRAPPED)[0]]
    assert [row["scores"] for row in labelled] == expected


def test_an_archive_may_state_its_rules_once(label):
    boards = [Position(moves, *WRAPPED).to_array("kaggle") for moves in games(WRAPPED)]
    np.savez("a.npz", boards=boards, size="5x4", cylinder=[True])
    assert [row["scores"] for row in label("a.npz", None, "--layout kaggle")[2]] == scores(WRAPPED)


def test_each_move_of_a_game(label):
    rows = label("a.txt", "22334", OPTIONS[THREE] + " --each-move --one-based")[2]
    assert [row["score"] for row in rows[3:]] == [oracle.score(moves, *THREE) for moves in ("223", "2233")]
    assert {stated(row) for row in rows} == {THREE}


@each_variant
def test_generate(run, rules):
    plies = f"--min-ply {PLIES[rules]} --max-ply {PLIES[rules] + 2}"
    assert run(f"generate -n 12 {plies} {OPTIONS[rules]} --table-mb 8 -o a.csv")[0] == 0
    rows = list(csv.DictReader(Path("a.csv").read_text(encoding="utf-8").splitlines()))
    assert [int(row["score"]) for row in rows] == [oracle.score(row["moves"], *rules) for row in rows]
    assert {Position.parse(row).rules for row in rows} == {rules} and len(rows) == 12


@pytest.mark.parametrize("rules", [THREE, WRAPPED, Rules(4, 4, 3, True), Rules(5, 4, 5, True)], ids=str)
def test_a_book_holds_just_the_unfinished_positions(rules):
    layer, openings = {((),) * rules.width}, Openings(geometry_of(*rules), 9)
    for ply, found in enumerate(openings.layers):
        moves = [(board, c) for board in layer for c in range(rules.width) if len(board[c]) < rules.height]
        wins = {move for move in moves if oracle.wins(*move, 1 + ply % 2, *rules[2:])}
        assert (len(found.slot), found.wins_at_once.sum()) == (len(layer), len({board for board, _ in wins}))
        if ply < openings.depth:
            children = (oracle.drop(*move, 1 + ply % 2) for move in moves if move not in wins)
            layer = {min(child, child[::-1]) for child in children}


@pytest.mark.parametrize("rules", [THREE, WRAPPED], ids=str)
def test_a_book(run, rules):
    depth = PLIES[rules]
    name = f"{rules} {depth}.book".replace(" ", "-")
    assert run(f"book build --depth {depth} {OPTIONS[rules]} --table-mb 8")[1].startswith(f"Wrote {name}: ")
    assert Path(name).read_bytes()[8:10] == b"\2\0"
    assert f"format version 2)\nSize: 5x4\nRules: {rules}\n" in run(f"book info {name} --size 5x4")[1]
    assert run(f"book verify {name} --sample 20 --table-mb 8")[0] == 0
    _, out, err = run(f"book export {name}")
    assert str(rules) in err
    for moves, score in map(str.split, out.splitlines()[-1000::100]):
        assert int(score) == oracle.score(moves, *rules)
    solver = Solver(book=name)
    assert (solver.solve(Position("", *rules)), solver.nodes) == ({THREE: 6, WRAPPED: 0}[rules], 0)

    with pytest.raises(BookError, match=f"is for {rules} boards, not 5x4$"):
        solver.solve(Position("", 5, 4))
    for line in (f"build --depth {depth} --size 5x4 -o", "build --depth 2 --size 5x4 -b", "info --connect 5"):
        assert f"is for {rules} boards, not 5x4" in run(f"book {line} {name}")[2]
    data = Path(name).read_bytes()
    for place in (8, 20, 21):  # the version, and the rules
        Path(f"{place}.book").write_bytes(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :])
        with pytest.raises(BookError):
            Book(f"{place}.book")


def test_the_shipped_book_is_not_for_a_variant(run):
    assert "is for 7x6 boards, not 7x6 connect-5" in run("book info --connect 5")[2]
    # Three discs that are open at both ends win in the standard game, but are no threat of five.
    solver = Solver(table_mb=8)
    assert solver.solve(Position("4433")) == 18
    assert not any(bounds.exact for bounds in solver.move_bounds(Position("4433", *FIVE), time_limit=0))


JOBS = {
    "shards": "book build --depth 4 --size 5x4 -o out.book",
    "rows": "label a.txt --size 5x4 -o out.csv",
    "rows ": "generate -n 30 --size 5x4 -o out.csv",
}


@pytest.mark.parametrize(("pieces", "job"), JOBS.items())
def test_a_job_says_that_work_is_kept_only_if_it_is_and_resumes_no_other_rules(run, monkeypatch, pieces, job):
    Path("a.txt").write_text("15\n25\n35\n45\n", encoding="utf-8")
    job, append = job + " --table-mb 8", Journal.append

    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Workers, "run", interrupt)
        assert run(job + " --cylinder")[::2] == (130, "Interrupted\n")
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "append", lambda *arguments: append(*arguments) or interrupt())
        assert f"the finished {pieces.strip()} are kept" in run(job + " --cylinder")[2]
    for other in ("", " --connect 3"):
        status, _, err = run(job + other)
        assert status == 1 and "another job" in err and "cylinder" in err
    assert run(job + " --cylinder")[0] == 0


def test_the_protocol():
    three, wrapped = games(THREE)[0], games(WRAPPED)[0]
    commands = [
        *("setoption size 5x4", f"position {three}", "go", "setoption connect 7", "setoption cylinder 2"),
        *("setoption name connect value 4", "setoption cylinder on", "undo", f"position {wrapped}", "go"),
        *("setoption connect 6", "setoption", "setoption cylinder off", "setoption"),
    ]
    out, err, _ = marlin("engine", "--quiet", "--connect", "3", stdin="\n".join(commands))
    columns = [int(line.split()[-1]) for line in out.splitlines() if line.startswith("  Column")]
    assert columns == [score for score in scores(THREE)[0] + scores(WRAPPED)[0] if score is not None]
    assert "seed off\nconnect 4\ncylinder on\nSet cylinder to off\n" in out
    assert out.count("\nsize 5x4\n") == 2 and out.endswith("connect 4\ncylinder off\n")
    causes = ("must be 3 to 6", "must be on or off", "no move to undo", "too narrow")
    assert all(cause in line for cause, line in zip(causes, err.splitlines(), strict=True))
