"""The command line. Each command is a module here with a click command named ``command``."""

import sys

from marlin.cli.failures import ReportFailures


def main(arguments: list[str] | None = None) -> None:
    """Run the ``marlin`` command, and exit with its status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    with ReportFailures():
        from marlin.cli.group import run

        sys.exit(run(arguments))
