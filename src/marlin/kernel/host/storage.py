"""The memory behind a transposition table."""

from __future__ import annotations

import ctypes
import mmap
import os
import sys
from collections.abc import Callable
from contextlib import suppress

from marlin.errors import InputError
from marlin.game.geometry import Geometry
from marlin.kernel.shared.records import bucket_words, scrambled_bits, tag_bits

MB = 1 << 20
NEAR_SHARE = 8
"""A thread has a small table of its own only if the large one is so many times as large."""
_HUGE_PAGE = 2 * MB


def smallest_table(geometry: Geometry) -> int:
    """The bytes that a table needs for every entry to name its position exactly."""
    return 8 * bucket_words(geometry) << (scrambled_bits(geometry) - tag_bits(geometry))


def near_table(geometry: Geometry) -> int:
    """The bytes of a thread's small table."""
    return max(MB // 4, smallest_table(geometry))


def require_memory(table_mb: float) -> None:
    """Refuse a table size that is no size, or that this machine cannot hold."""
    if isinstance(table_mb, bool) or not hasattr(table_mb, "__float__") or not table_mb > 0:
        raise InputError(f"The table size must be a positive number of MB, not {table_mb!r:.40}")
    limits = [sys.maxsize]
    if sys.platform == "win32":
        status = (ctypes.c_uint64 * 8)(64)  # MEMORYSTATUSEX: its own length, then the physical memory
        if ctypes.windll.kernel32.GlobalMemoryStatusEx(status):
            limits.append(status[1])
    else:
        with suppress(ValueError, OSError):
            limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for container_limit in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        with suppress(ValueError, OSError), open(container_limit, "rb") as file:
            limits.append(int(file.read()))
    if table_mb * MB >= min(limits):
        raise InputError(
            f"A table of {table_mb!s:.20} MB does not fit in this machine's {min(limits) // MB} MB of memory"
        )


class Table:
    """Zeroed memory, on huge pages where the system has them. The system supplies it page by page."""

    def __init__(self, geometry: Geometry, size: int) -> None:
        self.buckets = size // (8 * bucket_words(geometry))
        self.size = size
        self._claimed = 0
        try:
            if sys.platform == "win32":
                self._memory = mmap.mmap(-1, size + _HUGE_PAGE)
            else:
                self._memory = mmap.mmap(-1, size + _HUGE_PAGE, flags=mmap.MAP_PRIVATE)
        except (OSError, OverflowError) as error:
            raise InputError(f"A table of {size // MB} MB does not fit in memory: {error}") from error
        with suppress(AttributeError, OSError):
            self._memory.madvise(mmap.MADV_HUGEPAGE)
        start = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        self._address = start + -start % _HUGE_PAGE
        self.words = ctypes.cast(self._address, ctypes.POINTER(ctypes.c_int64))

    def claim(self, stopped: Callable[[], object]) -> bool:
        """Have the system supply every page of an unused table, unless stopped. A later call carries on."""
        while self._claimed < self.size and not stopped():
            length = min(_HUGE_PAGE, self.size - self._claimed)
            ctypes.memset(self._address + self._claimed, 0, length)
            self._claimed += length
        return self._claimed == self.size


def aligned(contents: bytes) -> ctypes.Array[ctypes.c_int64]:
    """A copy of some words that starts on a cache line."""
    memory = bytearray(len(contents) + 64)
    start = -ctypes.addressof(ctypes.c_char.from_buffer(memory)) % 64
    memory[start : start + len(contents)] = contents
    return (ctypes.c_int64 * (len(contents) // 8)).from_buffer(memory, start)
