"""What several commands show: the coloured board and results in words."""

from typing import Any

from rich.console import Console
from rich.text import Text

from marlin.game.cells import column_names
from marlin.game.score import Bounds, describe, sign
from marlin.position import Position

DISC_STYLES = {1: "bold bright_red", 2: "bold bright_yellow"}
"""The colour of each player. The letters X and O always tell them apart too."""


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def console(**options: Any) -> Console:
    """A console that colours only a terminal, honours ``NO_COLOR`` and reads no markup in strings."""
    return _Console(**{"highlight": False, "markup": False, "emoji": False, "soft_wrap": True, **options})


def board_text(position: Position) -> Text:
    """The grid of ``str(position)`` in colour, with the last disc underlined."""
    text = Text(str(position))
    text.highlight_regex(r"[|+\-.]+", "blue")
    text.highlight_regex("X", DISC_STYLES[1])
    text.highlight_regex("O", DISC_STYLES[2])
    if position.moves:
        name = position.moves[-1]
        row, column = position.height - position.moves.count(name), column_names(position.width).index(name)
        offset = row * (2 * position.width + 4) + 2 * column + 2
        text.stylize("underline", offset, offset + 1)
    return text


def status_text(position: Position) -> Text:
    """Whose move it is, or how the game ended."""
    if position.is_over and not position.winner:
        return Text("Draw: the board is full")
    player = position.winner or position.player
    rest = f" won on move {position.ply}" if position.winner else " to move"
    return Text.assemble(("XO"[player - 1], DISC_STYLES[player]), rest)


def move_text(bounds: Bounds, guess: float | None, position: Position) -> Text:
    """What is proven of a move, and after it the estimate, if there is one."""
    text = result_text(bounds, position)
    if guess is not None:
        text.append(f"  (estimate: {guess:.0%} for {'XO'[position.player - 1]})", "dim")
    return text


def result_text(bounds: Bounds, position: Position) -> Text:
    """What is proven of a score, in words, in the colour of the player who wins."""
    mover, other = position.player, 3 - position.player
    if bounds.exact:
        words = describe(bounds.lower, position.width * position.height, position.ply)
    elif bounds.lower > 0 or bounds.upper < 0:
        words = f"{'XO'[(mover if bounds.lower > 0 else other) - 1]} wins, distance not proven"
    elif bounds.lower == 0 or bounds.upper == 0:
        words = f"{'XO'[(mover if bounds.lower == 0 else other) - 1]} draws or wins, not proven which"
    else:
        words = "Not proven"
    outcome = sign(bounds.lower) if sign(bounds.lower) == sign(bounds.upper) else 0
    return Text(words, DISC_STYLES[mover if outcome > 0 else other].removeprefix("bold ") if outcome else "")
