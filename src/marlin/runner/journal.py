"""The finished work of a job, in an append-only file that survives a crash at any byte.

The file is `MAGIC` and a run of records, each a length, a CRC-32 and a payload. The first record
says which job this is. Reading ends at the first record that is cut short or damaged.
"""

from __future__ import annotations

import os
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from marlin.errors import InputError
from marlin.system.writing import replacing, writing_to

MAGIC = b"MARLIN JOURNAL 1\n"
_FRAME = struct.Struct("<II")


class Journal:
    """A journal held open for writing, by one process at a time.

    It resumes the file at `path` if that is of the same `job`, or of one in which `differs` finds no
    difference to name. A file that holds any other work is refused, or with `force` emptied, and
    `notify` is then told. A journal that is closed with no work in it is removed.

    Before anything unreadable is dropped, `damaged` gets the bytes that are sound and the file's size,
    and may raise. No byte is sound if the job cannot be read.
    """

    def __init__(
        self,
        path: Path,
        job: str,
        *,
        force: bool = False,
        differs: Callable[[str], str | None] = str,
        notify: Callable[[str], None] = lambda note: None,
        damaged: Callable[[int, int], None] = lambda sound, size: None,
    ) -> None:
        self.path = path
        self.job = self._own_job = job
        """The job as the file names it."""
        self._head = _head(job)
        self._force = force
        self._notify = notify
        with ExitStack() as opening:
            opening.enter_context(_locked(path))
            self._file = opening.enter_context(path.open("a+b", buffering=0))
            self._take_up(differs, damaged)
            self._open = opening.pop_all()

    def refuse(self, difference: str) -> None:
        """Treat the work so far as another job's: keep it and raise, or with `force` start afresh."""
        if not self._force:
            raise InputError(
                f"{self.path} holds the unfinished work of another job ({difference}): --force discards it"
            )
        self.restart(f"it is of another job ({difference})")

    def restart(self, reason: str = "") -> None:
        """Drop the work so far, and say why."""
        if reason:
            self._notify(f"Discarded the unfinished work in {self.path}: {reason}")
        self.job, self._head = self._own_job, _head(self._own_job)
        self._file.truncate(0)
        self._write(self._head)

    def records(self) -> Iterator[bytes]:
        """The records so far, oldest first. Each call reads on its own."""
        with self.path.open("rb") as file:
            file.seek(len(self._head))
            yield from _records(file)

    def append(self, record: bytes) -> None:
        """Add a record. Once this returns, killing the process cannot lose it."""
        self._write(_framed(record))

    def rewrite(self, records: Iterable[bytes]) -> None:
        """Put these records in place of all so far. A crash leaves the one set or the other."""
        self._file.close()  # Windows replaces no open file
        try:
            with replacing(self.path) as file:
                file.write(self._head)
                file.writelines(map(_framed, records))
        finally:
            self._file = self._open.enter_context(self.path.open("a+b", buffering=0))

    def discard(self) -> None:
        """Remove the journal, now that its work is safe elsewhere."""
        self._file.close()
        self.path.unlink(missing_ok=True)

    def close(self) -> None:
        """Let another process take up the journal."""
        if not self._file.closed and os.fstat(self._file.fileno()).st_size <= len(self._head):
            self.discard()
        self._open.close()

    def _take_up(self, differs: Callable[[str], str | None], damaged: Callable[[int, int], None]) -> None:
        size = self._file.seek(0, os.SEEK_END)
        self._file.seek(0)
        if not MAGIC.startswith(self._file.read(len(MAGIC))) and not self._force:
            damaged(0, size)
            raise InputError(
                f"{self.path} is in the way, and is no journal of this Marlin: move it, or use --force"
            )
        records = _records(self._file)
        named = next(records, b"")
        head, job = MAGIC + _framed(named), named.decode(errors="replace")
        work = sum(_FRAME.size + len(record) for record in records)
        sound = len(head) + work if named else 0
        if not work:
            self._file.seek(0)
            if sound < size and not self._head.startswith(self._file.read(len(self._head) + 1)):
                damaged(sound, size)
            self.restart()
        elif head != self._head and (difference := differs(job)) is not None:
            self.refuse(difference)
        else:
            if sound < size:
                damaged(sound, size)
            self.job, self._head = job, head
            self._file.truncate(sound)  # drop a torn tail, so that new records follow a good one

    def _write(self, data: bytes) -> None:
        with writing_to(self.path):
            while data:  # unbuffered, so that closing the file does not meet a full disk again
                data = data[self._file.write(data) :]


def read_journal(path: Path, job: str) -> Iterator[bytes]:
    """The records of a journal that another process may be writing."""
    head = _head(job)
    with path.open("rb") as file:
        if file.read(len(head)) != head:
            raise InputError(f"{path} holds no work of this job ({job})")
        yield from _records(file)


def journal_path(output: Path) -> Path:
    """Where the job that writes `output` keeps its journal."""
    if output.is_dir():
        raise InputError(f"The output {output} is a folder, not a file")
    if output.exists() and not output.is_file():
        raise InputError(f"The output {output} is not a regular file")
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to write {output.name} in")
    return output.with_name(output.name + ".journal")


def _head(job: str) -> bytes:
    return MAGIC + _framed(job.encode(errors="backslashreplace"))


def _framed(record: bytes) -> bytes:
    return _FRAME.pack(len(record), crc32(record)) + record


def _records(file: BinaryIO) -> Iterator[bytes]:
    size = os.fstat(file.fileno()).st_size
    while len(frame := file.read(_FRAME.size)) == _FRAME.size:
        length, checksum = _FRAME.unpack(frame)
        # No record is empty, and a power cut can leave a run of zeros.
        if not 0 < length <= size - file.tell() or crc32(record := file.read(length)) != checksum:
            return
        yield record


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Hold a lock beside a journal. The system drops it when the process ends, however it ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(f"{path}.lock", blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another process is running this job: it holds {path}") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows removes no open file, and there the library does so itself
            os.unlink(lock.lock_file)
        lock.release()
