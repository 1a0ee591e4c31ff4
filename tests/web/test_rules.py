"""Other line lengths and the cylinder, in the routes."""

from random import Random

import oracle
import pytest

from marlin import Position, Rules, Solver
from marlin.notation.svg import board_svg

THREE, CYLINDER = Rules(5, 4, 3), Rules(5, 4, 4, True)


@pytest.fixture(scope="module")
def api(serve):
    """A server whose own game is the cylinder."""
    with serve(str(CYLINDER), seconds=60) as client:
        yield client


def rules_of(answer):
    return Rules(
        *map(int, answer["size"].split("x")), answer.get("connect", 4), answer.get("cylinder", False)
    )


@pytest.mark.parametrize(
    ("rules", "query"),
    [(CYLINDER, {}), (THREE, {"connect": 3, "cylinder": 0}), (Rules(5, 4), {"size": "5x4", "cylinder": 0})],
    ids=str,
)
def test_every_route_follows_the_rules_asked_for_or_else_the_servers(api, rules, query):
    def get(route, **more):
        return api.get(route, params={"pos": moves, **query, **more}).raise_for_status()

    for seed in range(4):
        moves = oracle.random_game(Random(seed), 9, *rules)
        scores, best = oracle.scores(moves, *rules), oracle.score(moves, *rules)
        assert get("/solve").json()["score"] == [100 if score is None else score for score in scores]
        answers = [get(f"/api/{route}").json() for route in ("analysis", "move", "line", "position")]
        analysis, move, line, _ = answers
        assert analysis["scores"] == list(scores)
        assert scores[move["column"] - 1] == scores[line["columns"][0] - 1] == best
        assert get("/api/board.svg").text == board_svg(Position(moves, *rules))
        review = get("/api/review", pos=moves + str(move["column"]), start=9).json()
        assert review["moves"][0]["scores"] == list(scores)
        for answer in (*answers, review):
            assert rules_of(answer) == rules and ("connect" in answer) == rules.is_variant


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("connect=7", "3 to 6"),
        ("connect=0", "3 to 6"),
        ("connect=five", "connect"),
        ("cylinder=2", "cylinder"),
        ("connect=6", "would meet itself"),
    ],
)
def test_rules_that_cannot_be_played_are_refused(api, query, cause):
    answer = api.get(f"/api/analysis?pos=&{query}")
    assert answer.status_code == 400 and cause in answer.json()["detail"]


@pytest.mark.parametrize(
    ("given", "rules"),
    [
        ({"text": "44"}, CYLINDER),
        ({"text": "44", "connect": 3, "cylinder": False}, THREE),
        ({"text": "44", "default_connect": 3, "default_cylinder": False}, THREE),
        ({"text": "...O...\n...X..."}, Rules(cylinder=True)),
        ({"text": "http://localhost/?pos=44"}, Rules()),
        ({"text": "http://localhost/?pos=44&size=5x4&connect=3", "default_connect": 5}, THREE),
        ({"text": '{"moves": "44", "size": "9x6", "connect": 5}'}, Rules(9, 6, 5)),
        ({"text": '{"moves": "44", "size": "7x6"}'}, Rules()),
    ],
)
def test_a_text_is_read_under_its_own_rules_or_else_the_default(api, given, rules):
    assert rules_of(api.post("/api/parse", json=given).json()["position"]) == rules


def test_a_win_at_once_and_a_forced_block_wait_for_no_kernel(api, monkeypatch):
    monkeypatch.setattr(Solver, "load", None)
    for moves in ("1213141", "12131415"):
        found = api.get("/api/move", params={"pos": moves, "size": "9x7", "connect": 5}).json()
        assert (found["column"], found["proven"]) == (1, True)
