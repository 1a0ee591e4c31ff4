"""Facts that can be read off the board, with no search."""

from marlin.game.cells import cell_name, column_names, names, place
from marlin.position import Position, bitboards


def landing_cell(position: Position, column: int) -> str:
    """The cell where a disc dropped in this column lands."""
    geometry, _, occupied = bitboards(position)
    return cell_name(column, (occupied & geometry.columns[column]).bit_count())


def above(cell: str) -> str:
    """The cell on top of this one."""
    column, row = place(cell)
    return cell_name(column, row + 1)


def last_column(position: Position) -> int:
    """The column of the last move."""
    return column_names(position.width).index(position.moves[-1])


def safe_columns(position: Position) -> list[int]:
    """The columns that do not let the opponent win at once, from the centre."""
    geometry, mine, occupied = bitboards(position)
    safe = geometry.safe_moves(mine, occupied)
    return [column for column in geometry.centre_first if safe & geometry.columns[column]]


def has_playable_threat(position: Position) -> bool:
    """Whether the player who has just moved threatens to win with the next disc."""
    geometry, theirs, occupied = bitboards(position)
    return bool(geometry.threats(theirs ^ occupied, occupied) & geometry.playable(occupied))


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
    stacked = above(playable[0])
    return (*playable, stacked) if stacked in threats(after, position.player) else ()


def is_forced(position: Position, column: int) -> bool:
    """Whether this is the only legal move, or the only one that does not lose at once."""
    return position.legal_moves == (column,) or (
        safe_columns(position) == [column] and not wins_at_once(position)
    )
