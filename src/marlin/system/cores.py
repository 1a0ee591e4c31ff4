"""How many cores this process can keep busy."""

import os
from contextlib import suppress

_GROUP = "/sys/fs/cgroup/"
_QUOTAS = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))  # versions 2 and 1


def all_cores() -> int:
    """The cores that it may run on, or fewer if its container has a quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in _QUOTAS:
        with suppress(OSError, ValueError):  # With no quota, it is "max" or -1.
            quota, period = (int(word) for name in names for word in _words(name))
            if quota > 0:
                cores = min(cores, -(-quota // period))
    return cores


def _words(name: str) -> list[bytes]:
    with open(_GROUP + name, "rb") as file:
        return file.read().split()
