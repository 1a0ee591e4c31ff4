"""The site's routes, run here: they answer as the server's do."""

import json
import subprocess
import sys

import pytest
from web.serving import running

from marlin.web.site import Site

GAME = "3331121324255152544"
TASK = {"moves": GAME[:9], "rules": "5x4"}


@pytest.fixture(scope="module")
def site():
    return Site(["5x4", "7x6"])


def ask(site, route, fields, has_storage=True, stopped=bool):
    reply = json.loads(site.begin(route, json.dumps(fields), has_storage))
    return json.loads(site.search(stopped)) if "needs" in reply else reply


def test_every_route_answers_as_the_server_does(site, tmp_path, monkeypatch):
    asked = [
        *(
            (route, {"pos": GAME[:9]})
            for route in ("position", "analysis", "reason", "line", "move", "review")
        ),
        ("analysis", {"pos": "", "cylinder": "0", "connect": "4", "time_limit": 0}),
        ("line", {"pos": "", "time_limit": 0}),
        ("analysis", {"pos": GAME}),
        ("position", {"pos": "9"}),
        ("parse", {"text": "1. c1 c2"}),
        ("practice/puzzle", {"seed": 1, "difficulty": "easy"}),
        ("practice/puzzle", {"pos": GAME[:9]}),
        ("practice/mistakes", {"text": GAME, "players": [2]}),
        ("practice/mistakes", {"text": GAME, "players": [2], "size": "5x4"}),
        ("practice/totals", {}),
        ("practice/drill", {}),
        ("practice/attempt", {**TASK, "drill": True, "steps": ["hint", 4]}),
        ("practice/skip", TASK),
        ("practice/remove", TASK),
        ("practice/repertoire", {"rules": "5x4", "remove": True}),
    ]
    replies = [ask(site, *each) for each in asked]
    monkeypatch.setenv("MARLIN_DATA_DIR", str(tmp_path))
    with running("5x4") as api:
        api.headers["X-Marlin-Secret"] = api.secret
        for (route, fields), reply in zip(asked, replies, strict=True):
            url = f"/api/{route}"
            theirs = (
                api.post(url, json=fields)
                if fields.keys() & {"text", "rules"}
                else api.get(url, params=fields)
            )
            assert reply == {"answer" if theirs.is_success else "problem": theirs.json()}, route


@pytest.mark.parametrize(
    ("route", "fields"),
    [("analysis", {"pos": "", "size": "9x7"}), ("parse", {"text": "http://localhost/?pos=4&size=9x7"})],
)
def test_rules_that_were_not_built_are_refused(site, route, fields):
    assert ask(site, route, fields)["problem"]["detail"] == "This site has no engine for 9x7. It has 5x4, 7x6"


def test_a_stopped_request_saves_nothing(site):
    fields = {"text": GAME, "players": [2], "size": "5x4"}
    assert ask(site, "practice/mistakes", fields, stopped=lambda: True) == {}
    assert ask(site, "practice/totals", {})["answer"]["totals"]["drills"] == 0


def test_without_storage_there_are_puzzles_but_no_progress(site, folder):
    assert ask(site, "practice/totals", {}, False) == {"answer": {"totals": None}}
    assert ask(site, "practice/attempt", {**TASK, "drill": False, "steps": [2]}, False)["answer"]["solution"]
    assert "store nothing" in ask(site, "practice/drill", {}, False)["problem"]["detail"]
    assert list(folder.iterdir()) == []


def test_they_import_nothing_that_the_browser_lacks():
    script = "import sys, marlin.web.site, marlin.study.practice; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"fastapi", "starlette", "pydantic", "numpy", "numba", "platformdirs"} & set(loaded.split())
