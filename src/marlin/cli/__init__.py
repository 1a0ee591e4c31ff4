"""The command line. Each command is a module here with a click command named ``command``."""

import io
import sys

from marlin.cli.failures import ReportFailures


def main(arguments: list[str] | None = None) -> None:
    """Run the ``marlin`` command, and exit with its status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    with ReportFailures():
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        if arguments[:1] == ["solve"]:
            # Importing click takes longer than most searches, so plain calls do without it.
            from marlin.cli.solving import plain_job

            if job := plain_job(arguments[1:]):
                sys.exit(job.run())

        from marlin.cli.group import run

        sys.exit(run(arguments))
