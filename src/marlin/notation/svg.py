"""A position as an SVG picture, and the cells that any picture of a board points out."""

from __future__ import annotations

from typing import Protocol

from marlin.game.cells import Cell, column_names, places
from marlin.game.geometry import geometry_of
from marlin.game.moves import Game, played
from marlin.game.rules import Rules
from marlin.notation.recover import line_name

_PITCH = 48
_MARGIN = 8
_FOOTER = 18
_FRAME = "#17468c"
_DISCS = ("#f4f7fb", "#e5484d", "#ffc933")


class Played(Protocol):
    """A `Game`, or a position."""

    @property
    def moves(self) -> str: ...

    @property
    def rules(self) -> Rules: ...


def last_cell(position: Played) -> Cell | None:
    """Where the newest disc lies."""
    if not position.moves:
        return None
    name = position.moves[-1]
    return column_names(position.rules.width).index(name), position.moves.count(name) - 1


def winning_cells(position: Played) -> list[Cell]:
    """Every disc that is part of a winning line."""
    geometry = geometry_of(*position.rules)
    mine, occupied, _ = played(geometry, position.moves)
    return places(geometry, geometry.winning_cells(mine ^ occupied))


def board_svg(position: Played, labels: dict[Cell, str] | None = None) -> str:
    """A self-contained SVG of the board. Discs carry their letter, so it reads without colour too.

    `labels` puts a digit, a letter or a sign on some cells, and names the columns by letters.
    """
    width = position.rules.width * _PITCH + 2 * _MARGIN
    height = position.rules.height * _PITCH + 2 * _MARGIN + _FOOTER
    rules, names_at = position.rules, height - 10
    height += _FOOTER * rules.is_variant

    def centre(column: int, row: int) -> tuple[int, int]:
        first = _MARGIN + _PITCH // 2
        return first + column * _PITCH, first + (position.rules.height - 1 - row) * _PITCH

    def ring(kind: str, cell: Cell, thickness: int) -> str:
        x, y = centre(*cell)
        return (
            f'<circle class="{kind}" cx="{x}" cy="{y}" r="21" fill="none" stroke="#fff" '
            f'stroke-width="{thickness}"/>'
        )

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img">',
        f"<title>{_caption(position)}</title>",
        f'<rect width="{width}" height="{height}" rx="14" fill="{_FRAME}"/>',
    ]
    cells = Game(position.moves, rules).cells
    for row in range(rules.height):
        parts += [
            _disc(*centre(column, row), owner, (labels or {}).get((column, row)))
            for column, owner in enumerate(cells[-(row + 1) * rules.width :][: rules.width])
        ]
    parts += [ring("four", cell, 4) for cell in winning_cells(position)]
    if newest := last_cell(position):
        parts.append(ring("last", newest, 2))
    parts += [
        f'<text x="{centre(column, 0)[0]}" y="{names_at}" text-anchor="middle" font-family="sans-serif" '
        f'font-size="13" fill="#d5e3f8">{name}</text>'
        for column, name in enumerate(
            "abcdefghijkl"[: position.rules.width] if labels else column_names(position.rules.width)
        )
    ]
    if rules.cylinder:  # open sides, where the board goes on
        sides = "".join(
            f"M{x} {2 * _MARGIN}v{position.rules.height * _PITCH - 2 * _MARGIN}" for x in (4, width - 4)
        )
        parts.append(
            f'<path class="seam" d="{sides}" stroke="#d5e3f8" stroke-width="2" stroke-dasharray="6"/>'
        )
    if rules.is_variant:
        parts.append(
            f'<text class="rules" x="{width // 2}" y="{height - 10}" text-anchor="middle" '
            f'font-family="sans-serif" font-size="13" fill="#fff">{_game(rules)}</text>'
        )
    return "\n".join([*parts, "</svg>"])


def _disc(x: int, y: int, owner: int, label: str | None) -> str:
    kind = ("empty", "x", "o")[owner]
    letter = (
        "",
        f'<path d="M{x - 7} {y - 7}l14 14m0 -14l-14 14" stroke="#fff" stroke-width="3"/>',
        f'<circle cx="{x}" cy="{y}" r="8" fill="none" stroke="#7a5200" stroke-width="3"/>',
    )[owner]
    if label:
        letter = (
            f'<text x="{x}" y="{y + 8}" text-anchor="middle" font-family="sans-serif" font-size="23" '
            f'font-weight="bold" fill="{"#fff" if owner == 1 else _FRAME}">{label}</text>'
        )
    return f'<circle class="{kind}" cx="{x}" cy="{y}" r="19" fill="{_DISCS[owner]}"/>{letter}'


def _game(rules: Rules) -> str:
    name = "Connect Four" if rules.connect == 4 else line_name(rules.connect).capitalize()
    return name + " on a cylinder" * rules.cylinder


def _caption(position: Played) -> str:
    ply, (width, height, _, _) = len(position.moves), position.rules
    if winning_cells(position):
        state = f"{'OX'[ply % 2]} has won"
    else:
        state = "drawn" if ply == width * height else f"{'XO'[ply % 2]} to move"
    game = _game(position.rules)
    return f"{game} {f'after {position.moves}' if position.moves else 'before the first move'}: {state}"
