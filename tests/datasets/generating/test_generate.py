import csv
import json
import time
from collections import Counter

import numpy as np
import oracle
import pytest
from running import marlin, on_pipes

from marlin import InputError, Position
from marlin.datasets.generating.games import random_games
from marlin.datasets.generating.plan import Plan
from marlin.datasets.generating.run import generate_file
from marlin.datasets.labelling.job import LabelRows
from marlin.game.cells import column_names
from marlin.game.geometry import geometry_of
from marlin.solver.settings import Settings

PLAN = Plan(geometry_of(5, 4), rows=900, seed=1, min_ply=9, max_ply=14, strong=False, test_share=0.2)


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
    assert len(cells) == 18 and all(35 <= count <= 65 for count in cells.values())
    assert Counter(row["split"] for row in rows) == {"train": 720, "test": 180}
    train = {row["moves"] for row in rows if row["split"] == "train"}
    assert sum(row["moves"][:-1] in train for row in rows if row["split"] == "test") < 18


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
    plan = PLAN._replace(rows=count, min_ply=3, max_ply=3)
    assert len(rows_of(tmp_path / "a.jsonl", plan, notify=notes.append)) == count
    assert "too few" in notes[0]
    with pytest.raises(InputError, match=f"only {count} distinct positions"):
        generated(tmp_path / "b.jsonl", plan._replace(rows=count + 1))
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


@pytest.mark.parametrize("size", [(7, 6), (8, 7), (12, 9), (4, 31)])
def test_the_arrays_of_games_follow_the_rules_on_any_size(size):
    games = random_games(geometry_of(*size), 20, 25, np.random.default_rng(1))
    positions = [Position("".join(column_names(size[0])[c] for c in moves), *size) for moves in games.columns]
    assert positions and games.cells().tolist() == [np.ravel(p.grid).tolist() for p in positions]
    for position, allowed in zip(positions, games.continuations(), strict=True):
        assert np.flatnonzero(allowed).tolist() == [
            c for c in position.legal_moves if not position.is_winning_move(c)
        ]
    mirrored = type(games).empty(games.geometry, games.size)
    for columns in games.columns.T:
        mirrored = mirrored.play(np.arange(games.size), size[0] - 1 - columns.astype(int))
    assert mirrored.keys().tolist() == games.keys().tolist()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rows": 0}, "1 to 10,000,000"),
        ({"max_ply": 19}, "within 1 to 18"),
        ({"min_ply": 15}, "not from 15 to 14"),
        ({"test_share": float("nan")}, "share"),
    ],
)
def test_a_bad_plan_is_refused(change, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        generated(tmp_path / "a.csv", PLAN._replace(**change))


@pytest.mark.parametrize("rules", [(8, 7, 4, True), (7, 6, 3, True), (9, 7, 5, True), (8, 7, 3)], ids=str)
def test_games_side_by_side_follow_the_rules(rules):
    games = random_games(geometry_of(*rules), 30, 17, np.random.default_rng(0))
    assert games.size > 10
    for columns, goes_on in zip(games.columns.tolist(), games.continuations().tolist(), strict=True):
        board = ((),) * rules[0]
        for ply, column in enumerate(columns):
            assert not oracle.wins(board, column, 1 + ply % 2, *rules[2:])
            board = oracle.drop(board, column, 1 + ply % 2)
        assert goes_on == [
            len(stack) < rules[1] and not oracle.wins(board, column, 2, *rules[2:])
            for column, stack in enumerate(board)
        ]
