"""A real server, in a thread of the tests' own process."""

import threading
from contextlib import contextmanager

import httpx
from web.hosting import hosted

from marlin import Rules, Solver
from marlin.game.geometry import parse_rules
from marlin.web.limits import Limits
from marlin.web.searches import Searches
from marlin.web.server import Server, listen
from marlin.web.solvers import Solvers

SECRET = "0123456789abcdef" * 3


class Thrifty(Solver):
    """Loads the judgement beforehand only on 7x6, where the tests ask for estimates: each costs a compile."""

    def load(self, *rules):
        super().load(*rules, estimates=rules == Rules())


@contextmanager
def running(rules="7x6", book=False, origins=(), **limits):
    """Runs a server on a free port, and gives a client of it. The only book is the one passed.

    The client is a visitor. It has the owner's `secret` and `owner_url` as attributes.
    """
    home = parse_rules(rules)
    solvers = Solvers(lambda game: Thrifty(threads=1, table_mb=8, book=game is home and book), home)
    with listen("127.0.0.1", 0) as listener:
        server = Server(Searches(solvers, Limits(**limits)), listener, SECRET, origins)
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        try:
            with httpx.Client(base_url=server.url, timeout=180, trust_env=False) as client:
                client.secret, client.owner_url = SECRET, server.owner_url
                yield client
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def hosting(kind, rules="5x4"):
    """The address of the page, from a "server" or the static "site", and the one that its owner opens."""
    if kind == "site":
        with hosted(rules) as url:
            yield url, url
    else:
        with running(rules) as client:
            yield str(client.base_url), client.owner_url
