"""Another process that answers a line with a line, and may hang, crash or flood."""

import os
import select
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from queue import Empty, Queue
from time import sleep

from marlin.system.children import APART, Family, pipe_that_never_waits
from marlin.system.clock import Clock
from marlin.system.waiting import WAKE_SECONDS

START_SECONDS = 10
"""What a process gets to start in, beyond the time for a move."""

LONGEST_LINE = 1 << 20
_LINES_KEPT = 64
_EXIT_SECONDS = 0.5


class Ended(Exception):
    """The process will say no more. The message is the rest of "The agent ..."."""


class Process:
    """A running command. Closing it ends its children too."""

    def __init__(self, command: list[str] | str, env: dict[str, str] | None = None) -> None:
        # This side keeps the reading end as well, to see when a line has been taken.
        self._unread, self._input = pipe_that_never_waits()
        try:
            self._process = subprocess.Popen(
                command, stdin=self._unread, stdout=subprocess.PIPE, env=env, **APART
            )
        except BaseException:
            os.close(self._unread)
            os.close(self._input)
            raise
        self._family = Family(self._process)
        self._lines: Queue[bytes] = Queue()
        self._room = threading.Semaphore(_LINES_KEPT)
        self._closed = False
        threading.Thread(target=self._listen, name="marlin-agent", daemon=True).start()

    def send(self, line: str) -> None:
        """Write a line. A process that has let its input fill up misses it."""
        with suppress(OSError):
            os.write(self._input, line.encode() + b"\n")

    def has_unread_input(self) -> bool:
        """Whether the process has yet to take the last line. Always so on Windows, which cannot tell."""
        return sys.platform == "win32" or bool(select.select([self._unread], [], [], 0)[0])

    def await_reading(self) -> None:
        """Wait until the process has started: until it takes its input, or writes."""
        clock = Clock(START_SECONDS)
        while self._lines.empty() and self.has_unread_input() and not clock.expired():
            sleep(0.002)

    def receive(self, seconds: float) -> str:
        """The next line. Raises `TimeoutError` or `Ended`."""
        clock = Clock(seconds)
        while True:
            try:
                line = self._lines.get(timeout=max(0.0, min(WAKE_SECONDS, clock.seconds_left)))
                break
            except Empty:
                if clock.expired():
                    raise TimeoutError from None
        self._room.release()
        if len(line) > LONGEST_LINE:
            raise Ended(f"wrote a line of over {LONGEST_LINE:,} bytes")
        if not line:
            raise Ended(self._ending())
        return line.decode(errors="replace")

    def skip_lines(self) -> None:
        """Drop what has been written and not received. Raises `Ended` if that was its last."""
        for _ in range(self._lines.qsize()):
            self.receive(0)

    def close(self, *, at_once: bool = False) -> None:
        """End its input, give it a moment to leave unless it has hung, and then kill what is left."""
        self._closed = True
        self._room.release()
        os.close(self._input)
        os.close(self._unread)
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(0 if at_once else _EXIT_SECONDS)
        finally:
            self._family.kill()
            self._process.kill()
            self._process.wait()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            while self._room.acquire() and not self._closed:
                self._lines.put(line := output.readline(LONGEST_LINE + 1))
                if not line:
                    return

    def _ending(self) -> str:
        try:
            status = self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return "closed its output"
        if status < 0:
            return f"was ended by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"
