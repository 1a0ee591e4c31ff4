"""The one way in which Marlin writes a whole file."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from marlin.errors import InputError

SCRATCH_SUFFIX = ".marlin-tmp"


@contextmanager
def writing_to(name: object) -> Iterator[None]:
    """Name the file in a complaint about room, which the system does not."""
    try:
        yield
    except OSError as error:
        if error.filename is None and error.errno in (errno.EFBIG, errno.ENOSPC, errno.EDQUOT):
            error.filename = str(name)
        raise


def check_output(path: Path, force: bool) -> None:
    """Refuse, before the work that would fill it, a file that `saving` could not write."""
    if path.is_dir():
        raise InputError(f"The output {path} is a folder, not a file")
    if path.exists() and not path.is_file():
        raise InputError(f"The output {path} is not a regular file")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in")
    if os.path.lexists(path) and not force:
        raise InputError(f"{path} exists already: --force replaces it")


@contextmanager
def saving(path: Path, *, force: bool, private: bool = False) -> Iterator[BinaryIO]:
    """A file to write, which gets the name `path` only once it is whole and on the disk.

    With `force` it replaces the file of that name, or the one that the user's own link leads to, and
    takes over its permissions. Without, a file of that name stays, however late it appeared: the new
    one is kept beside it, and `InputError` says where. A `private` file is for this user alone.
    """
    if force and not private and path.is_symlink() and _is_mine(path.lstat()):
        path = Path(os.path.realpath(path))
    old = path.lstat() if force and not private and path.is_file() and not path.is_symlink() else None
    mode = 0o600 if private or old else 0o666
    scratch = path.with_name(f"{_scratch_prefix(path)}{os.urandom(8).hex()}{SCRATCH_SUFFIX}")
    try:
        with writing_to(path), open(scratch, "xb", opener=partial(os.open, mode=mode)) as file:
            if old:
                _copy_access(old, file.fileno())
            yield file
            file.flush()
            os.fsync(file.fileno())
        if not force:
            _claim(path, scratch)
        try:
            scratch.replace(path)
        except PermissionError as error:  # Windows replaces no file that is open, as in a spreadsheet
            cause = "It cannot be replaced: it is read-only, or open in another program"
            raise PermissionError(error.errno, cause, str(path)) from None
    except OSError as error:
        if error.filename == str(scratch):
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def clear_scratch(path: Path) -> None:
    """Remove what killed writers of `path` left. Only for the holder of a lock that its writers take."""
    for scratch in path.parent.glob(f"{_scratch_prefix(path)}*{SCRATCH_SUFFIX}"):
        with suppress(OSError):
            scratch.unlink()


def _scratch_prefix(path: Path) -> str:
    return f".{crc32(os.fsencode(path.name)):08x}"  # the name itself may be as long as a name can be


def _claim(path: Path, scratch: Path) -> None:
    """Take a free name, in one step that only one process can win, on any filesystem."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        stem, dot, suffixes = path.name.partition(".")
        aside = scratch.rename(path.with_name(f"{stem}-{os.urandom(4).hex()}{dot}{suffixes}"))
        raise InputError(f"{path} appeared meanwhile, and is kept. The new file is {aside}") from None


def _is_mine(status: os.stat_result) -> bool:
    return sys.platform == "win32" or status.st_uid == os.geteuid()


def _copy_access(old: os.stat_result, descriptor: int) -> None:
    if sys.platform != "win32":
        for owner in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):  # only root gives a file away
                os.fchown(descriptor, *owner)
        with suppress(OSError):  # not every filesystem has permissions
            os.fchmod(descriptor, old.st_mode & 0o777)
