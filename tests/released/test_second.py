"""What the second release stored opens whole, and its names, flags and routes are still there."""

import csv
import json
import pickle
import shutil
from importlib import import_module

import oracle
import pytest
from released import surface
from released.samples import LATE, SECOND, THREE, THREE_OPTIONS, assert_has, assert_reviews_the_game, best
from released.samples import grid as cells
from released.test_surface import assert_kept
from running import marlin

from marlin import Position, Rules, Solver

RECORDED = json.loads((SECOND / "surface.json").read_text())
SCORES = oracle.scores(LATE)


def load(name):
    return pickle.loads((SECOND / "pickles" / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("module", RECORDED["names"])
def test_names_and_parameters(module):
    if module.endswith("openspiel"):
        pytest.importorskip("pyspiel")
    assert_kept({"members": RECORDED["names"][module]}, {"members": surface.names(module)}, module)


def test_flags(monkeypatch):
    monkeypatch.setattr(surface, "COMMANDS", list(RECORDED["flags"]))
    found = surface.flags()
    for command, recorded in RECORDED["flags"].items():
        assert set(recorded) <= set(found[command]), command


def test_routes():
    with surface.serving() as client:
        found = surface.routes(client)
    for route, recorded in RECORDED["routes"].items():
        needed = {name for name, required in found[route]["required"].items() if required}
        assert recorded["required"].keys() <= found[route]["required"].keys(), route
        assert all(recorded["required"].get(name) for name in needed), route
        assert recorded["answer"].items() <= found[route]["answer"].items(), route


def test_a_variants_book():
    solver = Solver(book=SECOND / "three.book")
    for moves in ("", "1", "33", "125"):
        assert solver.solve(Position(moves, *THREE)) == oracle.quick_score(moves, *THREE, False, 11)
    assert solver.nodes == 0


def test_labelling_resumes(tmp_path):
    output = tmp_path / "out.jsonl"
    shutil.copy(SECOND / "half-three.journal", f"{output}.journal")
    result = marlin("label", SECOND / "three.csv", *THREE_OPTIONS, "-o", output)
    assert result.status == 0 and "8 from an earlier run" in result.err, result.err
    games = [row["moves"] for row in csv.DictReader((SECOND / "three.csv").read_text().splitlines())]
    found = [json.loads(line)["score"] for line in output.read_text().splitlines()]
    assert found == Solver().solve_many(Position(moves, *THREE) for moves in games)


def test_values():
    assert load("Position") == Position("33", *THREE) and load("Rules") == Rules(7, 6, 5, True)
    assert_has(load("Analysis"), position=Position(LATE), scores=SCORES)
    assert load("Estimate").column in best(SCORES)
    assert load("Labels").scores.tolist() == [list(SCORES)]
    assert_has(load("Reading"), position=Position("43"), recovered=True)


def test_solvers_and_players():
    assert_has(solver := load("Solver"), threads=1, table_mb=4)
    assert solver.analyze(Position(LATE)).scores == SCORES
    assert load("Player").choose(Position(LATE)).column in best(SCORES)
    board = [cell for row in cells(LATE) for cell in row]
    game = {"columns": 7, "rows": 6, "inarow": 4}
    assert load("KaggleAgent")({"board": board, "mark": 1}, game) in best(SCORES)
    assert load("PettingZooAgent")({"observation": Position(LATE).to_array("pettingzoo")}) in best(SCORES)


def test_reviews():
    plain, paired, hurried = load("Review")
    assert_reviews_the_game(plain.to_dict())
    assert paired.to_dict()["moves"][9]["held"] == ["e2"]
    assert any(move.get("estimates") for move in hurried.to_dict()["moves"])


def test_reports_and_matches():
    report, match = load("Report"), load("Match")
    assert report.overall.best_move == (6, 6) and report.to_dict()["mistakes"] == []
    assert match.wins + match.draws + match.losses == 4 == len(match.games)
    assert match.to_dict()["wins"] == match.wins


def test_classes_and_functions():
    spiel = pytest.importorskip("pyspiel")
    for path, thing in load("callables").items():
        module, name = path.split(":")
        assert thing is getattr(import_module(module), name)
    state = spiel.load_game("connect_four").new_initial_state()
    for name in LATE:
        state.apply_action(int(name) - 1)
    assert load("OpenSpielBot").step(state) in best(SCORES)
