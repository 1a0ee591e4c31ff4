import asyncio

import httpx
import pytest
from web.serving import SECRET, running

from marlin import InputError, Solver
from marlin.game.geometry import geometry_of
from marlin.web.app import create_app
from marlin.web.cors import origin
from marlin.web.limits import MAX_BODY_BYTES, MAX_URL_BYTES, Limits
from marlin.web.searches import Searches
from marlin.web.solvers import Solvers

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def api(serve):
    with serve("5x4") as client:
        yield client


@pytest.mark.parametrize(
    "name", ["localhost", "LOCALHOST:8000", "127.0.0.1:1", "[::1]:8000", "marlin.localhost"]
)
def test_this_machine_may_be_named_in_any_way(api, name):
    assert api.get("/api/info", headers={"Host": name}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/solve?pos=", "/static/main.js", "/docs"])
@pytest.mark.parametrize(
    "name", ["other.example", "localhost.other.example", "127.0.0.1.example:80", "[", ""]
)
def test_a_foreign_host_header_is_refused_on_loopback(api, path, name):
    response = api.get(path, headers={"Host": name})
    assert (response.status_code, response.json()["error"]) == (400, "foreign_host")


def test_a_public_server_answers_to_any_name():
    solvers = Solvers(lambda size: Solver(table_mb=1), geometry_of(5, 4))
    in_process = httpx.ASGITransport(create_app(Searches(solvers, Limits()), SECRET, local=False))
    request = httpx.AsyncClient(transport=in_process).get("http://other.example/api/info")
    assert asyncio.run(request).json()["size"] == "5x4"


def test_a_long_url_is_refused(api):
    response = api.get("/solve", params={"pos": "1" * MAX_URL_BYTES})
    assert (response.status_code, str(MAX_URL_BYTES) in response.json()["detail"]) == (414, True)


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("excess", "status"), [(0, 200), (1, 413)])
def test_the_body_limit_holds_with_or_without_a_stated_length(api, chunked, excess, status):
    body = b'{"text": "4453"}'.ljust(MAX_BODY_BYTES + excess)
    content = iter([body[:1000], body[1000:]]) if chunked else body
    assert api.post("/api/parse", content=content, headers=JSON).status_code == status


@pytest.mark.parametrize("path", ["/", "/docs", "/solve?pos=<b>"])
def test_browsers_are_told_to_load_nothing_from_elsewhere(api, path):
    headers = api.get(path).headers
    assert headers["content-security-policy"].startswith("default-src 'self';")
    assert headers["x-content-type-options"] == "nosniff"


FRIEND = "https://friend.example"
PREFLIGHT = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}


def allowed(response):
    return response.headers.get("access-control-allow-origin")


def test_no_other_site_may_call_by_default(api):
    assert allowed(api.get("/api/info", headers={"Origin": FRIEND})) is None
    assert allowed(api.options("/api/parse", headers={"Origin": FRIEND, **PREFLIGHT})) is None


def test_a_named_site_may_call_the_api_but_never_the_progress():
    """The origins are only header values: nothing goes to them."""
    with running("5x4", origins=[FRIEND]) as api:
        assert allowed(api.get("/api/info", headers={"Origin": "https://other.example"})) is None
        api.headers.update({"Origin": FRIEND, "X-Marlin-Secret": api.secret})
        for path in ("/solve?pos=11", "/api/info", "/solve?pos=9", "/solve?pos=" + "1" * MAX_URL_BYTES):
            assert allowed(api.get(path)) == FRIEND
        assert allowed(api.options("/api/parse", headers=PREFLIGHT).raise_for_status()) == FRIEND
        assert allowed(api.get("/api/practice/totals").raise_for_status()) is None
        assert allowed(api.options("/api/practice/attempt", headers=PREFLIGHT)) is None


def test_an_origin_is_read_as_a_browser_writes_it():
    assert {origin(text) for text in (FRIEND, "HTTPS://Friend.example/", f"{FRIEND}:443")} == {FRIEND}
    assert origin("http://[::1]:5173") == "http://[::1]:5173"
    for text in ("*", "null", "friend.example", f"{FRIEND}/game", "https://*.example", f"{FRIEND},{FRIEND}"):
        with pytest.raises(InputError, match="one site's origin"):
            origin(text)
