"""The bytes of a book file: a header, a checksum for each block of the body, and the body.

The body is a directory of shapes, then one byte for each slot. docs/book.md has the whole format.
"""

from __future__ import annotations

import mmap
import struct
from math import comb
from zlib import crc32

from marlin.errors import BookError, InputError
from marlin.game.geometry import Geometry, geometry_of

MAGIC = b"MARLINBK"
BLOCK_SIZE = 4096

# What a slot's byte means. Any other value is a score plus SCORE_BIAS.
NO_POSITION = 0
UNKNOWN = 1
SCORE_BIAS = 128

WORD = struct.Struct("<I")
_HEADER = struct.Struct("<8sHBBII")  # magic, version, width, height, depth, slots
_RULES = struct.Struct("<BB")  # after it, in version 2: the line's length, and the cylinder


def version_for(geometry: Geometry) -> int:
    """The oldest format that can state these rules. A reader of version 1 then refuses a variant's book."""
    return 2 if geometry.rules.is_variant else 1


def directory_size(width: int, depth: int) -> int:
    """The bytes of the directory: a word for each way to share up to `depth` discs among the columns."""
    return WORD.size * comb(depth + width, width)


def encode(geometry: Geometry, depth: int, directory: bytes, slots: bytes) -> bytes:
    """The content of a book file."""
    body = directory + slots
    version = version_for(geometry)
    head = _HEADER.pack(MAGIC, version, geometry.width, geometry.height, depth, len(slots))
    if version == 2:
        head += _RULES.pack(geometry.connect, geometry.cylinder)
    head += b"".join(
        WORD.pack(crc32(body[start : start + BLOCK_SIZE])) for start in range(0, len(body), BLOCK_SIZE)
    )
    return head + WORD.pack(crc32(head)) + body


class BookFile:
    """An open book file. The header is checked at once, and each block of the body when it is read."""

    def __init__(self, path: str) -> None:
        self.path = path
        try:
            with open(path, "rb") as file:
                header = file.read(_HEADER.size + _RULES.size)
                if not header.startswith(MAGIC):
                    raise BookError(f"{path} is not a Marlin opening book")
                self._data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError as error:
            raise BookError(f"Cannot read the book {path}: {error.strerror}") from None
        if len(header) < _HEADER.size + _RULES.size:
            raise self.damaged("it is truncated within its header")
        _, version, width, height, depth, slots = _HEADER.unpack_from(header)
        if version not in (1, 2):
            raise BookError(f"The book {path} has format version {version}; this Marlin reads 1 and 2")
        self.version: int = version
        rules = _RULES.unpack_from(header, _HEADER.size) if version == 2 else ()
        self._checksums_start = _HEADER.size + _RULES.size * (version == 2)
        try:
            self.geometry = geometry_of(width, height, *rules)
        except InputError:
            raise self.damaged("its header names no board size or rules") from None
        if depth >= self.geometry.cells:
            raise self.damaged("its header names an impossible depth")
        self.depth: int = depth
        self.slots_start = directory_size(width, depth)
        self.body_size: int = self.slots_start + slots
        self.blocks = -(-self.body_size // BLOCK_SIZE)
        self._body_start = self._checksums_start + WORD.size * (self.blocks + 1)
        self.size = len(self._data)
        expected = self._body_start + self.body_size
        if self.size != expected:
            fault = "truncated" if self.size < expected else "too long"
            raise self.damaged(f"it is {fault}, with {self.size:,} bytes for {expected:,}")
        self._head = self._data[: self._body_start - WORD.size]
        if (crc32(self._head),) != WORD.unpack_from(self._data, len(self._head)):
            raise self.damaged("its header fails its checksum")

    def block(self, number: int) -> bytes:
        """A checked copy of one block of the body."""
        start = self._body_start + number * BLOCK_SIZE
        if not 0 <= number < self.blocks:
            raise self.damaged("its directory points past its end")
        if self._data.size() < self.size:  # reading a mapped page that is gone would kill the process
            raise self.damaged("it was truncated while in use")
        block = self._data[start : start + BLOCK_SIZE]
        if (crc32(block),) != WORD.unpack_from(self._head, self._checksums_start + WORD.size * number):
            raise self.damaged(f"the block at byte {start:,} fails its checksum")
        return block

    def contents(self) -> tuple[bytes, bytes]:
        """The directory and the slots, with every block checked."""
        body = b"".join(map(self.block, range(self.blocks)))
        return body[: self.slots_start], body[self.slots_start :]

    def damaged(self, cause: str) -> BookError:
        """The error for a fault in this file."""
        return BookError(f"The book {self.path} is damaged: {cause}")
