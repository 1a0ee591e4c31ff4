"""The web application: the routes, the page, and one form for every error."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from fastapi.routing import APIRoute
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from marlin import __version__
from marlin.errors import MarlinError
from marlin.study.work import problem
from marlin.web import practice
from marlin.web.cors import Cors
from marlin.web.guard import Guard
from marlin.web.limits import Refusal
from marlin.web.routes import router
from marlin.web.searches import Searches

_STATIC = Path(__file__).parent / "static"
_DESCRIPTION = """Exact Connect Four scores. [Open the board](./).

Columns count from 1. X moves first. A score is for the side to move: 0 is a draw, a win is positive and
higher when sooner, and a loss is the negative of the opponent's win."""


def create_app(searches: Searches, secret: str, *, local: bool, origins: Sequence[str] = ()) -> FastAPI:
    """The application. If `local`, it answers only requests that name this machine.

    The progress is for requests that bear the `secret`. Pages from `origins` may call the public routes.
    """
    app = FastAPIOffline(
        title="Marlin",
        version=__version__,
        description=_DESCRIPTION,
        redoc_url=None,
        favicon_url="static/icon.svg",
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.searches, app.state.secret = searches, secret
    app.add_middleware(Guard, local=local)
    if origins:
        public = {route.path for route in router.routes if isinstance(route, APIRoute)}
        app.add_middleware(Cors, origins=origins, paths=public)
    for kind in (Refusal, MarlinError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.include_router(router)
    app.include_router(practice.router)

    # Windows takes file types from its registry, and a browser refuses a module served as plain text.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    @app.api_route("/practice", methods=["GET", "HEAD"], include_in_schema=False)
    async def practice_page() -> FileResponse:
        # In a frame, another site could steer the user's clicks.
        return FileResponse(_STATIC / "index.html", headers={"X-Frame-Options": "DENY"})

    return app


async def _refuse(request: Request, error: Exception) -> Response:
    response = _refusal(error).response()
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            return Refusal(400, "bad_input", f"The body is not JSON: {first['ctx']['error']}")
        if tuple(first["loc"]) == ("body",):
            return Refusal(400, "bad_input", "The body must be a JSON object, sent as application/json")
        return Refusal(400, "bad_input", f"{str(first['loc'][-1])[:40]}: {first['msg']}")
    if isinstance(error, HTTPException):
        return Refusal(
            error.status_code, "not_found" if error.status_code == 404 else "bad_input", error.detail
        )
    assert isinstance(error, MarlinError)
    found = problem(error)
    return Refusal({"engine": 500, "not_proven": 503}.get(found["error"], 400), **found)
