"""The command line. The commands are in ``commands``, and what they share is here."""

import io
import os
import sys

from marlin.cli.failures import ReportFailures


def main(arguments: list[str] | None = None) -> None:
    """Run the ``marlin`` command, and exit with its status. The arguments default to the process's."""
    words = sys.argv[1:] if arguments is None else arguments
    _open_closed_streams()
    with ReportFailures():
        _set_up_output()
        if words[:1] == ["solve"]:
            # Importing click, and tearing down the interpreter, each take longer than most searches.
            # A plain call skips both: it flushes every line, and holds nothing that needs closing.
            from marlin.cli.solving import plain_job

            if job := plain_job(words[1:]):
                (os._exit if arguments is None else sys.exit)(job.run())

        from marlin.cli.group import run

        sys.exit(run(words))


def _set_up_output() -> None:
    """Write the same bytes on every system, and never fail on a character.

    Windows would give a pipe or a file its ANSI code page, which has no emoji and which Marlin does not read.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if sys.platform == "win32" and not stream.isatty():
                chosen = os.environ.get("PYTHONIOENCODING")
                stream.reconfigure(encoding=stream.encoding if chosen else "utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")


def _open_closed_streams() -> None:
    """Put the null device in place of each standard stream that the caller closed.

    In this order each gets its usual descriptor, which would otherwise go to the next file opened.
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, errors="backslashreplace"))
