"""Locks: one for the threads of a process, and one for processes on any machine that shares a folder."""

import os
import time
from _thread import LockType, allocate_lock  # `threading` would take a millisecond of every start
from contextlib import suppress

# No `flock`, which the filesystems of clusters often lack. A holder touches its file at every beat.
_BEAT_SECONDS = 0.5
LEASE_SECONDS = 15


class ProcessLock:
    """``with lock():`` takes this process's own lock.

    A fork copies a held lock but not the thread that would release it.
    """

    def __init__(self) -> None:
        self._locks: dict[int, LockType] = {}

    def __call__(self) -> LockType:
        return self._locks.setdefault(os.getpid(), allocate_lock())


class Lease:
    """A file that exists while one process holds it.

    It passes to the next process at once if its holder has died on this machine, and otherwise when
    the holder has been silent for `LEASE_SECONDS`.
    """

    def __init__(self, path: str) -> None:
        from filelock import SoftFileLease

        self._path = path
        self._lease = SoftFileLease(
            path, lease_duration=LEASE_SECONDS, heartbeat_interval=_BEAT_SECONDS, thread_local=False
        )

    def wait(self) -> None:
        """Take the lease, when its holder is done."""
        self._lease.acquire()

    def take(self) -> bool:
        """Take the lease, unless its holder shows a sign of life."""
        from filelock import Timeout

        beats: set[int] = set()

        def beating() -> bool:
            with suppress(FileNotFoundError):
                beats.add(os.lstat(self._path).st_mtime_ns)
            return len(beats) > 1

        try:
            self._lease.acquire(timeout=2 * LEASE_SECONDS, cancel_check=beating)
        except Timeout:
            return False
        return True

    @property
    def held(self) -> bool:
        """Whether it is still this holder's: one that was suspended may have lost it."""
        owner = self._lease.owner
        return owner is not None and owner.token == self._lease.token

    def release(self) -> None:
        """Let the next process have it."""
        self._lease.release()


def is_beating(path: str) -> bool:
    """Whether a lease's holder shows a sign of life. Only its file is read, and no clock compared with it."""
    with suppress(FileNotFoundError):
        before = os.lstat(path).st_mtime_ns
        for _ in range(40):
            time.sleep(_BEAT_SECONDS / 10)
            if os.lstat(path).st_mtime_ns != before:
                return True
    return False
