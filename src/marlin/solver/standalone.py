"""The solver for a host with no Python: a WebAssembly program, its data, and how to lay out its memory."""

from ctypes import sizeof
from typing import Any, NamedTuple

from marlin.book import format as book_format
from marlin.errors import InputError
from marlin.game.cells import column_names
from marlin.kernel.host import wasm
from marlin.kernel.host.engine import QUICK_NODES
from marlin.kernel.host.storage import MB, NEAR_SHARE, near_table, smallest_table
from marlin.kernel.shared import requests, weights
from marlin.kernel.shared.build import Build
from marlin.kernel.shared.records import NO_SCORE, Job, ThreadState, bucket_words, offsets
from marlin.solver.equipment import Equipment, default_table_mb
from marlin.solver.settings import Settings

PROGRAM = "marlin.kernel.standalone.driver"
_MOST_TABLE_MB = 2048


class Standalone(NamedTuple):
    """All that a host needs."""

    program: bytes
    data: dict[str, bytes]
    """``weights``, ``network``, and ``book`` if there is one."""
    layout: dict[str, Any]
    """The records, sizes and constants, as plain JSON."""


def standalone(settings: Settings) -> Standalone:
    """The solver for some rules, with its book and its default table."""
    geometry = settings.geometry
    least_mb, table_mb = smallest_table(geometry) / MB, settings.table_mb or default_table_mb(geometry.cells)
    if not least_mb <= table_mb <= _MOST_TABLE_MB:
        raise InputError(
            f"In WebAssembly, {geometry} takes a table of {least_mb:g} to {_MOST_TABLE_MB} MB, not {table_mb}"
        )
    data = {
        "weights": weights.spread_features(weights.read_features(geometry), geometry.width).tobytes(),
        "network": weights.read_network(geometry),
    }
    book_fields = {}
    if book := Equipment(None, settings.book).book(geometry):
        data["book"] = b"".join(book.file.contents())
        book_fields = {
            "book_depth": book.depth,
            "slots_at": book.file.slots_start,
            "no_score": book_format.UNKNOWN,
            "score_bias": book_format.SCORE_BIAS,
        }
    layout = {
        "rules": geometry.rules._asdict(),
        "columnNames": column_names(geometry.width),
        "records": {
            record.__name__: {"size": sizeof(record), "offsets": offsets(record)}
            for record in (Job, ThreadState, requests.Request)
        },
        "constants": {name: value for name, value in vars(requests).items() if type(value) is int}
        | {"NO_SCORE": NO_SCORE, "QUICK_NODES": QUICK_NODES, "NEAR_SHARE": NEAR_SHARE},
        "bytes": {
            "bucket": 8 * bucket_words(geometry),
            "near": near_table(geometry),
            "views": weights.views_bytes(geometry),
        },
        "tableMb": {"least": least_mb, "usual": table_mb, "most": _MOST_TABLE_MB},
        "book": book_fields,
    }
    return Standalone(wasm.program(Build(geometry, PROGRAM)), data, layout)
