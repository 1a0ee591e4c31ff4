"""Waiting for input in a way that Ctrl-C always ends.

Python acts on a signal between steps, or when it interrupts a wait. One that comes just before a
wait begins does neither, and would lie unheeded until the next input. So no wait is long.
On Windows a signal does not interrupt a wait for a pipe at all.
"""

import io
import os
import select
import sys
import time
from contextlib import suppress
from typing import Any, BinaryIO

WAKE_SECONDS = 0.1


if sys.platform == "win32":
    import _winapi
    import msvcrt

    def read_some(descriptor: int, most: int) -> bytes:
        """As `os.read`. What is typed at a console comes as UTF-8, whatever its code page."""
        started = time.monotonic()
        with suppress(OSError):  # it is no pipe, or the pipe is closed
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0]:
                time.sleep(min((time.monotonic() - started) / 10 + 0.0001, WAKE_SECONDS / 10))
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.read(most)

else:

    def read_some(descriptor: int, most: int) -> bytes:
        """As `os.read`."""
        while not select.select([descriptor], [], [], WAKE_SECONDS)[0]:
            pass
        return os.read(descriptor, most)


def stream_of(descriptor: int) -> BinaryIO:
    """A buffered reader of an open file. Closing it leaves the file open."""
    return io.BufferedReader(Input(descriptor))


def standard_input() -> BinaryIO:
    """A new `stream_of` standard input, which is empty if that is closed."""
    return stream_of(sys.stdin.fileno()) if sys.stdin else io.BytesIO()


class Input(io.RawIOBase):
    """An unbuffered reader of an open file, which first gives the bytes `taken` from it already."""

    def __init__(self, descriptor: int, taken: bytes = b"") -> None:
        self._descriptor = descriptor
        self._taken = taken

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._taken[: len(buffer)] or read_some(self._descriptor, len(buffer))
        self._taken = self._taken[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)
