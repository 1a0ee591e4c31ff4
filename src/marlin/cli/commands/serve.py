"""``marlin serve``: the web board and the JSON API."""

import click

from marlin.cli.failures import warn
from marlin.cli.options import SECONDS, solver_options
from marlin.errors import MarlinError
from marlin.game.geometry import Geometry
from marlin.solver import Solver
from marlin.solver.settings import Settings


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port."
)
@click.option(
    "--time-limit", type=SECONDS, default=10, show_default=True, help="The longest search for one request."
)
@click.option(
    "--queue",
    type=click.IntRange(min=0),
    default=64,
    show_default=True,
    metavar="N",
    help="Requests that may wait for a search. More are told that the server is busy.",
)
@click.option(
    "--cors",
    multiple=True,
    metavar="ORIGIN",
    help="Let this site's pages call the API, as in https://example.org. May be repeated.",
)
@solver_options
def command(
    host: str, port: int, time_limit: float, queue: int, cors: tuple[str, ...], settings: Settings
) -> None:
    """Serve the web board and the JSON API."""
    try:
        from marlin.web.cors import origin
        from marlin.web.limits import Limits
        from marlin.web.searches import Searches
        from marlin.web.secret import owners_secret
        from marlin.web.server import Server, listen
        from marlin.web.solvers import Solvers
    except ModuleNotFoundError as error:
        raise MarlinError(
            f"marlin serve needs the 'web' extra ({error.name} is missing): pip install '.[web]' in a clone"
        ) from None

    def solver_for(geometry: Geometry) -> Solver:
        """A book file is for the server's own rules alone."""
        return (
            settings if geometry is settings.geometry else settings._replace(book=bool(settings.book))
        ).solver()

    origins = list(map(origin, cors))
    with listen(host, port) as listener:
        searches = Searches(Solvers(solver_for, settings.geometry), Limits(time_limit, queue))
        server = Server(searches, listener, owners_secret(), origins)
        if not server.local:
            warn("Other machines can reach this server, and its searches ask for no password.")
        print(f"Marlin is at {server.owner_url} (Ctrl-C stops it)", flush=True)
        server.serve_forever()
