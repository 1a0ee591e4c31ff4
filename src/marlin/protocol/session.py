"""One conversation with the engine. A command that fails changes nothing."""

import random
import re
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from marlin.errors import IllegalMoveError, InputError, MarlinError
from marlin.game.cells import column_names
from marlin.player import Player
from marlin.position import Position, require_unfinished
from marlin.protocol import replies
from marlin.protocol.inbox import Inbox, Request
from marlin.protocol.options import Options, parse_assignment, whole_number
from marlin.protocol.task import Task
from marlin.solver import Solver
from marlin.solver.analysis import Choice, Progress
from marlin.solver.settings import Settings

ProgressCallback = Callable[[Progress], None]

_SEPARATORS = re.compile(r"[\s,\[\]]+")
_POLL_SECONDS = 0.02
_SECONDS_TO_STOP = 0.15
_SECONDS_TO_REPLY_AFTER_CTRL_C = 2
_SECONDS_TO_CHOOSE_AFTER_STOP = 0.02


def say(text: str) -> None:
    """Send a reply at once."""
    print(text, flush=True)


class Session:
    """The engine's state, and a method for each command.

    `warn` prints an error's line, and `watch` opens a display for one search's progress.
    """

    def __init__(
        self,
        inbox: Inbox,
        settings: Settings,
        warn: Callable[[str], None],
        watch: Callable[[], AbstractContextManager[ProgressCallback]],
    ) -> None:
        self._inbox = inbox
        self._warn = warn
        self._watch = watch
        self._options = Options(settings)
        self._solver = settings.solver()
        self._random = random.Random()
        self._position = Position("", *settings.geometry.rules)

    def run(self, quiet: bool = False) -> None:
        """Answer commands until ``quit`` or the end of input."""
        commands: dict[str, Callable[[Request], None]] = {
            "": lambda _: None,
            "stop": lambda _: None,
            "position": self._set_position,
            "play": self._play,
            "undo": self._undo,
            "display": self._display,
            "d": self._display,
            "go": self._go,
            "isready": lambda _: self._confirm_ready(),
            "setoption": self._set_option,
            "help": lambda _: say(replies.HELP),
        }
        if not quiet:
            say(replies.BANNER)
        while request := self._inbox.next("" if quiet else replies.PROMPT):
            try:
                if request.error:
                    raise request.error
                if request.word in ("quit", "exit"):
                    return say("Goodbye!")
                commands.get(request.word, lambda other: say(replies.unknown(other.word)))(request)
            except IllegalMoveError as error:
                self._warn(f"Error: {error.cause}")
            except MarlinError as error:
                self._warn(f"Error: {error}")
            except KeyboardInterrupt:
                if not self._inbox.interactive:
                    raise
                say("\nStopped")

    def _set_position(self, request: Request) -> None:
        if column_names(self._position.width).isalpha():
            moves = "".join(map(self._wide_column_name, _SEPARATORS.split(request.rest)))
        else:
            moves = _SEPARATORS.sub("", request.rest)
        self._position = Position(moves, *self._position.rules)
        say(f"Played {len(moves)} moves" if moves else "Position reset to empty board")

    def _wide_column_name(self, word: str) -> str:
        return column_names(self._position.width)[self._column(word)] if word.isdigit() else word

    def _column(self, word: str) -> int:
        width = self._position.width
        for column, name in enumerate(column_names(width)):
            if word in (name, str(column + 1)):
                return column
        raise InputError(f"A column is a number from 1 to {width}, not {word[:40]!r}")

    def _play(self, request: Request) -> None:
        column = self._column(request.rest)
        self._position = self._position.play(column)
        say(f"Played column {column + 1}")

    def _undo(self, request: Request) -> None:
        if request.rest:
            raise InputError("'undo' takes back one move, and takes no argument")
        before = self._position.undo()
        column = self._column(self._position.moves[-1])
        self._position = before
        say(f"Took back column {column + 1}")

    def _display(self, request: Request) -> None:
        say(replies.display(self._position))

    def _confirm_ready(self) -> None:
        self._solver.load(*self._position.rules)
        say("readyok")

    def _set_option(self, request: Request) -> None:
        if not request.rest:
            return say("\n".join(f"{name} {value}" for name, value in self._option_values().items()))
        name, value = parse_assignment(request.rest)
        options = self._options.changed(name, value)
        rules = options.settings.geometry.rules
        solver = self._solver if options.settings == self._options.settings else options.settings.solver()
        if name in ("book", "size", "connect", "cylinder"):
            # A question that only the book can answer: a bad one is refused now, not at the next 'go'.
            solver.move_bounds(Position("", *rules), time_limit=0)
        if name == "seed":
            self._random.seed(options.seed)
        if rules != self._position.rules:
            self._position = Position("", *rules)
        self._options, self._solver = options, solver
        say(f"Set {name} to {self._option_values()[name]}")

    def _option_values(self) -> dict[str, object]:
        settings, level, seed = self._options
        return {
            "threads": self._solver.threads,
            "table-mb": self._solver.table_mb or "default",
            "book": "on" if settings.book is True else settings.book or "off",
            "size": settings.geometry.rules.size,
            "level": "off" if level is None else level,
            "seed": "off" if seed is None else seed,
            "connect": settings.geometry.connect,
            "cylinder": "on" if settings.geometry.cylinder else "off",
        }

    def _go(self, request: Request) -> None:
        position, time_limit = self._position, _time_limit(request.rest)
        if position.is_over and not position.winner:
            return say("Game is a draw - no moves available")
        require_unfinished(position)
        level, solver, stop = self._options.level, self._solver, request.stop
        wins = [column for column in position.legal_moves if position.is_winning_move(column)]
        if level is not None:
            player = Player(level, seed=self._random.getrandbits(32), solver=solver, time_limit=time_limit)
            choose = partial(player.choose, position, stop=stop)
            self._attend(lambda progress: replies.level_move(choose(progress=progress), level), stop)
        elif wins:
            say(f"bestmove {wins[0] + 1} score WIN (immediate)")
        elif time_limit is None:
            say("Analyzing...")
            self._attend(lambda progress: _analyze(solver, position, progress, stop), stop)
        else:
            choose = partial(solver.best_move, position, time_limit, stop=stop)
            self._attend(lambda progress: replies.best_move(choose(progress=progress)), stop)
        # A 'stop' belongs to its search, and gets no prompt of its own.
        self._inbox.take("stop")

    def _attend(self, search: Callable[[ProgressCallback], str], stop: threading.Event) -> None:
        """Run a search on its own thread and send its reply, answering ``isready`` meanwhile."""
        with self._watch() as progress:
            task = Task(lambda: search(progress))
            try:
                while not task.wait(_POLL_SECONDS):
                    for _ in range(self._inbox.take("isready")):
                        self._confirm_ready()
            except BaseException as error:
                stop.set()
                replies_anyway = self._inbox.interactive and isinstance(error, KeyboardInterrupt)
                stopped = task.wait(_SECONDS_TO_REPLY_AFTER_CTRL_C if replies_anyway else _SECONDS_TO_STOP)
                if not (stopped and replies_anyway):
                    raise
                say("")
        say(task.result())


def _analyze(solver: Solver, position: Position, progress: ProgressCallback, stop: threading.Event) -> str:
    """The reply to a plain ``go``, whether it runs to its end or is stopped."""
    nodes_before = solver.nodes
    columns = solver.move_bounds(position, progress=progress, stop=stop)
    playable = {column: bounds for column, bounds in enumerate(columns) if bounds}
    upper = max(bounds.upper for bounds in playable.values())
    proven = [column for column, bounds in playable.items() if bounds.lower == upper]
    if proven:
        choice = Choice(proven[0], True, upper, upper, 0)
    else:
        choice = solver.best_move(position, _SECONDS_TO_CHOOSE_AFTER_STOP)
        lower = max(choice.lower, playable[choice.column].lower)
        choice = choice._replace(lower=lower, upper=min(choice.upper, upper))
    nodes = solver.nodes - nodes_before
    return f"{replies.columns(columns)}\n{replies.best_move(choice)}\nNodes analyzed: {nodes}"


def _time_limit(text: str) -> float | None:
    match text.split():
        case [] | ["infinite"]:
            return None
        case ["movetime", milliseconds]:
            return whole_number(milliseconds, "movetime") / 1000
    raise InputError(f"Expected 'go' or 'go movetime MS', not {'go ' + text[:40]!r}")
