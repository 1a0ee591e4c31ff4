"""A file has one reading: it is labelled rightly, or with its assumption stated, or it is refused."""

import json
import random
import re
from pathlib import Path

import numpy as np
import oracle
import pytest
from encoded import TELLING, drawn, grid, planes, saved

from marlin import InputError, Position
from marlin.cli import main
from marlin.datafiles.positions import read_positions
from marlin.datafiles.rows import Dialect

EVEN = [moves for moves in TELLING if len(moves) % 2 == 0]
ODD = [moves for moves in TELLING if len(moves) % 2]
MANY = TELLING * 6  # enough for a batch to be read in NumPy


def scores(games):
    return [list(oracle.scores(moves)) for moves in games]


def found(rows):
    return [row["scores"] for row in rows]


def from_zero(moves):
    return [int(move) - 1 for move in moves]


def marks(moves, swap=False):
    return (np.array(grid(moves)) * (-1 if swap else 1) % 3).ravel().tolist()


def jsonl(*rows):
    return "".join(json.dumps(row if isinstance(row, dict) else {"board": row}) + "\n" for row in rows)


def npy(boards):
    return saved(np.save, np.array(list(boards)))


def nothing_is_left(tmp_path):
    return not list(tmp_path.glob("*out*"))


def test_only_the_last_rows_show_that_columns_count_from_0(label):
    # Each is a win in one, which scores 18, in the column that the first player has filled.
    rows = ["232323"] * 9000 + ["010101", "101010"]
    status, err, labelled = label("a.csv", "moves\n" + "\n".join(rows))
    assert (status, err.count("count from 0")) == (0, 1)
    assert [row["best_moves"] for row in labelled] == [[3]] * 9000 + [[1], [2]]


@pytest.mark.parametrize("games", [TELLING, MANY], ids=["few", "many"])
@pytest.mark.parametrize(
    ("name", "write", "note"),
    [
        ("a.jsonl", lambda games: jsonl(*({"moves": from_zero(m)} for m in games)), "count from 0"),
        ("a.jsonl", lambda games: jsonl(*(marks(m, True) for m in games)), "mark 2 moved first"),
        ("a.jsonl", lambda games: jsonl(*(grid(m)[::-1] for m in games)), "bottom row comes first"),
        ("a.txt", lambda games: "\n\n".join(drawn(m, ".OX") for m in games), "O moved first"),
        (
            "a.txt",
            lambda games: "\n\n".join(drawn(m, [".xo", ".ox"][len(m) % 2]) for m in games),
            "side to move",
        ),
        ("a.npy", lambda games: npy(planes(m, "o", "x", "empty")[:, ::-1] for m in games), "o moved first"),
        (
            "a.npy",
            lambda games: npy(planes(m, "other", "mover", "empty")[:, ::-1] for m in games),
            "egocentric",
        ),
        (
            "a.npy",
            lambda games: npy(np.dstack(planes(m, "other", "mover")) for m in games),
            "opponent is to move",
        ),
        ("a.npy", lambda games: npy(np.subtract(*planes(m, "o", "x")) for m in games), "-1 is to move"),
    ],
)
def test_the_rows_settle_the_reading_and_it_is_said_once(label, games, name, write, note):
    status, err, rows = label(name, write(games))
    assert found(rows) == scores(games)
    assert (status, err.count(note)) == (0, 1)


@pytest.mark.parametrize("games", [TELLING, MANY], ids=["few", "many"])
@pytest.mark.parametrize(
    ("write", "stray"),
    [
        (lambda moves: {"moves": moves}, {"moves": "3042"}),
        (marks, marks(ODD[0], swap=True)),
        (marks, marks(EVEN[-1], swap=True)),
        (grid, grid("4453")[::-1]),
    ],
)
def test_a_stray_row_is_only_a_row_error(label, games, write, stray):
    status, _, rows = label("a.jsonl", jsonl(stray, *map(write, games)))
    assert (status, found(rows)) == (1, [None, *scores(games)])


@pytest.mark.parametrize(
    ("rows", "options", "right"),
    [
        ([marks(moves, True) for moves in EVEN[:-1]], "--first 2", EVEN[:-1]),
        ([*map(marks, TELLING), *(marks(moves, True) for moves in TELLING)], "--first 1", TELLING),
        ([{"moves": moves} for moves in ["232323", "010101", "676767"] * 5], "--one-based", []),
    ],
)
def test_rows_that_settle_nothing_are_refused_with_the_choices(label, tmp_path, rows, options, right):
    status, err, _ = label("a.jsonl", jsonl(*rows))
    assert (status, err.count("\n")) == (1, 1)
    assert options in err and nothing_is_left(tmp_path)
    assert found(label("a.jsonl", None, options)[2])[: len(right)] == scores(right)


def test_a_mark_may_stand_for_the_side_to_move(label):
    games = [EVEN[0], *ODD]
    content = "\n\n".join(drawn(moves, [".xo", ".ox"][len(moves) % 2]) for moves in games)
    assert "--first mover" in label("a.txt", content)[1]
    assert found(label("a.txt", content, "--first mover --force")[2]) == scores(games)


def test_an_option_that_the_rows_contradict_is_obeyed_with_a_warning(label):
    assert "Check the options" in label("a.jsonl", jsonl(*map(marks, TELLING)), "--first 2")[1]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.npy", npy(planes(moves, "mover", "other", "turn") for moves in TELLING)),
        (
            "a.npy",
            npy(planes(moves, "empty", "mover", "other")[:, ::-1].transpose(0, 2, 1) for moves in MANY),
        ),
        ("a.npy", npy(np.array(marks(moves)) - 1 for moves in TELLING)),
        ("a.npy", npy(np.array(grid(moves))[::-1].T.ravel() for moves in TELLING)),
        ("a.txt", "\n\n".join(drawn(moves, ".01") for moves in TELLING)),
        ("a.txt", "\n\n".join(drawn(moves, ".AB") for moves in TELLING)),
        ("a.csv", "\n".join(",".join(str(mark + 5) for mark in marks(moves)) for moves in TELLING)),
    ],
    ids=["lightzero", "gym", "pgx", "by column", "codingame", "letters", "cells"],
)
def test_an_unknown_encoding_is_one_error_whose_options_work(label, tmp_path, name, content):
    status, err, _ = label(name, content)
    assert (status, err.count("\n")) == (1, 1) and nothing_is_left(tmp_path)
    status, _, rows = label(name, None, re.search("It can be read with (.*)", err)[1])
    assert (status, found(rows)[: len(TELLING)]) == (0, scores(TELLING))


@pytest.mark.parametrize(
    ("field", "names"),
    [("to_play", (1, 2)), ("Mark", "12"), ("current_player", "xo"), ("current_player", (0, 1))],
)
def test_a_turn_field_is_obeyed_whoever_began(label, field, names):
    rows = [
        {"board": marks(moves, swap), field: names[(len(moves) + swap) % 2]}
        for moves in MANY
        for swap in (False, True)
    ]
    rows.append({"board": marks(ODD[0]), field: names[0]})
    labelled = label("a.jsonl", jsonl(*rows))[2]
    assert found(labelled)[:-1] == scores(moves for moves in MANY for _ in "ab")
    assert "has more discs" in labelled[-1]["error"]


def test_the_rules_in_a_table_are_obeyed(label):
    small = oracle.random_game(random.Random(1), 12, 5, 4)
    table = f"moves,rows,columns,inarow\n{small},4,5,4\n{EVEN[0]},,,\n{small},4,5,7\n"
    rows = label("a.csv", table)[2]
    assert found(rows) == [list(oracle.scores(small, 5, 4)), *scores(EVEN[:1]), None]
    assert "inarow" in rows[2]["error"]
    arrays = saved(np.savez, boards=np.array(list(map(marks, EVEN))), inarow=7)
    assert "inarow" in label("a.npz", arrays, "--force")[1]


def test_solve_reads_a_file_as_label_does(tmp_path, capsys):
    path = tmp_path / "a.txt"
    path.write_text("".join("".join(map(str, from_zero(moves))) + "\n" for moves in ["343434", *EVEN]))
    with pytest.raises(SystemExit):
        main(["solve", str(path)])
    out, err = capsys.readouterr()
    assert out == "343434 18\n" + "".join(f"{moves} {oracle.score(moves)}\n" for moves in EVEN)
    assert err.count("count from 0") == 1


def random_file(rng, games):
    """A name and content for the games, in one encoding of many."""
    kind = rng.choice(["moves", "cells", "cells", "drawing", "planes"])
    if kind == "moves":
        base, gap = rng.randint(0, 1), rng.choice(["", " ", ","])
        texts = [gap.join(str(move + base) for move in from_zero(moves)) for moves in games]
        return rng.choice([("a.txt", "\n".join(texts)), ("a.json", json.dumps(texts))])
    roles = rng.choice([("x", "o"), ("o", "x"), ("mover", "other"), ("other", "mover")])
    stacks = np.array([planes(moves, *roles) for moves in games]).astype(int)[:, :, :: rng.choice([1, -1])]
    if kind == "drawing":
        symbols, gap = rng.choice([".XO", "_RY", "012", ".01"]), rng.choice(["", " "])
        rows = ([gap.join(symbols[cell] for cell in row) for row in one + 2 * two] for one, two in stacks)
        return "a.txt", "\n\n".join(map("\n".join, rows))
    if rng.random() < 0.25:
        stacks = stacks.swapaxes(2, 3)
    if kind == "planes":
        stacks = rng.choice([stacks, np.concatenate([stacks, 1 - stacks.sum(1, keepdims=True)], axis=1)])
        return "a.npy", npy(rng.choice([stacks, np.moveaxis(stacks, 1, 3)]))
    boards = np.array(rng.choice([(0, 1, 2), (0, 1, -1), (-1, 0, 1)]))[stacks[:, 0] + 2 * stacks[:, 1]]
    flat = boards.reshape(len(games), -1).tolist()
    table = "\n".join(",".join(map(str, row)) for row in flat)
    return rng.choice([("a.npy", npy(boards)), ("a.jsonl", jsonl(*flat)), ("a.csv", table)])


@pytest.mark.parametrize(
    "seed", [*range(60), *(pytest.param(n, marks=pytest.mark.slow) for n in range(60, 600))]
)
def test_random_games_in_a_random_encoding(label, tmp_path, seed):
    rng = random.Random(seed)
    games = rng.choices(rng.choice([TELLING, TELLING, EVEN, ODD]), k=rng.choice([1, 2, 5, 20, 70]))
    name, content = random_file(rng, games)
    status, err, rows = label(name, content)
    if rows is None:
        assert (status, err.count("\n")) == (1, 1) and nothing_is_left(tmp_path)
        return
    assert len(rows) == len(games)
    if any(ours not in (None, right) for ours, right in zip(found(rows), scores(games), strict=True)):
        assert re.search("Assumed that .*(first|count from|to move)", err)
        assert not set(games) >= set(EVEN[-2:]), "these rows show the right reading"

    # The other commands, which read one row at a time, find the same positions.
    for row, entry in zip(rows, read_positions(Path(name), Dialect(), print), strict=True):
        if isinstance(entry.reading, InputError):
            assert row["error"] == str(entry.reading)
        else:
            assert row["scores"] == list(oracle.scores(entry.reading.position.moves))


def test_grids_that_touch_are_told_apart_though_gravity_cannot(tmp_path):
    games = ["", "", "4", "44", ""]
    (tmp_path / "a.txt").write_text("\n".join(map(drawn, games)))
    assert [e.reading.position.moves for e in read_positions(tmp_path / "a.txt", Dialect(), print)] == games


def test_a_plain_position_is_not_a_title(label):
    content = f"ddcdcdc\n{Position(EVEN[0])}\n"
    assert len(label("a.txt", content)[2]) == 2
