"""Answers that need no solver."""

from collections.abc import Mapping
from typing import Any

from marlin import __version__, notation
from marlin.game import geometry
from marlin.game.cells import place
from marlin.game.geometry import Geometry, parse_size
from marlin.notation import svg
from marlin.player import LEVELS
from marlin.position import Position
from marlin.review.facts import threats
from marlin.review.words import side
from marlin.study.reading import read
from marlin.study.work import Answer, from_one


def info(home: Geometry, **limits: float) -> Answer:
    """What the page needs to know before it asks anything."""
    return {
        "version": __version__,
        **home.rules.as_dict(),
        "levels": list(LEVELS),
        "layouts": list(notation.LAYOUTS),
        "limits": {
            **limits,
            "min_side": geometry.MIN_SIDE,
            "max_width": geometry.MAX_WIDTH,
            "bits": geometry.MAX_BITS,
            "min_connect": geometry.MIN_CONNECT,
            "max_connect": geometry.MAX_CONNECT,
        },
    }


def asked_rules(home: Geometry, size: str | None, connect: int | None, cylinder: bool | None) -> Geometry:
    """The rules of a request. Each that it leaves out is that of `home`."""
    return parse_size(
        home.rules.size if size is None else size,
        home.connect if connect is None else connect,
        home.cylinder if cylinder is None else cylinder,
    )


def board(position: Position) -> Answer:
    """The grid, the legal moves and the threats."""
    last = svg.last_cell(position)
    return {
        **heading(position),
        "width": position.width,
        "height": position.height,
        "ply": position.ply,
        "player": side(position.player),
        "is_over": position.is_over,
        "winner": side(position.winner) if position.winner else None,
        "legal_moves": from_one(position.legal_moves),
        "grid": [list(row) for row in position.grid],
        "last_cell": last and _cell(last),
        "winning_cells": list(map(_cell, svg.winning_cells(position))),
        "threats": {
            side(player): [_cell(place(cell)) for cell in threats(position, player) if not position.is_over]
            for player in (1, 2)
        },
    }


def parse(given: Mapping[str, Any], home: Geometry) -> Answer:
    """The position in a pasted text."""
    found = read(given, home)
    return {
        "position": board(found.position),
        "recovered": found.recovered,
        "assumptions": list(found.assumptions),
    }


def heading(position: Position) -> Answer:
    """The fields that say which position an answer is about."""
    return {"moves": position.moves, **position.rules.as_dict()}


def _cell(cell: tuple[int, int]) -> Answer:
    return {"column": cell[0] + 1, "row": cell[1] + 1}
