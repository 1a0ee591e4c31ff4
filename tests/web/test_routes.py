import random

import oracle
import pytest

from marlin import Position, Solver
from marlin.notation.svg import board_svg
from marlin.review import review_game

ONE_CELL_LEFT = "21113141657234567765432765432234567765432"


@pytest.fixture(scope="module")
def api(serve):
    with serve(seconds=60) as client:
        yield client


def answer(api, route, **query):
    response = api.get(route, params=query)
    assert response.status_code == 200, response.text
    return response.json()


def late_games(width, height, count=5):
    rng = random.Random(width)
    return [oracle.random_game(rng, width * height - 10, width, height) for _ in range(count)]


@pytest.mark.parametrize(
    ("pos", "score"),
    [("226744515337", [-1, 0, -1, 7, 6, -2, 0]), (ONE_CELL_LEFT, [1, 100, 100, 100, 100, 100, 100])],
)
def test_solve_answers_as_gamesolver_does(api, pos, score):
    assert answer(api, "/solve", pos=pos) == {"pos": pos, "score": score}


@pytest.mark.parametrize(("width", "height"), [(7, 6), (5, 4), (10, 4)])
def test_analysis_agrees_with_the_oracle(api, width, height):
    for moves in late_games(width, height):
        scores = oracle.scores(moves, width, height)
        best = oracle.score(moves, width, height)
        found = answer(api, "/api/analysis", pos=moves, size=f"{width}x{height}")
        assert found["proven"]
        assert found["scores"] == list(scores)
        assert [column and column["lower"] for column in found["columns"]] == list(scores)
        assert found["best_moves"] == [n for n, score in enumerate(scores, 1) if score == best]
        assert found["result"]["outcome"] == ("win" if best > 0 else "loss" if best else "draw")


def test_what_is_not_proven_is_marked(api):
    found = answer(api, "/api/analysis", pos="121212", time_limit=0)
    win, block, loss = found["columns"][:3]
    assert (found["proven"], found["scores"], found["best_moves"]) == (False, None, [1])
    assert (win["lower"], win["moves_to_win"], win["text"]) == (18, 1, "X wins in 1 move")
    assert (loss["upper"], loss["moves_to_win"], loss["text"]) == (-18, 1, "O wins in 1 move")
    assert block["lower"] <= -3 <= block["upper"]
    assert (block["proven"], block["outcome"], block["moves_to_win"]) == (False, None, None)


def test_estimates_stand_beside_the_bounds_where_the_outcome_is_open(api):
    found = answer(api, "/api/analysis", pos="121", time_limit=0.02)
    assert (found["proven"], found["scores"], found["best_moves"]) == (False, None, [])
    assert all(0 < estimate < 1 for estimate in found["estimates"])
    assert answer(api, "/api/analysis", pos="121", time_limit=0)["estimates"] == [None] * 7
    assert answer(api, "/api/analysis", pos=late_games(7, 6)[0])["estimates"] == [None] * 7


@pytest.mark.parametrize("route", ["/solve", "/api/line", "/api/reason"])
def test_an_answer_with_no_room_for_doubt_is_refused_when_out_of_time(api, route):
    response = api.get(route, params={"pos": "", "time_limit": 0.02})
    assert (response.status_code, response.json()["error"]) == (503, "not_proven")
    assert "in 0.02 s" in response.json()["detail"]


def test_the_best_line_is_perfect_to_the_end(api):
    for moves in late_games(7, 6):
        for column in answer(api, "/api/line", pos=moves)["columns"]:
            assert oracle.scores(moves)[column - 1] == oracle.score(moves)
            moves += str(column)
        assert Position(moves).is_over


def test_the_reason_is_given_for_a_best_move(api):
    for moves in late_games(7, 6):
        advice = answer(api, "/api/reason", pos=moves)
        assert oracle.scores(moves)[advice["column"] - 1] == oracle.score(moves)
        assert advice["reason"] and advice["line"][0] == advice["column"] and "leads_to" in advice


def test_the_default_opponent_is_perfect(api):
    for moves in late_games(7, 6):
        choice = answer(api, "/api/move", pos=moves)
        assert choice["proven"]
        assert oracle.scores(moves)[choice["column"] - 1] == oracle.score(moves)


def test_a_low_level_varies_by_seed_and_claims_no_proof(api):
    first, second = ([answer(api, "/api/move", pos="", level=1, seed=n) for n in range(8)] for _ in range(2))
    assert first == second
    assert len({choice["column"] for choice in first}) > 1
    assert not any(choice["proven"] for choice in first)


def test_review_scores_each_move(api):
    game = oracle.random_game(random.Random(3), 16, 5, 4)
    review = answer(api, "/api/review", pos=game, size="5x4")
    assert (review["proven"], len(review["moves"])) == (True, 16)
    library = review_game(Position(game, 5, 4), Solver(threads=1, table_mb=8)).to_dict()
    assert review == library
    assert answer(api, "/api/review", pos="4334", start=3)["moves"][0]["leads_to"]["cells"] == ["e3"]
    for ply, move in list(enumerate(review["moves"]))[10:]:
        assert move["score"] == oracle.scores(game[:ply], 5, 4)[int(game[ply]) - 1]
        assert move["best_score"] == oracle.score(game[:ply], 5, 4)


def test_a_review_without_time_gives_no_verdict_it_cannot_prove(api):
    review = answer(api, "/api/review", pos="4453", time_limit=0)
    assert {move["verdict"] for move in review["moves"]} == {"not proven"}
    assert (review["proven"], review["deciding_move"]) == (False, None)


def test_position_gives_the_facts_of_a_finished_game(api):
    board = answer(api, "/api/position", pos="4433221")
    assert (board["winner"], board["is_over"], board["legal_moves"]) == ("X", True, [])
    assert board["grid"][-2:] == [[0, 2, 2, 2, 0, 0, 0], [1, 1, 1, 1, 0, 0, 0]]
    assert board["winning_cells"] == [{"column": column, "row": 1} for column in (1, 2, 3, 4)]


def test_the_picture_is_svg(api):
    response = api.get("/api/board.svg?pos=4453")
    assert (response.headers["content-type"], response.text) == ("image/svg+xml", board_svg(Position("4453")))


@pytest.mark.parametrize(
    ("notation", "size"),
    [
        ({"text": "1. d1 d2 2. e1 c1"}, "7x6"),
        ({"text": "3342", "zero_based": True}, "7x6"),
        ({"text": "...O...\n..OXX.."}, "7x6"),
        ({"text": "4453", "default_size": "5x4"}, "5x4"),
        ({"text": "...O...\n..OXX..", "default_size": "5x4"}, "7x6"),
        ({"text": "http://localhost/?pos=4453", "default_size": "5x4"}, "7x6"),
        ({"text": "http://localhost/?pos=4453&size=9x7", "default_size": "5x4"}, "9x7"),
        ({"text": "..100../...1...", "symbols": ".,0,1", "bottom_first": True}, "7x6"),
    ],
)
def test_parse_reads_any_notation(api, notation, size):
    board = api.post("/api/parse", json=notation).json()["position"]
    assert board["size"] == size
    assert oracle.columns_of(board["moves"], 5) == oracle.columns_of("4453", 5)


@pytest.mark.parametrize(
    ("url", "kind", "cause"),
    [
        ("/solve?pos=12x", "bad_input", "Invalid character 'x' in move string (move 3)"),
        ("/solve?pos=1111111", "bad_input", "Column 1 is full (move 7)"),
        ("/solve?pos=%ff%00", "bad_input", "Invalid character"),
        ("/solve?moves=4453", "bad_input", "pos: Field required"),
        ("/solve?pos=4433221", "game_over", "X won on move 7"),
        ("/api/move?pos=4433221&level=1", "game_over", "X won on move 7"),
        ("/api/line?pos=4433221", "game_over", "X won on move 7"),
        ("/api/review?pos=44332211", "bad_input", "(move 8)"),
        ("/api/position?pos=&size=13x6", "bad_input", "the width must be 4 to 12"),
        ("/api/position?pos=&size=big", "bad_input", "WIDTHxHEIGHT"),
        ("/api/analysis?pos=&time_limit=61", "bad_input", "limit is 60 s"),
        ("/api/analysis?pos=&time_limit=nan", "bad_input", "time_limit"),
        ("/api/analysis?pos=&time_limit=-1", "bad_input", "time_limit"),
        ("/api/move?pos=&level=9", "bad_input", "level"),
    ],
)
def test_bad_input_is_refused_with_its_cause(api, url, kind, cause):
    response = api.get(url)
    assert (response.status_code, response.json()["error"]) == (400, kind)
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"text": "1111111"}', "Column 1 is full"),
        (b'{"text": "4457", "default_size": "5x4"}', "move 4"),
        (b'{"text": "4453", "layout": "nope"}', "nope"),
        (b'{"text": "4453", "zero-based": true}', "zero-based"),
        (b'{"text": 4453}', "text"),
        (b'{"text": "\\ud800"}', ""),
        (b'{"text"', "not JSON"),
        (b"[]", "JSON object"),
        (b"\xff\xfe\xfd", "body"),
        pytest.param(b"[" * 50_000, "body", id="deep"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(api, body, cause):
    response = api.post("/api/parse", content=body, headers={"Content-Type": "application/json"})
    assert (response.status_code, response.json()["error"]) == (400, "bad_input")
    assert cause in response.json()["detail"]


def test_the_schema_describes_every_field_and_parameter(api):
    schema = answer(api, "/openapi.json")
    operations = [operation for path in schema["paths"].values() for operation in path.values()]
    named = [
        field for model in schema["components"]["schemas"].values() for field in model["properties"].items()
    ]
    named += [(given["name"], given) for operation in operations for given in operation.get("parameters", [])]
    assert [name for name, field in named if not field.get("description")] == []
    assert all("400" in operation["responses"] for operation in operations)


def test_an_unknown_route_has_the_same_form_of_error(api):
    response = api.get("/api/nothing")
    assert (response.status_code, response.json()["error"]) == (404, "not_found")
