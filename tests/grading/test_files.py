import csv
import json
from pathlib import Path

import numpy as np
import oracle
import pytest

from marlin import InputError, Position, Solver
from marlin.grading import grade, load_positions

SOLVER = Solver(threads=1, table_mb=8)
OLD_SET = Path(__file__).parents[1] / "datasets/generating/stored/whole.npz"


def leftmost(position):
    return position.legal_moves[0]


def written(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def rows(data_set):
    return list(map(json.loads, data_set(".jsonl").read_text().splitlines()))


@pytest.mark.parametrize(
    ("suffix", "cells"),
    [(".npz", None), (".csv", None), (".jsonl", None), (".parquet", None), (".csv", "kaggle")],
)
def test_the_test_rows_are_graded_by_their_own_labels(suffix, cells, data_set, rows, monkeypatch):
    path = data_set(suffix, cells)
    monkeypatch.setattr(Solver, "analyze", None)
    report = grade(leftmost, path, solver=SOLVER)
    tests = [(row["moves"], tuple(row["scores"])) for row in rows if row["split"] == "test"]
    assert [(a.analysis.position.moves, a.analysis.scores) for a in report.answers] == tests
    assert (report.split, report.overall.positions, report.overall.games) == ("test", 100, 100)


@pytest.mark.parametrize(("split", "count"), [("validation", 40), ("Train", 260), ("all", 400)])
def test_another_split(split, count, data_set):
    assert grade(leftmost, str(data_set()), split=split, solver=SOLVER).overall.positions == count


def test_a_split_that_is_not_there_is_refused(data_set, rows, tmp_path):
    with pytest.raises(InputError, match=r"no rows of the split 'dev': it has 'test', 'train', 'validation'"):
        load_positions(data_set(), "dev")
    with pytest.raises(InputError, match="no field split"):
        load_positions(written(tmp_path / "a.jsonl", [{"moves": rows[0]["moves"]}]), "test")
    with pytest.raises(InputError, match="part of a file"):
        grade(leftmost, ["121212"], split="test")
    assert (
        len(load_positions(written(tmp_path / "b.jsonl", [r for r in rows if r["split"] == "train"]))) == 260
    )


def test_a_table_that_a_spreadsheet_saved_again(data_set, tmp_path):
    header, *table = csv.reader(data_set(".csv").read_text().splitlines())
    lines = [[name.title() for name in header], *([row[0], row[1].upper(), *row[2:]] for row in table)]
    (tmp_path / "a.csv").write_text("\r\n".join(map(";".join, lines)), encoding="utf-8-sig")
    ours, theirs = load_positions(data_set()), load_positions(tmp_path / "a.csv")
    assert np.array_equal(ours.scores, theirs.scores) and np.array_equal(ours.games, theirs.games)


def test_rows_without_our_labels_are_solved(rows, tmp_path):
    late = [row | {"split": None} for row in rows if len(row["moves"]) > 32][:6]
    wrong = [row | {"scores": [score and 0 for score in row["scores"]]} for row in late]
    exact = [oracle.scores(row["moves"]) for row in late]

    def scores(rows, **options):
        positions = load_positions(written(tmp_path / "a.jsonl", rows), **options)
        return [answer.analysis.scores for answer in grade(leftmost, positions, solver=SOLVER).answers]

    assert scores(wrong) == [tuple(row["scores"]) for row in wrong] != exact
    assert scores(wrong, relabel=True) == exact
    assert scores([{"moves": row["moves"], "scores": row["scores"]} for row in wrong]) == exact
    assert scores([late[0] | {"scores": None}, *late[1:]]) == exact


@pytest.mark.parametrize(
    "scores",
    [[0] * 5, [0] * 8, [None] + [0] * 6, [0.5] * 7, [21] * 7],
    ids=["5", "8", "full", "half", "high"],
)
def test_labels_of_another_board_are_refused(scores, tmp_path):
    rows = [{"moves": "4433", "scores": given, "best_moves": [2]} for given in ([0] * 7, scores)]
    with pytest.raises(InputError, match=r"line 2: The scores are not those of a 7x6 board.*--relabel"):
        load_positions(written(tmp_path / "a.jsonl", rows))


def test_standard_labels_are_refused_under_other_rules(tmp_path):
    path = written(tmp_path / "a.jsonl", [{"moves": "4433", "scores": [0] * 7, "best_moves": [2]}])
    with pytest.raises(InputError, match="7x6 connect-5"):
        load_positions(path, connect=5)


@pytest.mark.parametrize("named", [True, False], ids=["by their field", "by their opening"])
def test_rows_of_one_game_count_as_one(named, rows, tmp_path):
    tests = [row for row in rows if row["split"] == "test"]
    tests = tests if named else [{k: v for k, v in row.items() if k != "game"} for row in tests]
    once, often = (
        grade(leftmost, written(tmp_path / f"{n}.jsonl", tests * n), solver=SOLVER).to_dict() for n in (1, 5)
    )
    assert (often["overall"]["positions"], often["overall"]["games"]) == (500, 100)
    assert [answer["game"] for answer in often["answers"]] == [*range(1, 101)] * 5
    for name in ("best_move", "outcome_kept"):
        for ours, theirs in (
            (once["overall"], often["overall"]),
            (once["phases"]["end"], often["phases"]["end"]),
        ):
            assert theirs[name]["interval"] == pytest.approx(ours[name]["interval"])


def test_a_game_that_repeats_under_another_number_counts_as_one(rows, tmp_path):
    twice = [
        row | {"game": f"{copy}-{at // 4}", "split": ""} for copy in "ab" for at, row in enumerate(rows[:40])
    ]
    assert grade(leftmost, written(tmp_path / "a.jsonl", twice), solver=SOLVER).overall.games == 10


def test_a_set_of_the_last_release_is_grouped_by_opening():
    stored = np.load(OLD_SET)
    tests = stored["moves"][stored["split"] == "test"].tolist()
    report = grade(leftmost, OLD_SET, solver=SOLVER)
    assert [answer.analysis.position for answer in report.answers] == [Position(m, 5, 4) for m in tests]
    assert report.overall.games == len({moves[:9] for moves in tests}) < len(tests) / 2
    late = [answer.analysis for answer in report.answers if answer.analysis.position.ply > 11]
    assert [a.scores for a in late] == [oracle.scores(a.position.moves, 5, 4) for a in late]
