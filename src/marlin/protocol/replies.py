"""The protocol's texts. Those that the C++ Marlin has are kept to the letter."""

from collections.abc import Sequence

from marlin import __version__
from marlin.game.score import Bounds, sign
from marlin.position import Position
from marlin.solver.analysis import Choice

BANNER = f"Marlin Connect 4 Engine v{__version__}\nType 'help' for available commands.\n"
PROMPT = "> "

HELP = """\
Commands:
  position [MOVES]      Set up a position from the empty board, as in 'position 4433'
  play N                Drop a disc in column N
  undo                  Take back the last move
  display, d            Show the board
  go                    Prove the score of every column
  go movetime MS        Choose a move within MS milliseconds
  stop                  End the search, and report what is proven
  isready               Load the kernel, then answer 'readyok'
  setoption NAME VALUE  Set an option; alone, list them all with their values
  help                  Show this list
  quit, exit            Leave"""


def display(position: Position) -> str:
    """The answer to ``display``."""
    return f"\n{position}\n\nMoves played: {position.ply}\nCurrent player: {'XO'[position.player - 1]}"


def columns(bounds: Sequence[Bounds | None]) -> str:
    """A line for each playable column."""
    return "\n".join(
        f"  Column {column}: score {span(*known)}{'' if known.exact else ' (not proven)'}"
        for column, known in enumerate(bounds, 1)
        if known
    )


def best_move(choice: Choice) -> str:
    """The ``bestmove`` line of a search."""
    bounds = Bounds(choice.lower, choice.upper)
    if not choice.proven:
        remark = "not proven"
    elif not bounds.exact:
        remark = "best move"
    else:
        remark = ("LOSE", "DRAW", "WIN")[sign(bounds.lower) + 1]
    return f"bestmove {choice.column + 1} score {span(*bounds)} ({remark})"


def level_move(choice: Choice, level: int) -> str:
    """The ``bestmove`` line of an opponent, which need not be trying for the best."""
    return f"bestmove {choice.column + 1} (level {level}{'' if choice.proven else ', not proven'})"


def unknown(word: str) -> str:
    """The answer to a word that is no command."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in word[:60])
    return f"Unknown command: {shown}{'...' if len(word) > 60 else ''} (type 'help' for commands)"


def span(lower: int, upper: int) -> str:
    """Bounds on a score, as ``-2..5``, or the score alone if they meet."""
    return str(lower) if lower == upper else f"{lower}..{upper}"
