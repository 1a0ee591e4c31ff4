"""The phases of a game: its thirds, by the share of the board that is filled."""

from marlin.game.rules import Rules

PHASES = ("opening", "middle", "end")


def phase_at(rules: Rules, ply: int) -> str:
    """The phase of the move that is made when `ply` discs stand.

    >>> [phase_at(Rules(), ply) for ply in (13, 14, 27, 28)]
    ['opening', 'middle', 'middle', 'end']
    """
    return PHASES[len(PHASES) * ply // (rules.width * rules.height)]
