"""The routes of the static site, where the package runs in the browser and its page is the only client."""

import json
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from marlin.errors import InputError, MarlinError, SearchStopped
from marlin.game.geometry import Geometry, parse_rules
from marlin.notation.svg import board_svg
from marlin.player import LEVELS
from marlin.position import Position
from marlin.solver import Solver
from marlin.solver.timed import Timed
from marlin.study import engine, facts
from marlin.study.work import Answer, NotProven, Search, problem

SECONDS = 10.0
TABLE_MB = 64
"""For every size: a phone has little memory, and WebAssembly never gives any back."""


def info(offered: list[str]) -> Answer:
    """What the server's ``/api/info`` says, for a site whose first rules are its own."""
    return {**facts.info(parse_rules(offered[0]), seconds=SECONDS), "offered": offered, "compiling": None}


class Site:
    """Answers one request at a time, in JSON: ``{"answer": ...}`` or ``{"problem": ...}``."""

    def __init__(self, offered: list[str]) -> None:
        self._offered = list(map(parse_rules, offered))
        self._solver = Solver(threads=1, table_mb=TABLE_MB)
        self._search: Search
        self._seconds = SECONDS

    def begin(self, route: str, fields: str, has_storage: bool) -> str:
        """The reply, or ``{"needs": RULES}``: then put their kernel in place, and call `search`."""

        def reply() -> Answer:
            given = json.loads(fields)
            self._seconds = float(given.get("time_limit", SECONDS))
            if route.startswith("practice/"):
                work = self._practice(route.removeprefix("practice/"), given, has_storage)
            else:
                work = self._engine(route, given)
            if not isinstance(work, Search):
                return {"answer": work}
            self._search = work
            return {"needs": str(self._on_offer(work.geometry))}

        return self._replying(reply)

    def search(self, stopped: Callable[[], bool]) -> str:
        """The reply to the request begun last, or ``{}`` if it was stopped and saved nothing."""

        def reply() -> Answer:
            try:
                self._solver.load(*self._search.geometry.rules)
            except InputError as error:  # The table does not fit, and asking again would not help.
                raise MemoryError from error
            timed = Timed(self._solver, self._seconds, stop=SimpleNamespace(is_set=stopped))
            try:
                found = self._search.run(timed)
            except SearchStopped as unfinished:
                return {} if stopped() else {"problem": problem(NotProven(unfinished, self._seconds))}
            return {} if stopped() else {"answer": self._search.finish(found)}

        return self._replying(reply)

    def _engine(self, route: str, given: Answer) -> Answer | Search:
        if route == "parse":
            reading = facts.parse(given, self._offered[0])
            self._rules({"connect": 4, "cylinder": False} | reading["position"])
            return reading
        position = Position(given["pos"], *self._rules(given).rules)
        routes: dict[str, Callable[[], Answer | Search]] = {
            "position": lambda: facts.board(position),
            "board.svg": lambda: {"svg": board_svg(position)},
            "analysis": lambda: engine.analysis(position, self._solver),
            "reason": lambda: engine.reason(position),
            "line": lambda: engine.line(position),
            "move": lambda: engine.move(position, self._solver, int(given.get("level", len(LEVELS)))),
            "review": lambda: engine.review(position, int(given.get("start", 0))),
        }
        return routes[route]()

    def _practice(self, route: str, given: Answer, has_storage: bool) -> Answer | Search:
        # Imported late, as SQLite and FSRS would hold up the first results.
        from marlin.practice.progress import Progress
        from marlin.study import practice

        def task() -> Position:
            return Position(given["moves"], *parse_rules(given["rules"]).rules)

        def puzzle() -> Search:
            if "pos" in given:
                return practice.puzzle_of(Position(given["pos"], *self._rules(given).rules))
            wishes: tuple[Any, Any] = given.get("motif"), given.get("difficulty")
            return practice.puzzle(self._rules(given), int(given.get("seed", 0)), *wishes)

        progress = Progress()
        shown = progress if has_storage else None
        routes: dict[str, Callable[[], Answer | Search]] = {
            "totals": lambda: practice.totals(shown),
            "puzzle": puzzle,
            "attempt": lambda: practice.attempt(
                shown, task(), given["steps"], given["drill"], given.get("token")
            ),
        }
        with_storage: dict[str, Callable[[], Answer | Search]] = {
            "drill": lambda: practice.drill(progress, [geometry.rules for geometry in self._offered]),
            "mistakes": lambda: practice.mistakes(progress, given, self._offered[0]),
            "repertoire": lambda: practice.set_repertoire(
                progress, parse_rules(given["rules"]), given.get("remove", False)
            ),
            "skip": lambda: practice.skip(progress, task()),
            "remove": lambda: practice.remove(progress, task()),
            "load": lambda: dict(
                zip(("drills", "attempts"), progress.merge(Path(given["path"])), strict=True)
            ),
        }
        if route in with_storage and not has_storage:
            raise InputError("This browser lets the site store nothing, so it can keep no progress")
        return (routes | with_storage)[route]()

    def _rules(self, given: Answer) -> Geometry:
        """The fields are as a query or as JSON has them."""
        connect, cylinder = given.get("connect"), given.get("cylinder")
        wraps = None if cylinder is None else str(cylinder).lower() in ("1", "true")
        length = None if connect is None else int(connect)
        return self._on_offer(facts.asked_rules(self._offered[0], given.get("size"), length, wraps))

    def _on_offer(self, geometry: Geometry) -> Geometry:
        if geometry not in self._offered:
            raise InputError(
                f"This site has no engine for {geometry}. It has {', '.join(map(str, self._offered))}"
            )
        return geometry

    def _replying(self, reply: Callable[[], Answer]) -> str:
        try:
            return json.dumps(reply())
        except MarlinError as error:
            return json.dumps({"problem": problem(error)})
        except ValueError as error:  # A number in the page's address is not one.
            return json.dumps({"problem": problem(InputError(str(error)))})
