"""Who may use the progress."""

import asyncio

import httpx
import pytest

from marlin import Solver
from marlin.game.geometry import parse_size
from marlin.web.app import create_app
from marlin.web.limits import Limits
from marlin.web.searches import Searches
from marlin.web.solvers import Solvers

GAME = "3331121324255152544"  # On 5x4, O loses the draw with move 10, which column 2 alone holds.
MISTAKES = {"moves": GAME, "rules": "5x4", "players": [2]}


@pytest.mark.parametrize(
    "headers",
    [
        {"Content-Type": "text/plain"},  # a form, or a request that needs no leave
        {},
        {"Content-Type": "application/json", "Sec-Fetch-Site": "cross-site"},
        {"Content-Type": "application/json", "Sec-Fetch-Site": "same-site"},
        {"Content-Type": "application/json", "Host": "elsewhere.example"},
    ],
)
def test_other_sites_cannot_change_the_progress(site, folder, headers):
    body = httpx.Request(
        "POST", site, json={**MISTAKES, "drill": False, "steps": ["hint"] * 3, "moves": GAME[:10]}
    )
    with httpx.Client(base_url=site, trust_env=False, timeout=180) as client:
        for route in ("attempt", "mistakes", "repertoire"):
            refused = client.post(f"api/practice/{route}", content=body.content, headers=headers)
            assert (refused.status_code in (400, 403), refused.json()["error"]) == (True, "foreign_host")
        asking = {"Origin": "http://elsewhere.example", "Access-Control-Request-Method": "POST"}
        assert (
            "access-control-allow-origin"
            not in client.options("api/practice/attempt", headers=asking).headers
        )
        assert client.get("practice").headers["X-Frame-Options"] == "DENY"
    assert list(folder.iterdir()) == []


def test_bad_steps_are_refused_and_not_recorded(site):
    with httpx.Client(base_url=site, trust_env=False, timeout=180) as client:
        for moves, steps, cause in [
            (GAME, [1], "over"),
            (GAME[:9], [9], "Column"),
            (GAME[:9], [2, 2], "over"),
            (GAME[:10] + "2", [1], "lost"),
        ]:
            body = {"moves": moves, "rules": "5x4", "drill": False, "steps": steps}
            refused = client.post("api/practice/attempt", json=body)
            assert refused.status_code == 400 and cause in refused.json()["detail"]
        assert not any(client.get("api/practice/totals").json()["totals"].values())


@pytest.mark.parametrize(
    ("address", "headers"),
    [
        ("192.0.2.7", {}),
        ("127.0.0.1", {"Host": "elsewhere.example"}),
        ("127.0.0.1", {"X-Forwarded-For": "192.0.2.7"}),
        ("127.0.0.1", {"Origin": "https://elsewhere.example"}),
    ],
)
def test_on_an_open_server_a_stranger_has_puzzles_but_no_progress(folder, address, headers):
    """The client calls the application itself: nothing goes to these addresses."""
    searches = Searches(Solvers(lambda size: Solver(threads=1, table_mb=8), parse_size("5x4")), Limits())
    transport = httpx.ASGITransport(create_app(searches, local=False), client=(address, 1))

    async def visit():
        async with httpx.AsyncClient(
            transport=transport, base_url="http://localhost/api/practice/", headers=headers
        ) as client:
            assert (await client.get("totals")).json() == {"totals": None}
            assert (await client.post("mistakes", json=MISTAKES)).status_code == 403
            steps = {"moves": GAME[:9], "rules": "5x4", "drill": False, "steps": [1]}
            assert (await client.post("attempt", json=steps)).json()["state"] == "failed"

    asyncio.run(visit())
    assert list(folder.iterdir()) == []
