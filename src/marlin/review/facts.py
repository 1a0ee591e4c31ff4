"""Facts that can be read off the board, with no search."""

from marlin.game.cells import cell_name, names
from marlin.position import Position, bitboards


def landing_cell(position: Position, column: int) -> str:
    """The cell where a disc dropped in this column lands."""
    geometry, _, occupied = bitboards(position)
    return cell_name(column, (occupied & geometry.columns[column]).bit_count())


def threats(position: Position, player: int, *, playable: bool = False) -> tuple[str, ...]:
    """The empty cells that would complete a winning line for player 1 or 2, from the left."""
    geometry, mine, occupied = bitboards(position)
    cells = geometry.threats_of(player, mine, occupied)
    if playable:
        cells &= geometry.playable(occupied)
    return names(geometry, cells)


def wins_at_once(position: Position) -> tuple[str, ...]:
    """The cells where the side to move can win now."""
    return () if position.is_over else threats(position, position.player, playable=True)


def double_threat(position: Position, column: int) -> tuple[str, ...]:
    """The threats of this move, if one disc cannot stop them all and the opponent cannot win first.

    They are playable side by side, or one is playable and its block makes the next playable.
    """
    after = position.play(column)
    if after.is_over or wins_at_once(after):
        return ()
    playable = threats(after, position.player, playable=True)
    if len(playable) != 1:
        return playable
    above = f"{playable[0][0]}{int(playable[0][1:]) + 1}"
    return (*playable, above) if above in threats(after, position.player) else ()


def is_forced(position: Position, column: int) -> bool:
    """Whether this is the only legal move, or the only one that does not lose at once."""
    if position.legal_moves == (column,):
        return True
    if wins_at_once(position):
        return False
    geometry, mine, occupied = bitboards(position)
    return 0 != geometry.safe_moves(mine, occupied) == geometry.playable(occupied) & geometry.columns[column]
