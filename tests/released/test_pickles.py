"""The release's pickles load as today's public types, and work."""

import io
import pickle
from importlib import import_module

import oracle
import pytest
from released.samples import GAME, LATE, SMALL, STORED, assert_has, assert_reviews_the_game, best

import marlin
from marlin import Position, grading, review
from marlin.notation import Reading

SCORES, SCORE = oracle.scores(LATE), oracle.score(LATE)


def load(name, module=None):
    """A stored value, which is also of the public type of this name if a module is given."""
    value = pickle.loads((STORED / "pickles" / f"{name}.pickle").read_bytes())
    assert module is None or type(value) is getattr(module, name)
    return value


def test_positions():
    expected = [Position(LATE), Position(SMALL, 4, 4), Position("jjiihh", 10, 4), Position("4433221")]
    loaded = load("Position")
    assert loaded == expected and set(loaded) == set(expected)
    assert [position.moves for position in loaded] == [position.moves for position in expected]
    assert marlin.Solver().solve(loaded[0]) == SCORE


def test_results():
    assert_has(load("Analysis", marlin), position=Position(LATE), scores=SCORES, best_moves=best(SCORES))
    choice = load("Choice", marlin)
    assert choice.proven and choice.column in best(SCORES) and choice.lower <= SCORE <= choice.upper
    bounds = load("Bounds")
    assert bounds == tuple(None if score is None else (score, score) for score in SCORES)
    assert type(bounds[0]) is marlin.Bounds
    assert_has(load("Progress", marlin), lower=-2, upper=3, nodes=1000, seconds=0.5, columns=((-2, 3), None))
    labels = load("Labels")
    assert (labels.score.tolist(), labels.scores.tolist()) == ([SCORE], [list(SCORES)])


def test_readings():
    moves, board = load("Reading")
    assert isinstance(moves, Reading) and isinstance(board, Reading)
    assert_has(moves, position=Position("4453"), assumptions=(), recovered=False)
    assert_has(board, position=Position("43"), recovered=True)
    assert len(board.assumptions) == 1


def test_reviews():
    whole, move = load("Review", review), load("ReviewedMove", review)
    assert_reviews_the_game(whole.to_dict())
    assert move == whole.moves[7] and move.scores == oracle.scores(GAME[:7], 4, 4)


def test_reports():
    report = load("Report", grading)
    assert [answer.fault for answer in report.answers] == [None, None, "illegal", "error"]
    assert report.mistakes == (load("Answer", grading),)
    assert report.to_dict()["mistakes"][0]["score"] == SCORES[0]
    assert report.overall == load("Tally", grading)
    assert_has(load("Rate", grading), hits=1, total=4, value=0.25)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("MarlinError", "The cause"),
        ("InputError", "There is no move to undo"),
        ("IllegalMoveError", "Column 1 is full (move 7)"),
        ("GameOverError", "X won on move 7"),
        ("BookError", "The cause"),
        ("KernelError", "The cause"),
        ("SearchStopped", "-20"),
    ],
)
def test_errors(name, words):
    assert words in str(load(name, marlin))


def test_the_fields_of_errors():
    assert load("IllegalMoveError").move_number == 7
    stopped = load("SearchStopped")
    assert stopped.lower <= 1 <= stopped.upper


def test_classes_and_functions():
    pytest.importorskip("pyspiel")
    for path, thing in load("callables").items():
        module, name = path.split(":")
        assert thing is getattr(import_module(module), name)


PUBLIC = {"marlin"} | {
    f"marlin.{name}"
    for name in (
        *("adapters", "adapters.kaggle", "adapters.openspiel", "adapters.pettingzoo"),
        *("errors", "grading", "matches", "notation", "player", "review"),
    )
}


class Strict(pickle.Unpickler):
    def find_class(self, module, name):
        assert not module.startswith("marlin") or (module in PUBLIC and name[0] != "_"), f"{module}.{name}"
        return super().find_class(module, name)


@pytest.mark.parametrize(
    "path", sorted(STORED.rglob("*.pickle")), ids=lambda path: str(path.relative_to(STORED))
)
def test_a_new_pickle_names_only_public_paths(path):
    if b"openspiel" in path.read_bytes():
        pytest.importorskip("pyspiel")
    value = pickle.loads(path.read_bytes())
    if hasattr(value, "_habits"):
        value = type(value)(value.level)
    assert type(Strict(io.BytesIO(pickle.dumps(value))).load()) is type(value)
