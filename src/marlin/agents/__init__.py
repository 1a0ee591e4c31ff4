"""Any agent behind one interface, for grading and for matches."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from marlin.agents.builtin import Level, Minimax, MonteCarlo, RandomMover
from marlin.agents.interface import Agent
from marlin.agents.kaggle import ARCHIVE_SUFFIXES
from marlin.agents.programs import Program
from marlin.agents.python import Hosted, InProcess
from marlin.agents.words import Wording
from marlin.errors import InputError
from marlin.game.rules import Rules
from marlin.solver import Solver

AgentSpec: TypeAlias = Callable[..., Any] | str | os.PathLike[str]

_NUMBERED: dict[str, Callable[[str, Solver], Agent]] = {
    "level": Level,
    "mcts": MonteCarlo,
    "minimax": Minimax,
}


def is_built_in(spec: AgentSpec) -> bool:
    """Whether this names one of Marlin's own agents, which can be pickled."""
    if not isinstance(spec, str) or os.path.isfile(spec):
        return False
    kind, _, number = spec.partition(":")
    # A user's module may well be called mcts or minimax, and then a function's name follows.
    return spec == "random" or (kind in _NUMBERED and (kind == "level" or not number.isidentifier()))


def open_agent(
    spec: AgentSpec,
    solver: Solver,
    move_time: float | None,
    games: Sequence[Rules],
    *,
    zero_based: bool = False,
    answer_pattern: str | None = None,
) -> Agent:
    """The agent that a user names, ready to play by each of these rules. The caller closes it.

    `zero_based` and `answer_pattern` say how to read an answer that is text.
    """
    agent = _open(spec, solver, move_time, games[0], Wording(zero_based, answer_pattern))
    if any(rules.cylinder for rules in games) and agent.kaggle_warnings() is not None:
        agent.close()
        raise InputError(
            f"The agent {agent.name} takes Kaggle's arguments, which cannot describe a cylinder: "
            "give FILE:NAME for a function of a Position, or exec:COMMAND"
        )
    return agent


def _open(spec: AgentSpec, solver: Solver, move_time: float | None, rules: Rules, wording: Wording) -> Agent:
    if callable(spec):
        return InProcess(spec, move_time, wording)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"An agent is a callable or the path of a file, not {type(spec).__name__}")
    text = os.fspath(spec)
    if is_built_in(text):
        return RandomMover() if text == "random" else _NUMBERED[text.partition(":")[0]](text, solver)
    if os.path.isfile(text):
        return Hosted(
            text, {"archive" if text.lower().endswith(ARCHIVE_SUFFIXES) else "file": text}, move_time, wording
        )
    if text.startswith("exec:"):
        return Program(text, rules, wording)
    if text.startswith("model:") and text.count(":") > 1:
        raise InputError(
            "A model that answers batches can only be graded: wrap it in a function of a Position"
        )
    source, _, name = text.rpartition(":")
    if name.isidentifier() and os.path.isfile(source):
        return Hosted(text, {"file": source, "name": name}, move_time, wording)
    if source.endswith(".py") or not all(part.isidentifier() for part in (*source.split("."), name)):
        raise InputError(
            f"There is no agent file {(source if source.endswith('.py') else text)[:200]}. "
            "Give a file, FILE:NAME, MODULE:NAME, exec:COMMAND, level:N, mcts:N, minimax:N or random"
        )
    # A module that the caller has imported may hold state, such as a model, that a new process would lack.
    if callable(loaded := getattr(sys.modules.get(source), name, None)):
        return InProcess(loaded, move_time, wording)
    return Hosted(text, {"module": source, "name": name}, move_time, wording)
