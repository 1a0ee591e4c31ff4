"""Lines from a stream of bytes, each handed on as soon as it has arrived."""

import io
from collections.abc import Iterator

from marlin.errors import InputError
from marlin.system.text import bounded_lines, encoding_of
from marlin.system.waiting import Input, read_some

MAX_LINE = 65_536
"""The most characters that a line may hold."""

_UNDECODABLE = "\N{REPLACEMENT CHARACTER}"


def read_lines(descriptor: int) -> Iterator[str | InputError]:
    """Each line of an open file without its ending, or the reason why it is refused.

    The first line tells the encoding. A line that is too long is refused when it passes the limit,
    and the rest of it is dropped unkept.
    """
    start = b""
    while len(start) < MAX_LINE and b"\n" not in start and (more := read_some(descriptor, MAX_LINE)):
        start += more
    encoding = encoding_of(start.split(b"\n")[:1])
    # Unbuffered: a thread that waits in a buffered reader holds its lock at exit.
    text = io.TextIOWrapper(Input(descriptor, start), encoding, "replace")  # type: ignore[type-var]
    for line in bounded_lines(text, MAX_LINE):
        # Files that were joined end to end each bring their own byte order mark.
        yield checked_line(line if len(line) > MAX_LINE else line.replace("\ufeff", ""))


def checked_line(line: str) -> str | InputError:
    """A decoded line, or the reason why it is refused."""
    if len(line) > MAX_LINE:
        return InputError(f"The line is too long: the limit is {MAX_LINE:,} characters")
    if _UNDECODABLE in line:
        return InputError(f"The line is not UTF-8 text (character {line.index(_UNDECODABLE) + 1})")
    return line
