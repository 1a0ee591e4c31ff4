"""Write `stored/second/` with the Marlin that is installed, which must be commit dc8be21. See README.md."""

import os
import pickle
import random
from importlib import import_module
from pathlib import Path

import oracle
from released import record, surface
from released.samples import GAME, LATE, SECOND, THREE, THREE_OPTIONS

from marlin import Position, Solver
from marlin.adapters.kaggle import KaggleAgent
from marlin.adapters.openspiel import OpenSpielBot
from marlin.adapters.pettingzoo import PettingZooAgent
from marlin.grading import generate_suite, grade
from marlin.matches import play_match
from marlin.notation import read_position
from marlin.player import Player
from marlin.review import review_game


def files():
    record.run("book", "build", *THREE_OPTIONS, "--depth", 3, "--threads", 1, "-o", "three.book")
    rng = random.Random(0)
    games = [oracle.random_game(rng, 2 + number % 4, *THREE) for number in range(24)]
    Path("three.csv").write_text("id,moves\n" + "".join(f"{n},{moves}\n" for n, moves in enumerate(games)))
    job = "label", "three.csv", *THREE_OPTIONS, "--threads", 1, "-o", "job.jsonl"
    record.run_until_the_disk_is_full(700, *job)
    os.rename("job.jsonl.journal", "half-three.journal")
    for leftover in Path().glob("*job.jsonl*"):
        leftover.unlink()


def pickles():
    solver, late = Solver(threads=1, table_mb=4), Position(LATE)
    paired = review_game(Position("3331121324255152544", 5, 4), solver)
    hurried = review_game(Position("5544", 9, 7), solver, time_limit=0.5)
    kinds = {
        type(thing).__name__ for review in (paired, hurried) for m in review.moves for thing in (m, m.why)
    }
    assert {"PairedReason", "EstimatedMove"} <= kinds, kinds
    values = {
        "Position": Position("33", *THREE),
        "Rules": Position("", 7, 6, 5, True).rules,
        "Solver": solver,
        "Player": Player(8, seed=1, solver=solver, time_limit=60),
        "KaggleAgent": KaggleAgent(),
        "PettingZooAgent": PettingZooAgent(),
        "Analysis": solver.analyze(late),
        "Estimate": solver.estimate(late),
        "Labels": solver.label([late.to_array("kaggle")], "kaggle"),
        "Reading": read_position("..YR...", height=6),
        "Review": [review_game(Position(GAME, 4, 4), solver), paired, hurried],
        "Report": grade("level:8", generate_suite(6, min_ply=30), solver=solver),
        "Match": play_match("level:4", "random", games=4, seed=1, width=5, height=4, solver=solver),
    }
    values["OpenSpielBot"] = OpenSpielBot()
    values["callables"] = {
        f"{module}:{name}": thing
        for module in surface.MODULES
        for name in surface.names(module)
        if callable(thing := getattr(import_module(module), name))
    }
    Path("pickles").mkdir()
    for name, value in values.items():
        Path("pickles", f"{name}.pickle").write_bytes(pickle.dumps(value))


if __name__ == "__main__":
    SECOND.mkdir()
    os.chdir(SECOND)
    surface.MODULES.append("marlin.matches")
    surface.COMMANDS += ["puzzles", "drill", "generate", "match", "export kaggle", "prove", "check"]
    files()
    pickles()
    record.lists()
