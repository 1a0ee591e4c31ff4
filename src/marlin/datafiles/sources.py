"""Opening a data file with the reader that its content and its name call for."""

from __future__ import annotations

import hashlib
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from gzip import BadGzipFile
from io import BufferedReader
from pathlib import Path
from typing import cast

from marlin.datafiles.arff import arff_records
from marlin.datafiles.content import Content, require_bounded
from marlin.datafiles.delimited import Delimited, header_in
from marlin.datafiles.lines import Line, TextFile, is_blank
from marlin.datafiles.rows import Notify, Source
from marlin.datafiles.tables import TypedTable
from marlin.datafiles.text import JsonArray, JsonLines, JsonTexts, PositionLines
from marlin.datafiles.workbook import sheet_records
from marlin.errors import InputError
from marlin.notation.blocks import blocks
from marlin.notation.detect import games_in
from marlin.notation.options import Options
from marlin.notation.text import MAX_TEXT
from marlin.system.waiting import standard_input, stream_of

_NPY, _ZIP, _PARQUET = b"\x93NUMPY", (b"PK\3\4", b"PK\5\6"), b"PAR1"
_GAME = re.compile(r"[1-9]{2,}")


def suffix_of(path: Path) -> str:
    """The ending that names a file's type, in lower case and past any ``.gz``."""
    return Path(path.name.lower().removesuffix(".gz") or "unnamed").suffix


class Input:
    """What a path names: a file, a pipe, standard input for ``-``, or a folder of Parquet files.

    It can be read any number of times until `scratch` is closed.
    """

    def __init__(self, path: Path, scratch: ExitStack) -> None:
        self.path, self.scratch = path, scratch
        self.text: TextFile | None = None
        self._parts: list[Path] = []
        self._content: Content | None = None
        if str(path) == "-":
            self._content = Content.copy_of(standard_input(), scratch)
        elif path.is_dir():
            self._parts = _parquet_files(path)
        elif path.exists() and not (path.is_file() or path.is_fifo()):
            raise InputError(f"The input {path} is not a file")
        else:
            file = scratch.enter_context(path.open("rb", buffering=0))
            self._content = (
                Content.copy_of(stream_of(file.fileno()), scratch)
                if path.is_fifo()
                else Content(file, scratch)
            )

    def digest(self) -> str:
        """The SHA-256 of the content as it is now."""
        if self._content:
            return hashlib.file_digest(cast(BufferedReader, self._content.raw()), "sha256").hexdigest()
        digest = hashlib.sha256()
        for part in self._parts:
            with part.open("rb") as file:
                digest.update(
                    bytes(part.relative_to(self.path)) + hashlib.file_digest(file, "sha256").digest()
                )
        return digest.hexdigest()

    def fraction_read(self) -> float:
        """How far into the file the latest read has come, from 0 to 1."""
        return self._content.file.tell() / max(1, self._content.stored_size) if self._content else 0.0

    def source(self, options: Options, notify: Notify) -> Source:
        """The rows. The content tells the file's type, and the name only whether text is a table."""
        content, suffix = self._content, suffix_of(self.path)
        if content is not None:
            content.measure()
        start = content.open().read(len(_NPY)) if content else _PARQUET
        if content is None or start.startswith(_PARQUET):
            from marlin.datafiles.parquet import ParquetFile

            return ParquetFile(content.expanded() if content else (self.path, self._parts), options, notify)
        if start.startswith((_NPY, *_ZIP)):
            archive = None if start == _NPY else _archive(content := content.expanded())
            if archive and "xl/workbook.xml" in archive.namelist():
                return TypedTable("row", partial(sheet_records, content, notify), options, notify)
            from marlin.datafiles.arrays import NumpyFile

            return NumpyFile(content, archive, options, notify)
        if suffix in (".npy", ".npz", ".parquet", ".xlsx"):
            raise InputError(f"The content is not that of a {suffix} file")
        self.text = TextFile(content)
        return _text_source(self.text, suffix, options, notify)

    @contextmanager
    def naming(self) -> Iterator[None]:
        """Put the input's name to any fault found in its content."""
        name = "Standard input" if str(self.path) == "-" else self.path
        try:
            yield
        except (
            EOFError,
            BadGzipFile,
            zlib.error,
            zipfile.BadZipFile,
            NotImplementedError,
        ) as error:
            raise InputError(f"{name} is damaged or truncated: {error}") from None
        except InputError as error:
            raise InputError(f"{name}: {error}") from None


def _parquet_files(folder: Path) -> list[Path]:
    """The Parquet files under a folder, with ``part.2`` before ``part.10``."""
    found = [
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in (".parquet", ".parq", ".pq")
        and path.is_file()
        and not any(name.startswith((".", "_")) for name in path.relative_to(folder).parts)
    ]
    if not found:
        raise InputError(f"The input {folder} is a folder, and holds no Parquet files")
    return sorted(found, key=lambda path: re.sub("[0-9]+", lambda digits: digits[0].zfill(20), str(path)))


def _archive(content: Content) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(content.open())
    except (ValueError, OSError, OverflowError) as error:
        raise zipfile.BadZipFile(error) from None
    members = archive.infolist()
    require_bounded(sum(member.file_size for member in members), content.size)
    for member in members:
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("The archive is encrypted, or compressed by another method than deflate")
        if not 0 <= member.header_offset < content.size:
            raise zipfile.BadZipFile("a member lies outside it")
    return archive


def _text_source(file: TextFile, suffix: str, options: Options, notify: Notify) -> Source:
    sample = file.sample()
    texts = [text.strip() for _, text in sample if not is_blank(text)]
    if 2 * sum("\0" in text for text in texts) > len(texts):
        raise InputError(
            "This is not NumPy, Parquet, .xlsx or text: save a spreadsheet as CSV, and text as UTF-8"
        )
    if next((text for text in texts if text[0] != "%"), "").lower().startswith("@relation"):
        return TypedTable("line", partial(arff_records, file), options, notify)
    is_table = suffix in (".csv", ".tsv")
    if texts and not is_table:
        if texts[0].startswith("[") and _is_array_of_rows(file, texts, options):
            return JsonArray(file, options, notify)
        if suffix in (".jsonl", ".ndjson") or any(text.startswith("{") for text in texts):
            objects = sum(text.startswith("{") and text.endswith("}") for text in texts)
            one_a_line = 2 * objects > len(texts) and texts[0] != "{"
            return (JsonLines if one_a_line else JsonTexts)(file, options, notify)
    header = header_in(sample, options)
    if len(header) < 2 and options.field is None and _has_grids(sample, options):
        return PositionLines(file, options, notify)
    if header or is_table or options.field is not None:
        return Delimited(file, sample, options, notify)
    return PositionLines(file, options, notify)


def _is_array_of_rows(file: TextFile, texts: list[str], options: Options) -> bool:
    """Whether text that starts with a bracket is one JSON array, other than one that spells a position."""
    start = next(file.pieces(MAX_TEXT + 1)).strip()
    with suppress(ValueError, RecursionError):
        items, end = json.JSONDecoder().raw_decode(start)
        if end < len(start):
            return False
        games = all(isinstance(item, str) and _GAME.fullmatch(item) for item in items)
        one_row = all(isinstance(item, int | float) and abs(item) < 13 for item in items) and items
        return games or not (one_row or games_in(items, options)[1] or _is_grid(items))
    # It is long, or damaged. A printed array, or a first line that was cut short, is no JSON array.
    if len(start) <= MAX_TEXT - 100:
        return re.match(r"\[\s*\{", start) is not None
    return len(texts) == 1 or (not games_in(texts[0], options)[1] and _starts_as_json(start))


def _starts_as_json(start: str) -> bool:
    try:
        json.loads(start)
    except json.JSONDecodeError as error:
        return error.pos > len(start) - 100 or error.msg.startswith("Unterminated string")
    except (ValueError, RecursionError):
        pass
    return True


def _is_grid(items: list[object]) -> bool:
    """Whether the items are cells, or rows of one length, with three symbols, if not in a legal way."""
    if len(items) >= 16 and all(isinstance(item, str) and item.isalpha() for item in items):
        return len(set(items)) == 3
    rows = [item for item in items if isinstance(item, list | str)]
    if len(rows) < max(4, len(items)) or len(set(map(len, rows))) > 1 or not 4 <= len(rows[0]) <= 12:
        return False
    return len({str(cell) for row in rows for cell in row if not isinstance(cell, list)}) in (1, 2, 3)


def _has_grids(sample: list[Line], options: Options) -> bool:
    """Whether most lines belong to boards that are drawn on several, outside any quoted cell."""
    drawn = [text for _, text in blocks(sample, options) if isinstance(text, str) and "\n" in text]
    lines = sum(text.count("\n") + 1 for text in drawn if '"' not in text)
    quoted = any(text.count('"') % 2 for _, text in sample)
    return not quoted and 2 * lines > sum(not is_blank(text) for _, text in sample)
