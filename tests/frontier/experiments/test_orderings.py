import random

import oracle
from click.testing import CliRunner

from marlin import Position
from marlin.cli.commands.orderings import command
from marlin.frontier.experiments.orderings import column_orders, run_trials
from marlin.game.geometry import geometry_of


def test_the_orders_are_the_documented_ones():
    orders = ["".join(str(c + 1) for c in order) for order in column_orders(geometry_of(), seed=0).values()]
    assert orders[:4] == ["4352617", "4536271", "1234567", "1726354"]
    assert sorted(orders[4]) == list("1234567")


def test_every_ordering_finds_the_oracles_score():
    rng = random.Random(0)
    for _ in range(30):
        moves = oracle.random_game(rng, rng.randint(29, 38))
        trials = list(run_trials(Position(moves), node_cap=10**8, seed=1, table_mb=1))
        assert [trial.score for trial in trials] == [oracle.score(moves)] * 11


def test_a_capped_search_claims_no_score():
    lines = (
        CliRunner()
        .invoke(command, ["4453", "--node-cap", "5000"], catch_exceptions=False)
        .stdout.splitlines()
    )
    assert len(lines) == 12
    assert all(" ? " in line and "> 5,000" in line for line in lines[1:])
