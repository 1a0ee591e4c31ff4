"""Loading a Python agent and calling it: as Kaggle does, and more kindly where Kaggle would refuse it.

Run as a script, this is the process that holds an agent, and it answers a line of JSON with a line of
JSON. It imports Marlin only for an agent that takes a `Position`: an archive may bring its own copy.
"""

import importlib
import inspect
import io
import json
import operator
import os
import pickle
import random
import reprlib
import sys
import types
from collections.abc import Callable
from time import perf_counter
from typing import Any

Message = dict[str, Any]
_MOST_TEXT = 50_000


class NoAgent(Exception):
    """The agent cannot be loaded, or cannot be called."""


class _Record(dict[str, Any]):
    """An observation or a configuration. As on Kaggle, an attribute makes a key, but not the reverse."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        vars(self).update(fields)

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = vars(self)[name] = value


class _Output(io.StringIO):
    """Kaggle's stdout and stderr have no file behind them. What is written here still reaches the user."""

    def write(self, text: str) -> int:
        print(text, end="", file=sys.__stderr__, flush=True)
        return len(text)


class Caller:
    """Calls one callable with the arguments that it asks for."""

    def __init__(self, agent: Callable[..., Any], path: str | None = None, kaggle_file: bool = False) -> None:
        self._agent, self._path = agent, path
        self.refusals: dict[str, str] = {}
        self.lenient = False
        """Whether to allow what Kaggle does not."""
        self.count = _kaggle_count(agent, kaggle_file)
        """How many of Kaggle's two arguments it gets. None if it gets a position."""
        # Kaggle goes by `__code__`, which counts a method's `self` and misses `*args`.
        passed = min(2, getattr(getattr(agent, "__code__", None), "co_argcount", 2))
        if self.count is not None and not _suits(agent, passed, self.count):
            self.refusals["arguments"] = (
                f"It takes {self.count} argument{'s' * (self.count != 1)}, but Kaggle passes it {passed}: "
                "make it a plain function of (observation, configuration)"
            )

    def __call__(self, question: Message) -> object:
        moves, (width, height, connect, _) = question["moves"], question["rules"]
        if self.count is None:
            return self._agent(importlib.import_module("marlin").Position(moves, *question["rules"]))
        observation = _Record(
            board=list(question["board"]),
            mark=1 + len(moves) % 2,
            step=len(moves),
            remainingOverageTime=question["bank"],
        )
        limits = {"timeout": 2, "agentTimeout": 60, "runTimeout": 1200, "episodeSteps": 1000}
        configuration = _Record(
            columns=width, rows=height, inarow=connect, actTimeout=question["move"], **limits
        )
        if self._path:
            configuration["__raw_path__"] = self._path
        if self.lenient:
            for record in (observation, configuration):
                object.__setattr__(record, "__dict__", record)
        return self._agent(*(observation, configuration)[: self.count])


def outcome_of(call: Callable[[Message], object], question: Message) -> Message:
    """What a call returns or raises, in JSON values. Only Ctrl-C gets past this."""
    started = perf_counter()
    outcome: Message
    try:
        outcome = _described(call(question))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        outcome = {"raised": summary(error)}
    return outcome | {"seconds": perf_counter() - started}


def _described(value: Any) -> Message:
    if isinstance(value, str):
        return {"text": value[-_MOST_TEXT:]}
    if not isinstance(value, bool):
        try:
            column = max(-(10**9), min(10**9, operator.index(value)))
        except TypeError:
            pass
        else:
            kind = type(value)
            return {
                "column": column,
                "type": None if isinstance(value, int) else f"{kind.__module__}.{kind.__name__}",
            }
    return {"other": reprlib.repr(value)}


def _kaggle_count(agent: Callable[..., Any], kaggle_file: bool) -> int | None:
    try:
        parameters = inspect.signature(agent).parameters.values()
    except (TypeError, ValueError):
        return 2 if kaggle_file else None
    positional = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    required = [p for p in positional if p.default is p.empty]
    if len(required) > 2:
        raise NoAgent(
            f"The agent {name_of(agent)} needs {len(required)} arguments, "
            "but is given a position, or an observation and a configuration"
        )
    takes_observation = bool(positional) and positional[0].name.lstrip("_").startswith("obs")
    if positional and not (kaggle_file or takes_observation or len(required) == 2):
        return None
    return 2 if any(p.kind == p.VAR_POSITIONAL for p in parameters) else min(2, len(positional))


def _suits(agent: Callable[..., Any], passed: int, wanted: int) -> bool:
    """Whether a callable that wants so many arguments can make do with those passed."""
    if passed == wanted:
        return True
    try:
        inspect.signature(agent).bind(*range(passed))
    except (TypeError, ValueError):
        return False
    return passed > 0


def name_of(agent: Callable[..., Any]) -> str:
    """A callable's name, or its class's."""
    return getattr(agent, "__name__", type(agent).__name__)


class _Named:
    """A callable named in a file or a module. It is loaded once."""

    def __init__(self, spec: Message) -> None:
        source, name = spec.get("file") or spec["module"], spec["name"]
        names = _run_as_module(spec) if "file" in spec else _import(source)
        if not callable(names.get(name)):
            raise NoAgent(f"{source} has no callable named {name}")
        self.caller = Caller(names[name], spec.get("file") and os.path.abspath(source))

    def __call__(self, question: Message) -> object:
        return self.caller(question)

    def refusals(self) -> dict[str, str]:
        return self.caller.refusals


class _KaggleFile:
    """A file's last callable. Kaggle runs the file as bare UTF-8 text, with no module around it.

    One that fails so, but works as an ordinary module, is run as one, and the failure is kept as a refusal.
    """

    def __init__(self, spec: Message) -> None:
        self._spec, self._path = spec, os.path.abspath(spec["file"])
        self._refusals: dict[str, str] = {}
        try:
            self.caller = self._last_of(self._run_as_kaggle())
        except NoAgent:
            raise
        except (Exception, SystemExit) as error:
            self.caller = self._as_module()
            self._refusals["loading"] = _failure("It fails to load", error)

    def __call__(self, question: Message) -> object:
        try:
            return self.caller(question)
        except Exception as error:
            if self.caller.lenient or _advice(error) is None:
                raise
            self.caller = self._as_module()
            column = self.caller(question)
            self._refusals["loading"] = _failure("It fails to move", error)
            return column

    def refusals(self) -> dict[str, str]:
        marlin = getattr(sys.modules.get("marlin"), "__file__", None)
        if marlin and not marlin.startswith(os.path.join(os.path.dirname(self._path), "marlin", "")):
            self._refusals["marlin"] = "It imports Marlin, which Kaggle lacks: see `marlin export kaggle`"
        return self._refusals | self.caller.refusals

    def _run_as_kaggle(self) -> Message:
        folder, names = os.path.dirname(self._path), dict[str, Any]()
        local = {os.path.realpath(folder), os.path.realpath("")}
        sys.path[:] = [
            *(entry for entry in self._spec["path"] if os.path.realpath(entry) not in local),
            folder,
        ]
        sys.stdout = sys.stderr = _Output()
        with open(self._path, encoding="utf-8") as file:
            exec(compile(file.read(), self._path, "exec", dont_inherit=True), names)
        sys.path.pop()  # whatever is last by now
        return names

    def _as_module(self) -> Caller:
        caller = self._last_of(_run_as_module(self._spec))
        caller.lenient = True
        return caller

    def _last_of(self, names: Message) -> Caller:
        callables = list(filter(callable, names.values()))
        if not callables:
            raise NoAgent(
                f"{self._spec['shown']} defines no function. A Kaggle agent file ends with its agent"
            )
        return Caller(callables[-1], self._path, kaggle_file=True)


def _failure(what: str, error: BaseException) -> str:
    return f"{what} as Kaggle runs it ({summary(error)})" + (f": {a}" if (a := _advice(error)) else "")


def _advice(error: BaseException) -> str | None:
    """The way round an error that Kaggle's way of running a file may have caused. None for any other."""
    culprit = getattr(error, "obj", None)
    if isinstance(error, UnicodeError | SyntaxError):
        return "save it as UTF-8 without a byte-order mark"
    if "__file__" in str(error):
        return 'Kaggle sets no __file__, but gives the path as configuration["__raw_path__"]'
    if isinstance(error, ImportError):
        return "once the file has loaded, Kaggle removes the last entry of sys.path, so import at the top"
    if isinstance(error, pickle.PicklingError):
        return "Kaggle runs it in no module, so define what is pickled in another file"
    if isinstance(culprit, _Record):
        return "a key that is added to Kaggle's arguments is no attribute"
    if isinstance(culprit, _Output) or isinstance(error, io.UnsupportedOperation):
        return "Kaggle's stdout and stderr take only text, so use print"
    return None


def _run_as_module(spec: Message) -> Message:
    """The names that a file defines, in order. It may import the files beside it."""
    from bs4.dammit import UnicodeDammit

    # Dataclasses and pickle look a class's module up by name, so it has to be a real one.
    module = sys.modules["marlin_graded_agent"] = types.ModuleType("marlin_graded_agent")
    module.__file__ = path = os.path.abspath(spec["file"])
    sys.path[:] = [*spec["path"], os.path.dirname(path)]
    sys.stdout = sys.stderr = sys.__stderr__
    try:
        with open(path, "rb") as file:
            code = UnicodeDammit(file.read(), user_encodings=["utf-8", "cp1252"]).unicode_markup
        exec(compile(code or "", path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise NoAgent(f"The agent file {spec['shown']} failed to load: {summary(error)}") from error
    return vars(module)


def _import(name: str) -> Message:
    try:
        return vars(importlib.import_module(name))
    except (Exception, SystemExit) as error:
        raise NoAgent(f"The agent's module {name} failed to load: {summary(error)}") from error


def summary(error: BaseException) -> str:
    """An exception in one short, printable line."""
    words = "".join(c if c.isprintable() else " " for c in str(error)[:200]).strip()
    return f"{type(error).__name__}: {words}" if words else type(error).__name__


def _seed(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed)


def _serve() -> None:
    """Answer each message: ``load`` starts a game, and any other asks for a move."""
    # The agent gets no input, and what it prints, from Python or from compiled code, goes to stderr.
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    spec = json.loads(questions.readline() or sys.exit())
    sys.path[:], sys.argv[:] = spec["path"], [spec["shown"]]
    agent: _Named | _KaggleFile | None = None
    for question in map(json.loads, questions):
        if agent and "load" not in question:
            _seed(question["seed"])
            answer = outcome_of(agent, question) | {"refusals": agent.refusals()}
        else:
            started = perf_counter()
            try:
                agent = (agent or _Named(spec)) if "name" in spec else _KaggleFile(spec)
                answer = {"kaggle": agent.caller.count is not None, "seconds": perf_counter() - started}
            except NoAgent as error:
                answer = {"failed": str(error)}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    _serve()
