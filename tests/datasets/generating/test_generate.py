import csv
import json
import shutil
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import oracle
import pytest
from running import marlin, on_pipes

from marlin import InputError, Position
from marlin.datasets.generating.plan import Plan
from marlin.datasets.generating.run import generate_file
from marlin.datasets.labelling.job import LabelRows
from marlin.game.geometry import geometry_of
from marlin.solver.settings import Settings

PLAN = Plan(
    geometry_of(5, 4),
    rows=900,
    seed=1,
    min_ply=9,
    max_ply=14,
    strong=False,
    test_share=0.2,
    validation_share=0.1,
)
STORED = Path(__file__).with_name("stored")
"""Written by dc8be21, for `PLAN` with 240 rows: the whole set, and a run stopped after four chunks."""


def generated(path, plan=PLAN, threads=1, **options):
    generate_file(path, plan, Settings(threads, 8, size=plan.geometry), **options)
    return path


def rows_of(path, plan=PLAN, **options):
    return list(map(json.loads, generated(path, plan, **options).read_text().splitlines()))


@pytest.mark.parametrize("strong", [False, True])
def test_rows_are_exact_distinct_and_balanced(strong, tmp_path):
    rows = rows_of(tmp_path / "a.jsonl", PLAN._replace(strong=strong))
    late = [row for row in rows if len(row["moves"]) > 11]
    assert [tuple(row["scores"]) for row in late] == [oracle.scores(row["moves"], 5, 4) for row in late]
    boards = [oracle.columns_of(row["moves"], 5) for row in rows]
    assert len({min(board, board[::-1]) for board in boards}) == 900
    assert not any(Position(row["moves"], 5, 4).is_over for row in rows)
    assert Counter(row["outcome"] for row in rows) == {"win": 300, "draw": 300, "loss": 300}
    cells = Counter((len(row["moves"]), row["outcome"]) for row in rows)
    assert len(cells) == 18 and all(30 <= count <= 70 for count in cells.values())
    assert Counter(row["split"] for row in rows) == {"train": 630, "validation": 90, "test": 180}
    assert leaks(rows, 5) == {}


def leaks(rows, width, cylinder=False):
    """How many validation and test rows are related, in each way, to a row of another split or game."""

    def image(board):
        turns = [board[turn:] + board[:turn] for turn in range(width if cylinder else 1)]
        return min(turns + [turn[::-1] for turn in turns])

    def parents(moves):
        board = oracle.columns_of(moves, width)
        last = [c for c in range(width) if board[c][-1:] == (2 - len(moves) % 2,)]
        return [image((*board[:c], board[c][:-1], *board[c + 1 :])) for c in last] * (len(moves) >= 10)

    def marks(row):
        """What the row is, each with the kind of relative that looks for it."""
        moves = row["moves"]
        own = image(oracle.columns_of(moves, width))
        yield from [("same", own), ("parent", own), ("game", row["game"])]
        yield from [(kind, parent) for parent in parents(moves) for kind in ("child", "sibling")]
        yield from [("line", image(oracle.columns_of(moves[:14], width)))] * (len(moves) >= 14)

    rows_with, found = defaultdict(set), Counter()
    for number, row in enumerate(rows):
        for mark in marks(row):
            rows_with[mark].add(number)
    for number, row in enumerate(rows):
        if row["split"] != "train":
            opposite = {"parent": "child", "child": "parent"}
            found.update(
                {kind for kind, mark in marks(row) if rows_with[opposite.get(kind, kind), mark] - {number}}
            )
    return found


@pytest.mark.parametrize("strong", [False, True])
@pytest.mark.parametrize(
    ("rules", "count"),
    [((5, 4), 3000), ((5, 4, 4, True), 600), pytest.param((7, 6), 1500, marks=pytest.mark.slow)],
    ids=str,
)
def test_nothing_leaks(rules, count, strong, tmp_path):
    geometry = geometry_of(*rules)
    plan = Plan(geometry, count, 2, 1, geometry.cells - 4, strong, 0.1, 0.1)
    rows = rows_of(tmp_path / "a.jsonl", plan)
    assert leaks(rows, geometry.width, geometry.cylinder) == {}
    held = [len(row["moves"]) for row in rows if row["split"] != "train"]
    assert len(held) == count // 5 and sum(ply > geometry.cells // 2 for ply in held) > len(held) // 3


def test_the_measure_finds_each_kind_of_leak():
    line = "12345123452143"
    for kinds, train, test in [
        ({"parent"}, line[:10], line[:9]),
        ({"child"}, line[:10], "54321543214"),
        ({"sibling"}, line[:9] + "1", line[:10]),
        ({"line"}, line + "11", line + "22"),
    ]:
        rows = [{"moves": train, "split": "train", "game": 1}, {"moves": test, "split": "test", "game": 2}]
        assert set(leaks(rows, 5)) == kinds


def test_a_training_row_has_the_game_of_its_parent(tmp_path):
    rows = rows_of(tmp_path / "a.jsonl")
    games = {row["moves"]: row["game"] for row in rows}
    pairs = [(games[moves[:-1]], game) for moves, game in games.items() if moves[:-1] in games]
    assert len(pairs) > 300 and all(parent == child for parent, child in pairs)
    assert set(games.values()) == set(range(1, max(games.values()) + 1))


@pytest.mark.parametrize(
    ("layout", "first"), [("uci", "a1"), ("kaggle", "a4"), ("signed", "a4"), ("columns", "a1")]
)
def test_a_column_for_each_cell(layout, first, tmp_path):
    path = generated(tmp_path / "a.csv", PLAN._replace(rows=30), cells=layout)
    for row in csv.DictReader(path.read_text().splitlines()):
        cells = dict(list(row.items())[3:23])
        assert next(iter(cells)) == first
        assert (
            list(cells.values()) == Position(row["moves"], 5, 4).to_array(layout).astype(str).ravel().tolist()
        )
        symbols = {"uci": "bxo", "signed": ("0", "1", "-1")}.get(layout, "012")
        for letter, stack in zip("abcde", oracle.columns_of(row["moves"], 5), strict=True):
            assert [cells[f"{letter}{r + 1}"] for r in range(4)] == [
                symbols[d] for d in (*stack, 0, 0, 0, 0)[:4]
            ]


def test_a_layout_of_planes_has_no_column_for_a_cell(tmp_path):
    with pytest.raises(InputError, match="several values for a cell: choose one of kaggle, uci"):
        generated(tmp_path / "a.csv", cells="pettingzoo")


def test_an_unfinished_run_of_the_last_release_keeps_its_labels_and_does_not_leak(tmp_path, monkeypatch):
    label, calls = LabelRows.__call__, []
    monkeypatch.setattr(LabelRows, "__call__", lambda job, boards: calls.append(boards) or label(job, boards))
    shutil.copy(STORED / "half.jsonl.journal", tmp_path)
    with pytest.raises(InputError, match="another job"):
        generated(tmp_path / "half.jsonl", PLAN)
    rows = rows_of(tmp_path / "half.jsonl", PLAN._replace(rows=240))
    assert np.count_nonzero(calls[0].boards[0, 2:22]) == 12  # plies 8 to 11 are in the journal
    assert {row["moves"] for row in rows if row["split"] == "train"} < set(
        np.load(STORED / "whole.npz")["moves"]
    )
    assert Counter(row["split"] for row in rows) == {"train": 168, "validation": 24, "test": 48}
    assert Counter(row["outcome"] for row in rows) == {"win": 80, "draw": 80, "loss": 80}
    assert leaks(rows, 5) == {}
    assert all(tuple(r["scores"]) == oracle.scores(r["moves"], 5, 4) for r in rows if len(r["moves"]) > 10)


def test_strong_play_makes_fewer_mistakes(tmp_path):
    def mistakes(strong):
        rows = rows_of(tmp_path / f"{strong}.jsonl", PLAN._replace(strong=strong, min_ply=12))
        before = [oracle.score(row["moves"][:-1], 5, 4) for row in rows if len(row["moves"]) == 14]
        return np.mean(np.add(before, [row["score"] for row in rows if len(row["moves"]) == 14]) > 0)

    assert mistakes(True) < 0.6 * mistakes(False)


@pytest.mark.parametrize("count", [1, 2, 7])
def test_a_small_count_is_exact(count, tmp_path):
    assert len(rows_of(tmp_path / "a.jsonl", PLAN._replace(rows=count))) == count


def test_an_outcome_that_runs_out_is_noted_and_positions_that_do_are_refused(tmp_path):
    boards = {oracle.columns_of(f"{a}{b}{c}", 5) for a in "12345" for b in "12345" for c in "12345"}
    count, notes = len({min(board, board[::-1]) for board in boards}), []
    plan = PLAN._replace(rows=count, min_ply=3, max_ply=3, test_share=0, validation_share=0)
    assert len(rows_of(tmp_path / "a.jsonl", plan, notify=notes.append)) == count
    assert "too few" in notes[0]
    with pytest.raises(InputError, match=f"only {count} distinct positions"):
        generated(tmp_path / "b.jsonl", plan._replace(rows=count + 1))
    with pytest.raises(
        InputError, match=f"only {count} distinct positions for the {count + 1} held-out rows"
    ):
        generated(tmp_path / "b.jsonl", plan._replace(rows=count + 1, test_share=1))
    assert [path.name for path in tmp_path.iterdir()] == ["a.jsonl"]


@pytest.mark.parametrize("suffix", [".npz", ".csv.gz", ".parquet"])
def test_the_file_depends_on_the_seed_alone(suffix, tmp_path):
    first, again, other = (
        generated(tmp_path / f"{threads}{suffix}", PLAN._replace(rows=90, seed=seed), threads).read_bytes()
        for seed, threads in ((1, 1), (1, 2), (-1, 3))
    )
    assert first == again != other


def test_the_arrays_agree_with_the_table(tmp_path):
    arrays = dict(np.load(generated(tmp_path / "a.npz")))
    table = list(csv.DictReader(generated(tmp_path / "a.csv").read_text().splitlines()))
    for name in ("moves", "split", "outcome"):
        assert arrays[name].tolist() == [row[name] for row in table]
    assert np.array_equal(
        arrays["boards"], [Position(m, 5, 4).to_array("pettingzoo") for m in arrays["moves"]]
    )


def test_an_interrupted_job_labels_only_the_rest(tmp_path, monkeypatch):
    label, calls = LabelRows.__call__, []

    def counted(job, boards):
        calls.append(boards)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return label(job, boards)

    whole = generated(tmp_path / "whole.jsonl").read_bytes()
    monkeypatch.setattr(LabelRows, "__call__", counted)
    with pytest.raises(KeyboardInterrupt):
        generated(tmp_path / "a.jsonl")
    with pytest.raises(InputError, match=r"another job .*seed 1"):
        generated(tmp_path / "a.jsonl", PLAN._replace(seed=2))
    assert generated(tmp_path / "a.jsonl").read_bytes() == whole
    assert np.array_equal(calls[3].boards, calls[4].boards)


def test_kill_9_changes_nothing(tmp_path):
    command = ("generate", "--size", "5x4", "--count", "20000", "--min-ply", "8", "--output")
    with on_pipes(*command, str(tmp_path / "a.csv")) as run:
        journal = tmp_path / "a.csv.journal"
        while run.process.poll() is None and not (journal.exists() and journal.stat().st_size > 30_000):
            time.sleep(0.002)
    assert marlin(*command, tmp_path / "a.csv", "--force").status == 0
    assert marlin(*command, tmp_path / "b.csv").status == 0
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()


@pytest.mark.slow
def test_a_cluster_makes_the_same_file(cluster, tmp_path):
    plan = PLAN._replace(rows=30, min_ply=14)
    remote = generated(tmp_path / "a.csv", plan, scheduler=cluster.address)
    assert remote.read_bytes() == generated(tmp_path / "b.csv", plan).read_bytes()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rows": 0}, "1 to 10,000,000"),
        ({"max_ply": 19}, "within 1 to 18"),
        ({"min_ply": 15}, "not from 15 to 14"),
        ({"test_share": float("nan")}, "share"),
        ({"validation_share": 0.9}, "1 at most together"),
    ],
)
def test_a_bad_plan_is_refused(change, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        generated(tmp_path / "a.csv", PLAN._replace(**change))
