"""Child processes that this one alone stops: Ctrl-C passes them by, and their own children end with them.

A `Family` also ends when this process does, however it is killed.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

_PIPE_BYTES = 1 << 16

if sys.platform == "win32":
    import _winapi
    import ctypes
    import msvcrt
    from ctypes.wintypes import HANDLE

    _PIPE_NOWAIT = 1
    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000
    _system = ctypes.WinDLL("kernel32")
    _system.CreateJobObjectW.restype = HANDLE

    APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    class Family:
        """A process that was started with `APART`, and all that it starts."""

        def __init__(self, process: subprocess.Popen[bytes]) -> None:
            self._job = HANDLE(_system.CreateJobObjectW(None, None))
            limits = (ctypes.c_uint32 * 36)(0, 0, 0, 0, _KILL_ON_JOB_CLOSE)  # its flags follow two times
            _system.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
            _system.AssignProcessToJobObject(self._job, HANDLE(process._handle))  # type: ignore[attr-defined]

        def kill(self) -> None:
            _system.TerminateJobObject(self._job, 1)
            _system.CloseHandle(self._job)

    def pipe_that_never_waits() -> tuple[int, int]:
        """As `os.pipe`, but a write to a full pipe raises `OSError`."""
        reading, writing = _winapi.CreatePipe(None, _PIPE_BYTES)
        _winapi.SetNamedPipeHandleState(writing, _PIPE_NOWAIT, None, None)  # `os.set_blocking` from 3.12
        return msvcrt.open_osfhandle(reading, os.O_NOINHERIT), msvcrt.open_osfhandle(writing, os.O_NOINHERIT)

else:
    APART: dict[str, Any] = {"start_new_session": True}

    class Family:
        """A process that was started with `APART`, and all that it starts."""

        def __init__(self, process: subprocess.Popen[bytes]) -> None:
            self._group = process.pid
            # The guard's input ends when this process does. No handler here would run after a SIGKILL.
            guard = f"read nothing; kill -s KILL -- -{self._group} 2>/dev/null"
            self._guard = subprocess.Popen(guard, shell=True, stdin=subprocess.PIPE, **APART)

        def kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._group, signal.SIGKILL)
            with self._guard:
                self._guard.kill()

    def pipe_that_never_waits() -> tuple[int, int]:
        """As `os.pipe`, but a write to a full pipe raises `OSError`."""
        reading, writing = os.pipe()
        os.set_blocking(writing, False)
        return reading, writing
