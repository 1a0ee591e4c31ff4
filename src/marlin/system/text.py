"""From bytes to lines of text: the one place that knows about encodings."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator


def encoding_of(pieces: Iterable[bytes]) -> str:
    """The codec of a text that may be too long to hold, going by its first cell that is not ASCII."""
    cells = (cell for piece in pieces if not piece.isascii() for cell in re.split(b"[\n,]", piece))
    for cell in cells:
        if not cell.isascii():
            from bs4.dammit import UnicodeDammit

            whole = cell + b"\n" * (-len(cell) % 4)  # no half of a wide character
            found = UnicodeDammit(whole, user_encodings=["utf-8", "cp1252"])
            return codecs.lookup(str(found.original_encoding)).name
    return "utf-8"


def decode(data: bytes) -> str:
    """The text of a whole file, without its byte order mark."""
    return data.decode(encoding_of([data]), "replace").removeprefix("\ufeff")


def bounded_lines(text: io.TextIOBase, limit: int) -> Iterator[str]:
    """Each line without its ending. One past the limit comes at once, cut to a character too many."""
    while line := text.readline(limit + 1):
        yield line.removesuffix("\n")
        while len(line) > limit and not line.endswith("\n"):
            line = text.readline(limit + 1)
