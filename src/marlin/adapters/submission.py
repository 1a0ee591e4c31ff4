"""A Kaggle submission that needs nothing installed: an agent file, this package, a book and a kernel."""

import gzip
import io
import platform
import sys
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import BinaryIO

from marlin.adapters.kaggle import KaggleAgent
from marlin.book import SHIPPED_PATH, Book
from marlin.errors import InputError
from marlin.game.geometry import geometry_of
from marlin.solver.portable import compile_kernel
from marlin.solver.settings import Settings

CPU = "x86-64-v2"
"""SSE4.2 and POPCNT, without any AVX."""

_PACKAGE = Path(__file__).parents[1]
_LEFT_OUT = {"__pycache__", "cli", "javascript", "protocol", "web"}

_MAIN = '''\
"""Marlin, as a Kaggle ConnectX agent. `marlin export kaggle` wrote this file."""

import os
import sys

WIDTH, HEIGHT, CONNECT = {width}, {height}, {connect}
player = None


def start(folder):
    sys.path.insert(0, folder)
    from marlin import Solver
    from marlin.adapters.kaggle import KaggleAgent
    from marlin.game.geometry import geometry_of
    from marlin.solver.portable import use_kernel

    with open(os.path.join(folder, "kernel.o"), "rb") as kernel:
        use_kernel(geometry_of(WIDTH, HEIGHT, CONNECT), kernel.read())
    solver = Solver(threads={threads}, table_mb={table_mb}, book={book})
    return KaggleAgent(solver, seed={seed}, level={level})


def agent(observation, configuration):
    global player
    if (configuration["columns"], configuration["rows"]) != (WIDTH, HEIGHT):
        raise ValueError(f"This agent was exported for {{WIDTH}}x{{HEIGHT}}: export it again with --size")
    if (in_a_row := configuration.get("inarow", 4)) != CONNECT:
        raise ValueError(
            f"This agent was exported for {{CONNECT}} in a row: export it again with --connect {{in_a_row}}"
        )
    # Kaggle sets no __file__, but compiles this file under its path.
    player = player or start(os.path.dirname(os.path.abspath(agent.__code__.co_filename)))
    return player(observation, configuration)
'''


def write_submission(file: BinaryIO, settings: Settings, level: int, seed: int | None) -> None:
    """Write the archive. Its bytes depend only on the arguments and on this Marlin."""
    if settings.geometry.cylinder:
        raise InputError("Kaggle's ConnectX has no cylinder: its configuration has only a size and inarow")
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise InputError("Kaggle runs x86-64 Linux, so export on such a machine, or in a Kaggle notebook")
    KaggleAgent(settings.solver(), level=level)  # refuse here what would fail there
    with (
        gzip.GzipFile("", "wb", 6, file, mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w") as archive,
    ):
        for name, content in _members(settings, level, seed):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def _members(settings: Settings, level: int, seed: int | None) -> Iterator[tuple[str, bytes]]:
    geometry, book = settings.geometry, settings.book
    if book is True:
        book = geometry is geometry_of() and SHIPPED_PATH
    if book:
        Book(book).require_size(geometry)
    main = _MAIN.format(
        width=geometry.width,
        height=geometry.height,
        connect=geometry.connect,
        threads=settings.threads or 1,
        table_mb=settings.table_mb,
        book='os.path.join(folder, "opening.book")' if book else False,
        seed=seed,
        level=level,
    )
    yield "main.py", main.encode()
    yield "kernel.o", compile_kernel(geometry, CPU)
    if book:
        yield "opening.book", Path(book).read_bytes()
    with suppress(metadata.PackageNotFoundError):
        if licence := metadata.distribution("marlin-connect4").read_text("licenses/LICENSE"):
            yield "LICENSE", licence.encode()
    for path in sorted(_PACKAGE.rglob("*")):
        name = path.relative_to(_PACKAGE.parent)
        if path.is_file() and path.suffix != ".book" and _LEFT_OUT.isdisjoint(name.parts):
            yield name.as_posix(), path.read_bytes()
