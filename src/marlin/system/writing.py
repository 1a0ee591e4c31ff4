"""The one way in which Marlin writes a whole file."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def writing_to(name: object) -> Iterator[None]:
    """Name the file in a complaint about room, which the system does not."""
    try:
        yield
    except OSError as error:
        if error.filename is None and error.errno in (errno.EFBIG, errno.ENOSPC, errno.EDQUOT):
            error.filename = str(name)
        raise


@contextmanager
def replacing(path: Path, *, shared: bool = False) -> Iterator[BinaryIO]:
    """A file to write that takes the place of `path` only once it is whole and on the disk.

    The scratch file has a fixed name, so a second run reuses what a killed one left. If several
    writers may meet at one path, `shared` gives each its own.
    """
    path = path.resolve()
    scratch = path.with_name(f".{path.name}{os.urandom(8).hex() if shared else ''}.marlin-tmp")
    try:
        with writing_to(path), scratch.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            scratch.replace(path)
        except PermissionError as error:  # Windows replaces no file that is open, as in a spreadsheet
            cause = "It cannot be replaced: it is read-only, or open in another program"
            raise PermissionError(error.errno, cause, str(path)) from None
    finally:
        scratch.unlink(missing_ok=True)
