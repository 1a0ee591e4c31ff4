"""What the commands that run agents share."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

import click

from marlin.cli.failures import warn
from marlin.cli.options import SECONDS

AGENT_HELP = """\b
An agent is one of these. Its code runs with your rights.
  level:N, random         Marlin's levels, 1 to 8, or any legal move
  mcts:N, minimax:N       N rollouts a move, or a look N plies ahead
  FILE.py, FILE.tar.gz    a Kaggle agent file or archive
  FILE.py:NAME, MOD:NAME  a function of a Position, or of Kaggle's two arguments
  exec:COMMAND            a program: a move string a line in, a column a line out
"""

move_time_option = click.option(
    "--move-time",
    type=SECONDS,
    help="An agent's time for each move.  [default: Kaggle's 2 s, with a bank of 60 s a game]",
)

answer_pattern_option = click.option(
    "--answer-pattern", metavar="REGEX", help="The form of an agent's answers: its first group is the column."
)


@contextmanager
def running_agents() -> Iterator[None]:
    """Let agents be modules in the working folder, and keep stdout for the report."""
    sys.path.append(os.getcwd())
    # Agents have sessions of their own and unpacked files, which only an orderly exit clears away.
    for name in ("SIGTERM", "SIGHUP"):
        if (ending := getattr(signal, name, None)) and signal.getsignal(ending) is signal.SIG_DFL:
            signal.signal(ending, lambda number, frame: sys.exit(128 + number))
    with redirect_stdout(sys.stderr):
        yield


def note_timeout(agent: str, detail: str | None) -> None:
    """Tell of a first timeout at once: a run of them could take hours."""
    warn(f"Note: {agent} {detail}. The run goes on; --move-time sets the clock")


def warn_of_kaggle(agent: str, warnings: tuple[str, ...] | None) -> None:
    """Say why Kaggle would disqualify an agent, if it would."""
    for warning in warnings or ():
        warn(f"Warning: Kaggle would disqualify {agent}. {warning}")
