"""Kaggle's rules for a submission: its archive, and what gets it disqualified."""

import shutil
import tarfile
import zipfile
import zlib
from math import floor
from pathlib import Path

from marlin.agents.interface import KAGGLE_CLOCK, Reply
from marlin.errors import InputError
from marlin.position import Position

ARCHIVE_SUFFIXES = (".gz", ".tgz", ".tar", ".zip")
MAX_UNPACKED = 1 << 30
MAX_MEMBERS = 100_000


def unpack(archive: str, folder: Path) -> Path:
    """Unpack a submission into an empty folder, and return its agent file."""
    is_zip = archive.lower().endswith(".zip")
    try:
        _require_small(archive, is_zip)
        if is_zip:
            shutil.unpack_archive(archive, folder, "zip")
        else:
            with tarfile.open(archive) as tar:
                tar.extraction_filter = lambda member, path: member  # Pythons before 3.11.4 have no filters
                tar.extractall(folder, [_harmless(member) for member in tar])
    except (
        tarfile.TarError,
        zipfile.BadZipFile,
        EOFError,
        zlib.error,
        RuntimeError,
        KeyError,
        OSError,
    ) as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise InputError(
            f"{archive} cannot be unpacked as a {'zip' if is_zip else 'tar'} file: {cause}"
        ) from None
    if not (folder / "main.py").is_file():
        elsewhere = min(folder.rglob("main.py"), default=None)
        found = f", but {elsewhere.relative_to(folder).as_posix()}" if elsewhere else ""
        raise InputError(f"{archive} has no main.py at its root, where Kaggle looks for it{found}")
    return folder / "main.py"


def _harmless(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """A member that stays in its folder and belongs to the user. No chain of downward links can lead out."""
    if any(path.anchor or ".." in path.parts for path in map(Path, (member.name, member.linkname))):
        raise tarfile.TarError(f"{member.name!r:.80} may lead outside the archive")
    if not (member.isfile() or member.isdir() or member.issym() or member.islnk()):
        raise tarfile.TarError(f"{member.name!r:.80} is no file, folder or link")
    member.mode = 0o700 if member.isdir() or member.mode & 0o100 else 0o600
    member.uid, member.gid, member.uname, member.gname = -1, -1, "", ""
    return member


def _require_small(archive: str, is_zip: bool) -> None:
    with zipfile.ZipFile(archive) if is_zip else tarfile.open(archive) as members:
        if isinstance(members, zipfile.ZipFile):
            sizes = (member.file_size for member in members.infolist())
        else:
            sizes = (member.size for member in members)
        total = 0
        for count, size in enumerate(sizes, 1):
            if (total := total + size) > MAX_UNPACKED or count > MAX_MEMBERS:
                raise InputError(
                    f"{archive} unpacks to over {MAX_UNPACKED >> 30} GB or {MAX_MEMBERS:,} files"
                )


class Scrutiny:
    """Watches an agent for whatever Kaggle would refuse, and keeps the first case of each kind."""

    def __init__(self) -> None:
        self._refusals: dict[str, str] = {}
        self._load_seconds: float | None = None
        self._overtimes: list[float] = []
        self._moves_in_a_game = 0

    def loaded(self, seconds: float) -> None:
        """Note the first load, which Kaggle counts as a part of the first move."""
        if self._load_seconds is None:
            self._load_seconds = seconds

    def refuse(self, refusals: dict[str, str]) -> None:
        """Note some refusals, each under its kind."""
        self._refusals = self._refusals | {k: v for k, v in refusals.items() if k not in self._refusals}

    def moved(self, position: Position, reply: Reply, *, forfeits: bool) -> None:
        """Note a move, and whether it loses the game on the spot."""
        seconds = reply.seconds + (0 if self._overtimes else self._load_seconds or 0)
        self._overtimes.append(max(0.0, seconds - KAGGLE_CLOCK.move))
        self._moves_in_a_game = (position.width * position.height + 1) // 2
        if forfeits:
            place = f"after {position.moves}" if position.moves else "on the empty board"
            self.refuse({str(reply.fault): f"It {reply.detail}, {place}"})

    def warnings(self) -> tuple[str, ...]:
        """Each reason, in a sentence without its full stop."""
        reasons = list(self._refusals.values())
        if late := self._move_out_of_time():
            reasons.append(
                f"At this pace it runs out of time on its move {late} of a game: "
                f"Kaggle gives {KAGGLE_CLOCK.move:g} s a move and a bank of {KAGGLE_CLOCK.bank:g} s"
            )
        return tuple(reasons)

    def _move_out_of_time(self) -> int | None:
        """The move at which a game at this pace empties the bank."""
        if not self._overtimes:
            return None
        first, *later = self._overtimes
        left = KAGGLE_CLOCK.bank - first
        if left <= 0:
            return 1
        if max(later, default=0) >= left:
            return 2
        pace = sum(later) / max(1, len(later))
        move = 2 + floor(left / pace) if pace else None
        return move if move and move <= self._moves_in_a_game else None
