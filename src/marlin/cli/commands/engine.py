"""``marlin engine``."""

import sys

import click

from marlin.cli.failures import warn
from marlin.cli.options import solver_options
from marlin.cli.progress import SearchProgress
from marlin.protocol.inbox import PipeInbox, TerminalInbox
from marlin.protocol.session import Session
from marlin.solver.settings import Settings


@click.command()
@click.option("--quiet", "-q", is_flag=True, help="Print no banner and no prompt.")
@solver_options
def command(quiet: bool, settings: Settings) -> None:
    """Speak the engine protocol on stdin and stdout.

    This is also what `marlin` does with no arguments. Type `help` for the commands.
    """
    inbox = TerminalInbox() if sys.stdin.isatty() else PipeInbox(sys.stdin.fileno())
    Session(inbox, settings, warn, SearchProgress).run(quiet)
