import json

import numpy as np
import pytest

from marlin import InputError, Position, Solver
from marlin.grading import Model, compare, grade, load_positions

SOLVER = Solver(threads=1, table_mb=8)
WEIGHTS = np.random.default_rng(0).normal(0, 0.3, (84, 8))
TWO = ["111111232323", "121212"]


def logits(boards):
    return boards.reshape(-1, 84) @ WEIGHTS[:, :7]


def policy(boards):
    odds = np.exp(logits(boards))
    return odds / odds.sum(axis=1, keepdims=True)


def value(boards):
    return np.tanh(boards.reshape(-1, 84) @ WEIGHTS[:, 7])


def one_by_one(position):
    return max(position.legal_moves, key=logits(position.to_array("pettingzoo"))[0].__getitem__)


@pytest.fixture(scope="module")
def positions(data_set):
    return load_positions(data_set(), "all")


def test_the_figures_are_those_worked_out_row_by_row(data_set, positions):
    report = grade(Model(lambda boards: (policy(boards), value(boards)), batch_size=64), positions)
    stored = dict(np.load(data_set()))
    for phase, plies in (("middle", range(14, 28)), ("end", range(28, 42))):
        on_best, right, errors, bins = [], [], [], {}
        for at in (at for at, moves in enumerate(stored["moves"]) if len(moves) in plies):
            board, outcome = stored["boards"][at], stored["value"][at]
            shares, guess = policy(board)[0], value(board)[0]
            on_best.append(
                shares[stored["best_moves"][at]].sum() / shares[~np.isnan(stored["scores"][at])].sum()
            )
            right.append(min((-1, 0, 1), key=lambda near: abs(near - guess)) == outcome)
            errors.append((guess - outcome) ** 2)
            bins.setdefault((guess + 1) // 0.2, []).append(guess - outcome)
        tally = report.phases[phase]
        assert tally.best_probability.value == pytest.approx(np.mean(on_best))
        assert tally.value_accuracy == (sum(right), len(right))
        assert tally.value_error.value == pytest.approx(np.mean(errors))
        assert tally.calibration.error == pytest.approx(sum(abs(sum(g)) for g in bins.values()) / len(right))
        assert [bin.positions for bin in tally.calibration.bins] == [len(bins[at]) for at in sorted(bins)]
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["phases"]["opening"]["positions"] == 0


def test_a_policy_gets_the_grades_of_the_agent_that_plays_by_it(positions):
    batched, single = grade(Model(policy), positions), grade(one_by_one, positions, solver=SOLVER)
    for name in ("best_move", "outcome_kept"):
        assert batched.overall.to_dict()[name] == single.overall.to_dict()[name]
    assert batched.worst(400) == single.mistakes and batched.overall.value_accuracy is None


@pytest.mark.parametrize(
    "model",
    [
        Model(lambda boards: {"value": value(boards), "policy": policy(boards)}),
        Model(lambda boards: [value(boards)[:, None], policy(boards).astype(np.float32)]),
        Model(lambda boards: (policy(boards).tolist(), value(boards).tolist())),
        Model(lambda boards: (logits(boards) + 1000, value(boards)), logits=True, batch_size=1),
    ],
)
@pytest.mark.parametrize("time_limit", [None, 600])
def test_the_forms_of_an_answer(model, time_limit):
    report = grade(model, TWO, solver=SOLVER, time_limit=time_limit)
    boards = np.array([Position(moves).to_array("pettingzoo") for moves in TWO])
    expected = policy(boards) * [[0] + [1] * 6, [1] * 7]
    assert report.policy == pytest.approx(expected / expected.sum(axis=1, keepdims=True))
    assert report.value == pytest.approx(value(boards))
    assert report.overall.best_probability.value == pytest.approx(
        (report.policy[0, 1] + report.policy[1, 0]) / 2
    )


def test_two_rows_in_a_list_are_no_pair():
    assert grade(Model(lambda boards: policy(boards).tolist()), TWO, solver=SOLVER).value is None
    assert grade(Model(lambda boards: [1, 1]), TWO, solver=SOLVER).overall.value_accuracy == (2, 2)


def test_a_policy_that_leaves_the_legal_moves_nothing_is_shared_evenly():
    for model in (Model(lambda b: np.eye(7)[[0]]), Model(lambda b: [[0] + [-np.inf] * 6], logits=True)):
        assert grade(model, TWO[:1], solver=SOLVER).policy[0] == pytest.approx([0] + [1 / 6] * 6)


@pytest.mark.parametrize(
    "layout", ["kaggle", "pettingzoo", "openspiel", "uci", "signed", "openspiel-egocentric"]
)
def test_a_model_gets_its_layout(layout):
    given, games = [], ["121212", "1212126"]
    grade(Model(lambda boards: given.append(boards) or np.zeros(2), layout), games, solver=SOLVER)
    assert [Position.from_array(board, layout) for board in given[0]] == list(map(Position, games))


@pytest.mark.parametrize(
    ("predict", "cause"),
    [
        (logits, "not probabilities.*logits=True"),
        (lambda boards: np.full((2, 7), np.nan), "NaN"),
        (lambda boards: np.full(2, 7.0), "from -1 to 1, but the model gave 7"),
        (lambda boards: np.full(2, np.nan), "gave nan"),
        (lambda boards: np.zeros((2, 3)), r"policy of shape \(2, 7\).* not \(2, 3\)"),
        (lambda boards: (policy(boards), policy(boards)), r"not \(2, 7\) and \(2, 7\)"),
        (lambda boards: None, "not nothing"),
        (lambda boards: boards @ WEIGHTS, r"failed on boards of shape \(2, 6, 7, 2\): ValueError"),
    ],
)
def test_a_bad_answer_is_refused(predict, cause):
    with pytest.raises(InputError, match=cause):
        grade(Model(predict), TWO, solver=SOLVER)


def test_a_model_is_refused_boards_of_two_sizes():
    with pytest.raises(InputError, match="one kind"):
        grade(Model(pytest.fail), [Position("11"), Position("11", 5, 4)], solver=SOLVER)


def test_independent_rows_are_compared_by_mcnemars_test(data_set):
    mcnemar = pytest.importorskip("statsmodels.stats.contingency_tables").mcnemar
    found = compare(one_by_one, "random", data_set(), solver=SOLVER)
    table = np.zeros((2, 2))
    for a, b in zip(found.a.answers, found.b.answers, strict=True):
        table[int(a.is_best), int(b.is_best)] += 1
    assert found.p_value == pytest.approx(mcnemar(table, exact=False, correction=False).pvalue)
    assert found.differences["best_move"].value == pytest.approx((table[1, 0] - table[0, 1]) / 100)


def test_the_verdict(data_set, positions):
    def perfect(position):
        return SOLVER.best_move(position).column

    outcomes = np.load(data_set())["value"]
    for a, b, verdict, measure in [
        (perfect, Model(policy), "a", "best_move"),
        (Model(policy), one_by_one, "undecided", "best_move"),
        (
            Model(lambda boards: (policy(boards), value(boards))),
            Model(lambda _: outcomes),
            "b",
            "value_accuracy",
        ),
    ]:
        found = compare(a, b, positions, solver=SOLVER).to_dict()
        assert (found["verdict"], found["measure"]) == (verdict, measure)
        assert (found["p_value"] < 0.05) == (verdict != "undecided")
    with pytest.raises(InputError, match="nothing to compare"):
        compare(Model(value), "random", positions, solver=SOLVER)


def test_one_position_many_times_decides_nothing():
    found = compare(lambda position: 0, lambda position: 6, ["121212"] * 50, solver=SOLVER)
    assert (found.verdict, found.differences["best_move"]) == ("undecided", (1, (-1, 1), 1))
