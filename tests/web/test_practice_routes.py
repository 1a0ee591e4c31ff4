"""The routes of puzzles and drills, and who may use the progress."""

import sys

import pytest
from web.serving import running

from marlin.web.secret import owners_secret

GAME = "3331121324255152544"  # On 5x4, O loses the draw with move 10, which column 2 alone holds.
MISTAKES = {"text": GAME, "size": "5x4", "players": [2]}
TASK = {"moves": GAME[:9], "rules": "5x4"}


@pytest.fixture(scope="module")
def visitor():
    with running("5x4", seconds=120) as client:
        yield client


@pytest.fixture
def owner(visitor):
    def ask(route, body=None):
        method, headers = "POST" if body else "GET", {"X-Marlin-Secret": visitor.secret}
        return visitor.request(method, f"/api/practice/{route}", json=body, headers=headers).json()

    return ask


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"X-Real-IP": "192.0.2.7"},
        {"Via": "1.1 proxy"},
        {"X-Marlin-Secret": "0" * 48},
        {"X-Marlin-Secret": b"\xe9"},
    ],
)
def test_without_the_secret_there_are_puzzles_but_no_progress(visitor, folder, headers):
    def post(route, body):
        return visitor.post(f"/api/practice/{route}", json=body, headers=headers)

    assert visitor.get("/api/practice/totals", headers=headers).json() == {"totals": None}
    refused = [post(route, TASK) for route in ("skip", "remove", "repertoire")]
    refused += [post("mistakes", MISTAKES), post("attempt", {**TASK, "drill": True, "steps": [1]})]
    for answer in (*refused, visitor.get("/api/practice/drill", headers=headers)):
        assert (answer.status_code, answer.json()["error"]) == (403, "no_secret")
    assert post("attempt", {**TASK, "drill": False, "steps": [1]}).json()["state"] == "failed"
    assert list(folder.iterdir()) == []


def test_the_practice_page_cannot_be_framed(visitor):
    assert visitor.get("/practice").raise_for_status().headers["X-Frame-Options"] == "DENY"


def test_the_secret_is_kept_private_and_is_replaced_if_damaged(folder):
    secret = owners_secret()
    assert owners_secret() == secret == (folder / "secret").read_text()
    assert sys.platform == "win32" or (folder / "secret").stat().st_mode & 0o077 == 0
    (folder / "secret").write_text("")
    assert len({secret, owners_secret(), owners_secret(), ""}) == 3


def test_a_server_that_can_keep_no_secret_still_has_one(folder, monkeypatch):
    (folder / "file").touch()
    monkeypatch.setenv("MARLIN_DATA_DIR", str(folder / "file"))
    assert len(owners_secret()) == 48


def test_bad_steps_are_refused_and_not_recorded(owner):
    for moves, steps, cause in [
        (GAME, [1], "over"),
        (GAME[:9], [9], "Column"),
        (GAME[:9], [2, 2], "over"),
        (GAME[:10] + "2", [1], "lost"),
    ]:
        assert cause in owner("attempt", {**TASK, "moves": moves, "drill": False, "steps": steps})["detail"]
    assert not any(owner("totals")["totals"].values())


def test_a_mistake_is_drilled_skipped_and_removed(owner):
    assert [owner("mistakes", MISTAKES)["new"] for _ in range(2)] == [1, 0]
    assert owner("drill")["task"].items() >= {**TASK, "source": "mistake"}.items()
    assert (owner("skip", TASK), owner("drill")) == ({}, {"task": None})
    assert (owner("remove", TASK), owner("totals")["totals"]["drills"]) == ({"removed": 1}, 0)


def test_a_failure_marks_both_moves_and_is_recorded_once(owner):
    for _ in range(2):
        answer = owner("attempt", {**TASK, "drill": False, "steps": [4], "token": "a"})
    assert (answer["moves"], answer["answers"]) == (GAME[:9] + "4", [2])
    for reason, column in ((answer["mistake"], 4), (answer["solution"], 2)):
        assert reason["line"][0] == column and (reason["cells"] or reason["leads_to"]["cells"])
    assert answer["solution"]["reason"] not in answer["comment"]
    assert owner("totals")["totals"]["puzzles_failed"] == 1


def test_the_solution_is_that_of_the_move_played(owner):
    for moves in ("", "3"):
        answers = {
            column: owner("attempt", {**TASK, "moves": moves, "drill": False, "steps": [column]})
            for column in range(1, 6)
        }
        solved = {column: answer for column, answer in answers.items() if answer["state"] == "solved"}
        assert len(solved) > 1
        assert all(answer["solution"]["line"][0] == column for column, answer in solved.items())


def test_moves_that_fit_two_boards_add_nothing_until_one_is_chosen(owner):
    given = {"text": GAME[:10], "players": [2], "default_size": "5x4"}
    choices = owner("mistakes", given)["choices"]
    assert [choice["options"]["size"] for choice in choices] == ["5x4", "7x6"]
    assert owner("totals")["totals"]["drills"] == 0
    assert owner("mistakes", {**given, **choices[0]["options"]})["new"] == 1
    assert owner("mistakes", {**given, "text": f"http://localhost/?pos={GAME}&size=5x4"})["found"] == 1
    link = f"http://localhost/?pos={GAME[:3]}&size=5x4#game={GAME}-3332"
    assert owner("mistakes", {**given, "text": link})["found"] == 1
    assert "no move order" in owner("mistakes", {**given, "text": ".....\n.....\n..O..\n.XXO."})["detail"]


def test_a_repertoire_is_set_and_removed(owner):
    found = owner("repertoire", {"rules": "5x4"})["found"]
    assert found and owner("totals")["totals"]["repertoires"] == ["5x4"]
    assert owner("repertoire", {"rules": "5x4", "remove": True})["removed"] == found
