"""Running the real ``marlin`` command in a process of its own."""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple

import pytest

WINDOWS = sys.platform == "win32"
MARLIN = [sys.executable, "-m", "marlin"]
PATIENCE = 180
"""Seconds before a silent process counts as hung. A first run has a kernel to compile."""

UNAIDED = ("--no-book", "--threads", "1")
"""For a search that must be cut short. With all cores, how long it lasts depends on how many there are."""

LOG_DATE = r"\d{4}-\d\d-\d\dT\S+ "
"""How a line of progress begins. Any job with a checkpoint logs one if it lasts two seconds."""

DRAWN_GAME = "455714637617614767242476316455122212535333"

KILL = 9
"""For `os.kill`: it ends a process with no chance to tidy up, on Windows too."""
KILLED = KILL if WINDOWS else -KILL
"""That process's status."""

INTERRUPTIBLE = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {}
"""What `Popen` needs for `interrupt`. Windows sends Ctrl-C to a whole console, so each gets its own."""
_CTRL_C = """
import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole()
assert system.AttachConsole(int(sys.argv[1])) and system.SetConsoleCtrlHandler(None, True)
assert system.GenerateConsoleCtrlEvent(0, 0)
"""


def not_on_windows(reason):
    """A mark for a test of something that Windows does not have."""
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {reason}")


def interrupt(process):
    """Press Ctrl-C."""
    if WINDOWS:
        subprocess.run([sys.executable, "-c", _CTRL_C, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)


class Result(NamedTuple):
    out: str
    err: str
    status: int


def marlin(*arguments, stdin="", **options):
    """Run a command to its end."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    command = [*MARLIN, *map(str, arguments)]
    done = subprocess.run(command, input=data, capture_output=True, timeout=PATIENCE, **options)
    return Result(done.stdout.decode(), without_notice(done.stderr.decode()), done.returncode)


def without_notice(err):
    """Stderr without the notice of a first run's compile."""
    return "".join(line for line in err.splitlines(keepends=True) if "compiling" not in line.lower())


class Conversation:
    """A running command's two ends, on pipes or on a terminal."""

    def __init__(self, process, writing, reading):
        self.process, self._writing, self._reading, self._unread = process, writing, reading, b""

    def send(self, text):
        os.write(self._writing, text.encode())

    def until(self, text):
        """The output up to and including the next appearance of this text."""
        deadline = time.monotonic() + PATIENCE
        while text.encode() not in self._unread:
            assert _readable(self._reading, deadline), self._unread
            data = os.read(self._reading, 65536)
            assert data, f"The output ended without {text!r}: {self._unread!r}"
            self._unread += data
        before, found, self._unread = self._unread.partition(text.encode())
        return (before + found).decode(errors="replace")


def _readable(descriptor, deadline):
    if not WINDOWS:
        return select.select([descriptor], [], [], max(0, deadline - time.monotonic()))[0]
    import _winapi
    import msvcrt

    with suppress(BrokenPipeError):
        while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0]:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.005)
    return True


@contextmanager
def on_pipes(*arguments):
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*MARLIN, *arguments], stdin=pipe, stdout=pipe, stderr=pipe, **INTERRUPTIBLE
    ) as process:
        try:
            yield Conversation(process, process.stdin.fileno(), process.stdout.fileno())
        finally:
            process.kill()


@contextmanager
def on_terminal(*arguments, **environment):
    """Run a command on a pseudo-terminal that controls it, so that typing Ctrl-C sends the signal."""
    if WINDOWS:
        pytest.skip("Windows has no pseudo-terminal: tests/cli/test_console.py uses its console")
    ours, theirs = os.openpty()
    start = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    environment = {**inherited, "TERM": "xterm", "COLUMNS": "200", **environment}
    with subprocess.Popen(
        [sys.executable, "-c", start, *MARLIN, *arguments], stdin=theirs, env=environment
    ) as process:
        try:
            yield Conversation(process, ours, ours)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
