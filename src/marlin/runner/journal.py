"""The finished work of a job, in an append-only file that survives a crash at any byte.

The file is `MAGIC` and a run of records, each a length, a CRC-32 and a payload. The first record
says which job this is. A record that is cut short or damaged is passed over.
"""

from __future__ import annotations

import os
import shutil
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from marlin.errors import InputError
from marlin.system.locks import Lease, is_beating
from marlin.system.writing import check_output, clear_scratch, saving, writing_to

MAGIC = b"MARLIN JOURNAL 1\n"
_FRAME = struct.Struct("<II")
_SUFFIX = ".journal"


class Journal:
    """A journal held open for writing, by one process at a time.

    It resumes the file at `path` if that is of the same `job`, or of one in which `differs` finds no
    difference to name. A file that holds any other work is refused, or with `force` emptied, and
    `notify` is then told. A journal that is closed with no work in it is removed.

    A damaged file is copied aside before it is mended. If its records are `independent`, all the sound
    ones stay. If each has its meaning from its place, those after the damage become `stranded`.
    """

    def __init__(
        self,
        path: Path,
        job: str,
        *,
        force: bool = False,
        differs: Callable[[str], str | None] = str,
        notify: Callable[[str], None] = lambda note: None,
        independent: bool = False,
    ) -> None:
        self.path = path
        self.job = self._own_job = job
        """The job as the file names it."""
        self._head = _head(job)
        self._force = force
        self._notify = notify
        self.stranded: list[bytes] = []
        if path.is_symlink():
            raise InputError(f"{path} is in the way: it is a link, which a journal never is. Move it")
        self._lease = Lease(f"{path}.lock")
        if not self._lease.take():
            raise InputError(f"Another process is running this job: it holds {path}")
        with ExitStack() as opening:
            opening.callback(self._lease.release)
            clear_scratch(path)
            clear_scratch(path.with_name(path.name.removesuffix(_SUFFIX)))
            self._file = path.open("a+b", buffering=0)
            opening.callback(lambda: self._file.close())
            self._take_up(differs, independent)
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
        self.stranded = []
        self._require_lease()
        self._file.truncate(0)
        self._write(self._head)

    def records(self) -> Iterator[bytes]:
        """The records so far, oldest first. Each call reads on its own."""
        with self.path.open("rb") as file:
            file.seek(len(self._head))
            yield from filter(None, _records(file))

    def append(self, record: bytes) -> None:
        """Add a record. Once this returns, killing the process cannot lose it."""
        self._require_lease()
        self._write(_framed(record))

    def rewrite(self, records: Iterable[bytes]) -> None:
        """Put these records in place of all so far. A crash leaves the one set or the other."""
        self._file.close()  # Windows replaces no open file
        try:
            with saving(self.path, force=True) as file:
                file.write(self._head)
                file.writelines(map(_framed, records))
                self._require_lease()
        finally:
            self._file = self.path.open("a+b", buffering=0)

    def discard(self) -> None:
        """Remove the journal, now that its work is safe elsewhere."""
        self._file.close()
        if self._lease.held:
            self.path.unlink(missing_ok=True)

    def close(self) -> None:
        """Let another process take up the journal."""
        if not self._file.closed and os.fstat(self._file.fileno()).st_size <= len(self._head):
            self.discard()
        self._open.close()

    def _take_up(self, differs: Callable[[str], str | None], independent: bool) -> None:
        size = self._file.seek(0, os.SEEK_END)
        self._file.seek(0)
        start = self._file.read(len(self._head))
        if size == len(start) and self._head.startswith(start):
            return self.restart()
        scratched = _is_scratched(start, self._head)
        job = self.job if scratched else _job_of(self._file)
        if job is None:
            fault = "it is damaged at its start, or is no journal of this Marlin"
            if not self._force:
                raise InputError(f"{self.path} is in the way: {fault}. Move it")
            return self.restart(f"{fault}. It is kept as {self._copy_aside()}")
        if self._file.tell() == size:
            return self.restart()
        if _head(job) != self._head and (difference := differs(job)) is not None:
            return self.refuse(difference)
        self.job, self._head = job, _head(job)
        self._mend(scratched, independent)

    def _mend(self, damaged: bool, independent: bool) -> None:
        """Leave only sound records in the file, so that new ones follow a good one."""
        end = self._file.seek(len(self._head))
        for record in _records(self._file):
            if record is None:
                damaged = True
                break
            end = self._file.tell()
        if not damaged:
            self._file.truncate(end)  # a crash may have cut the last record short
            return
        with (copy := self._copy_aside()).open("rb") as file:
            file.seek(len(self._head))
            records = _records(file)
            self.rewrite(filter(None, records if independent else takewhile(bool, records)))
            self.stranded = list(filter(None, records))
        self._notify(f"{self.path} was damaged, and is kept as {copy}. What was lost is worked out again")

    def _copy_aside(self) -> Path:
        copy = self.path.with_name(f"{self.path.name}.damaged-{os.urandom(4).hex()}")
        self._file.seek(0)
        with saving(copy, force=False, private=True) as file:
            shutil.copyfileobj(self._file, file)
        return copy

    def _require_lease(self) -> None:
        if not self._lease.held:
            raise InputError(
                f"This job has lost its lock on {self.path}: another process may have taken over"
            )

    def _write(self, data: bytes) -> None:
        with writing_to(self.path):
            while data:  # unbuffered, so that closing the file does not meet a full disk again
                data = data[self._file.write(data) :]


def read_journal(path: Path, job: str) -> Iterator[bytes]:
    """The sound records of a journal that another process may be writing."""
    head = _head(job)
    with path.open("rb") as file:
        if file.read(len(head)) != head:
            raise InputError(f"{path} holds no work of this job ({job})")
        yield from filter(None, _records(file))


def job_in(path: Path) -> str | None:
    """The job that a journal names, if the file is one."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return _job_of(file)


def is_in_use(path: Path) -> bool:
    """Whether a living process holds a journal."""
    return is_beating(f"{path}.lock")


def journal_path(output: Path) -> Path:
    """Where the job that writes `output` keeps its journal."""
    check_output(output, force=True)
    return output.with_name(output.name + _SUFFIX)


def _head(job: str) -> bytes:
    return MAGIC + _framed(job.encode(errors="backslashreplace"))


def _framed(record: bytes) -> bytes:
    return _FRAME.pack(len(record), crc32(record)) + record


def _job_of(file: BinaryIO) -> str | None:
    """The job that a file names, if it starts as a journal does."""
    file.seek(0)
    named = next(_records(file), None) if file.read(len(MAGIC)) == MAGIC else None
    return named.decode(errors="replace") if named else None


def _is_scratched(start: bytes, head: bytes) -> bool:
    """Whether a file starts with this head but for one byte, which is not the format's number.

    Another job's head would differ in its checksum as well as in its name.
    """
    wrong = [at for at, byte in enumerate(head) if start[at : at + 1] != bytes([byte])]
    return len(start) == len(head) and len(wrong) == 1 and wrong != [len(MAGIC) - 2]


def _records(file: BinaryIO) -> Iterator[bytes | None]:
    """The records from here on, with None for each stretch of damage. A last one cut short is neither."""
    size = os.fstat(file.fileno()).st_size  # another process may be appending
    while len(frame := file.read(_FRAME.size)) == _FRAME.size and file.tell() <= size:
        length, checksum = _FRAME.unpack(frame)
        start = file.tell()
        # No record is empty, and a power cut can leave a run of zeros.
        if 0 < length <= size - start and crc32(record := file.read(length)) == checksum:
            yield record
            continue
        following = _next_record(file, start, size)
        file.seek(start)
        if following == size and length > size - start and crc32(file.read()) != checksum:
            return
        file.seek(following)
        yield None


def _next_record(file: BinaryIO, start: int, size: int) -> int:
    """Where the first sound record after `start` begins, or else `size`.

    Any four bytes may pass for a length. Looking a little further each time spares the long checksums.
    """
    reach = 1 << 10
    while True:
        file.seek(start)
        data = memoryview(file.read(min(reach, size - start)))
        for at in range(_FRAME.size, len(data)):
            length, checksum = _FRAME.unpack_from(data, at - _FRAME.size)
            if 0 < length <= len(data) - at and crc32(data[at : at + length]) == checksum:
                return start + at - _FRAME.size
        if len(data) < reach:
            return size
        reach *= 2
