import csv
import json

import numpy as np
import oracle
import pytest
from running import DRAWN_GAME, marlin

from marlin.datasets.labelling.run import label_file
from marlin.game.geometry import geometry_of
from marlin.notation.options import Options
from marlin.solver.settings import Settings

SIZE = geometry_of(5, 4)
GAMES = ["3331121324255152544", "1212121", "33"]


def labelled(tmp_path, name, text, output="out.jsonl"):
    (tmp_path / name).write_text(text)
    label_file(tmp_path / name, tmp_path / output, Options(*SIZE.rules[:2]), Settings(1, 8), each_move=True)
    return tmp_path / output


def test_each_move_gets_the_scores_before_it(tmp_path):
    text = "".join(json.dumps({"ply": "mine", "moves": game}) + "\n" for game in GAMES)
    rows = list(map(json.loads, labelled(tmp_path, "in.jsonl", text).read_text().splitlines()))
    assert [(r["game"], r["input_moves"], r["ply"], r["moves"], r["played"]) for r in rows] == [
        (number, game, ply, game[:ply], int(game[ply]))
        for number, game in enumerate(GAMES, 1)
        for ply in range(len(game))
    ]
    assert all(row["played_score"] == row["scores"][row["played"] - 1] for row in rows)
    assert [tuple(row["scores"]) for row in rows[11:19]] == [
        oracle.scores(GAMES[0][:n], 5, 4) for n in range(11, 19)
    ]
    assert {row["input_ply"] for row in rows} == {"mine"}


def test_the_games_are_read_one_way_and_a_bad_one_is_one_row(tmp_path):
    text = "moves\n0101010\n11111\n1212\n0011\n-\n"
    rows = list(csv.DictReader(labelled(tmp_path, "in.csv", text, "out.csv").read_text().splitlines()))
    assert [row["played"] for row in rows] == [*"1212121", "", *"2323", *"1122", ""]
    assert "full" in rows[7]["error"] and "no moves" in rows[-1]["error"]


def test_a_board_is_no_game(tmp_path):
    (row,) = map(
        json.loads, labelled(tmp_path, "in.txt", "...../...../..O../..X..\n").read_text().splitlines()
    )
    assert "no order of moves" in row["error"]


@pytest.mark.parametrize("output", ["out.npz", "out.parquet"])
def test_other_outputs(output, tmp_path):
    path = labelled(tmp_path, "in.txt", "1212121 1-0\n", output)
    table = np.load(path) if output == "out.npz" else pytest.importorskip("pyarrow.parquet").read_table(path)
    assert np.array(table["played_score"]).tolist()[-1] == 7


def test_the_command():
    out, _, status = marlin("label", "-", "--each-move", "-o", "-", stdin=f"{DRAWN_GAME} 1/2-1/2\n")
    assert (status, len(out.splitlines()), json.loads(out.splitlines()[-1])["played_score"]) == (0, 42, 0)
