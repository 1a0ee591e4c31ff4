"""How every command fails: one line on stderr, no traceback, and a status that tells why."""

import errno
import gc
import os
import stat
import sys

from marlin.errors import MarlinError

FAILED = 1
# The statuses that a shell gives a process ended by SIGINT and by SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141


def warn(message: str) -> None:
    """Print one line on stderr. Control characters from the user's input never reach the terminal."""
    line = "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in message)
    print(line, file=sys.stderr, flush=True)


class ReportFailures:
    """A context that turns the failures a user can cause into a message and an exit.

    A `KeyboardInterrupt` may carry a message, which says what was done before it.
    """

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        piped = sys.platform == "win32" and stat.S_ISFIFO(os.fstat(1).st_mode)
        # Output still in the buffer must meet a closed pipe or a full disk here, not at shutdown.
        try:
            sys.stdout.flush()
        except OSError as unwritten:
            _discard_output()
            if error is None or isinstance(error, SystemExit):
                error = unwritten

        if isinstance(error, BrokenPipeError) or (piped and _is_closed_pipe_of_windows(error)):
            _discard_output()
            sys.exit(PIPE_CLOSED)
        if isinstance(error, KeyboardInterrupt):
            warn(f"Interrupted: {error}" if error.args else "Interrupted")
            gc.freeze()  # collecting garbage at exit would take longer than stopping did
            sys.exit(INTERRUPTED)
        if isinstance(error, MarlinError):
            warn(f"Error: {error}")
        elif isinstance(error, OSError):
            place = f"{str(error.filename)[:200]}: " if error.filename else ""
            warn(f"Error: {place}{error.strerror or error}")
        elif isinstance(error, MemoryError):
            warn("Error: Out of memory")
        else:
            return
        sys.exit(FAILED)


def _is_closed_pipe_of_windows(error: BaseException | None) -> bool:
    """There a write to a closed pipe is an "invalid argument"."""
    return isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None


def _discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
