"""The checker shares nothing with the kernel, so each proof here also referees the solver's outcome."""

import gc
import random
import weakref
from contextlib import suppress

import oracle
import pytest
from long_solves import opened
from small_proofs import claim_of, outcome_of

from marlin import MarlinError, Position, Rules, Solver
from marlin.certificate.check import check
from marlin.frontier.proving.run import Proving
from marlin.frontier.proving.strategy import Strategy
from marlin.frontier.solving.scheduler import Budgets
from marlin.position import random_position

OUTCOMES = ["loss", "draw", "win"]


@pytest.fixture(scope="module")
def solver():
    return Solver(threads=1, book=False)


def proven(position, solver):
    claim, data = Proving(position, solver).run()
    assert check(data)[0] == claim == claim_of(position.rules, position.moves, claim.outcome)
    return claim.outcome


@pytest.mark.parametrize(("width", "height", "plies"), [(5, 4, 10), (7, 6, 31), (10, 4, 30)])
def test_claims_equal_the_oracles_outcomes(width, height, plies, solver):
    rng = random.Random(width)
    for number in range(20):
        moves = oracle.random_game(rng, plies + number % 9, width, height, quiet=plies - 8)
        assert proven(Position(moves, width, height), solver) == outcome_of(moves, width, height)


@pytest.mark.parametrize(
    ("moves", "outcome"),
    [
        ("121212", "win"),
        ("44335", "loss"),
        ("45571463761761476724247631645512221253533", "draw"),
        ("4557146376176147672424763164551222125353", "draw"),
    ],
)
def test_games_that_are_all_but_over(moves, outcome, solver):
    assert proven(Position(moves), solver) == outcome


@pytest.mark.parametrize(
    ("width", "height", "plies", "count"), [(7, 6, 18, 60), (10, 4, 20, 20), (9, 7, 40, 20)]
)
def test_the_kernels_outcomes_in_the_middle_game_are_true(width, height, plies, count, solver):
    rng = random.Random(height)
    for number in range(count):
        position = random_position(rng, plies + number % 2, Rules(width, height), pull=1)
        score = solver.solve(position)
        assert proven(position, solver) == OUTCOMES[1 + (score > 0) - (score < 0)]


# John Tromp's results.
@pytest.mark.parametrize(
    ("width", "height", "outcome"),
    [
        (5, 4, "draw"),
        pytest.param(6, 6, "loss", marks=pytest.mark.slow),
    ],
)
def test_empty_boards(width, height, outcome, solver):
    assert proven(Position("", width, height), solver) == outcome


@pytest.mark.parametrize(
    ("rules", "plies"),
    [(Rules(5, 4, 3), 9), (Rules(5, 4, cylinder=True), 10), (Rules(connect=5), 33)],
    ids=str,
)
def test_claims_under_other_rules_equal_the_oracles_outcomes(rules, plies, solver):
    rng = random.Random(plies)
    for number in range(12):
        moves = oracle.random_game(rng, plies + number % 3, *rules, quiet=plies - 8)
        assert proven(Position(moves, *rules), solver) == outcome_of(moves, *rules)


def test_empty_boards_under_other_rules(solver):
    assert proven(Position("", 5, 4, connect=3), solver) == "win"
    assert proven(Position("", 5, 4, cylinder=True), solver) == "draw"


@pytest.mark.parametrize("name", ["L3_R1", "L2_R1", "L1_R1"])
def test_ponss_positions(name, public_data, solver):
    for line in (public_data / "pons" / f"Test_{name}").read_text().splitlines()[:20]:
        moves, score = line.split()
        assert proven(Position(moves), solver) == OUTCOMES[1 + (int(score) > 0) - (int(score) < 0)]


def test_the_file_does_not_depend_on_threads_or_table(solver):
    position = Position("", 5, 4)
    assert Proving(position, solver).run() == Proving(position, Solver(threads=3, table_mb=1)).run()


@pytest.mark.parametrize("moves", ["", "31", "11"])
def test_a_proof_that_is_stopped_at_every_level_resumes_to_the_same_file(
    moves, solver, tmp_path, monkeypatch
):
    position, choose, calls = Position(moves, 5, 4), Strategy._choose, []
    whole = Proving(position, solver).run()

    def every_second_fails(*arguments):
        calls.append(None)
        if len(calls) % 2 == 0:
            raise KeyboardInterrupt
        return choose(*arguments)

    monkeypatch.setattr(Strategy, "_choose", every_second_fails)
    for runs in range(1, 30):  # noqa: B007
        with suppress(KeyboardInterrupt), opened(position, tmp_path, 2, Budgets(200, 200)) as kept:
            assert Proving(position, solver, kept=kept).run() == whole
            break
    assert 3 < runs < 29


def test_a_cluster_makes_the_same_proof(solver, cluster, tmp_path):
    position = Position("3315", 5, 4)
    with opened(position, tmp_path, budgets=Budgets(500, 500), scheduler=cluster.address) as kept:
        assert Proving(position, solver, kept=kept).run() == Proving(position, solver).run()


@pytest.mark.parametrize("lie", [-1, 1])
def test_a_wrong_solver_gets_no_proof(lie):
    class Wrong(Solver):
        def solve(self, position, **options):
            return lie

    assert outcome_of("333112132", 5, 4) == "draw"
    with pytest.raises(MarlinError, match="The checker refuses the proof"):
        Proving(Position("333112132", 5, 4), Wrong(threads=1)).run()


@pytest.mark.parametrize(
    ("width", "height", "stage"), [(9, 7, "finding the outcome"), (7, 6, "choosing moves")]
)
def test_a_time_limit_ends_any_stage(width, height, stage):
    with pytest.raises(MarlinError, match=rf"No proof within 0\.3 s: still {stage}"):
        Proving(Position("", width, height), Solver(threads=1), time_limit=0.3).run()


def test_a_finished_proof_lets_go_of_its_solver_and_so_of_the_table():
    solver = Solver(threads=1, book=False)
    alive = weakref.ref(solver)
    gc.disable()
    try:
        proven(Position("", 5, 4), solver)
        del solver
        assert alive() is None
    finally:
        gc.enable()
