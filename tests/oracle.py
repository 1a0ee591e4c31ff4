"""A plain minimax over a grid of lists. It shares no code with the package and prunes nothing."""

from functools import cache

NAMES = {False: "123456789", True: "abcdefghijkl"}


def columns_of(moves, width):
    """The board as a tuple of columns, each a tuple of players from the bottom up."""
    board = ((),) * width
    for ply, name in enumerate(moves):
        board = drop(board, NAMES[width > 9].index(name), 1 + ply % 2)
    return board


def drop(board, column, player):
    return (*board[:column], (*board[column], player), *board[column + 1 :])


def wins(board, column, player, connect=4, cylinder=False):
    """Whether a disc of this player, dropped in this column, completes a line."""
    row, width = len(board[column]), len(board)
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        line = {(column, row)}
        for way in (1, -1):
            x, y = column, row
            while True:
                x, y = (x + way * dx) % width if cylinder else x + way * dx, y + way * dy
                if not (0 <= x < width and 0 <= y < len(board[x]) and board[x][y] == player):
                    break
                line.add((x, y))  # a set, as a row of a cylinder can be met from both ends
        if len(line) >= connect:
            return True
    return False


@cache
def board_scores(board, height, connect=4, cylinder=False):
    """The score of each column for the side to move; None for a full one."""
    ply, cells = sum(map(len, board)), len(board) * height
    player = 1 + ply % 2

    def after(column):
        if len(board[column]) == height:
            return None
        if wins(board, column, player, connect, cylinder):
            return (cells + 1 - ply) // 2
        return 0 if ply + 1 == cells else -board_score(drop(board, column, player), height, connect, cylinder)

    return tuple(after(column) for column in range(len(board)))


def board_score(board, height, connect=4, cylinder=False):
    ply = sum(map(len, board))
    for column, discs in enumerate(board):
        if len(discs) < height and wins(board, column, 1 + ply % 2, connect, cylinder):
            return (len(board) * height + 1 - ply) // 2
    return max(score for score in board_scores(board, height, connect, cylinder) if score is not None)


def scores(moves, width=7, height=6, connect=4, cylinder=False):
    return board_scores(columns_of(moves, width), height, connect, cylinder)


def score(moves, width=7, height=6, connect=4, cylinder=False):
    return board_score(columns_of(moves, width), height, connect, cylinder)


def quick_score(moves, width, height, connect, cylinder, plies):
    """The score if the game is decided within so many plies, or else None. It suits boards still empty."""
    board, left = columns_of(moves, width), width * height - len(moves)
    for length in range(1, min(plies, left) + 1):
        if ends_within(board, length, height, connect, cylinder):
            return (left - length + 2) // 2 * (1 if length % 2 else -1)
    return None


def ends_within(board, plies, height, connect, cylinder):
    """Whether the player who makes the last of so many plies can force a win by then."""
    player = 1 + sum(map(len, board)) % 2
    columns = [column for column, discs in enumerate(board) if len(discs) < height]
    if any(wins(board, column, player, connect, cylinder) for column in columns):
        return plies % 2 == 1
    ends = (ends_within(drop(board, c, player), plies - 1, height, connect, cylinder) for c in columns)
    return plies > 1 and bool(columns) and (any(ends) if plies % 2 else all(ends))


def random_game(rng, plies, width=7, height=6, connect=4, cylinder=False, quiet=0):
    """The moves of a random unfinished game of this length, in which nobody can win at once.

    The first `quiet` moves follow a tiling that has no three in a row. Without that, a large board ends
    up so full of threats that nothing is left to search.
    """
    boards, moves, setbacks = [((),) * width], [], 0
    while len(moves) < plies:
        board, player = boards[-1], 1 + len(moves) % 2
        columns = rng.sample(range(width), width)
        if len(moves) < quiet:
            columns.sort(key=lambda column: (column // 2 + len(board[column]) + player) % 2)
        for column in columns:
            child = drop(board, column, player)
            if len(child[column]) <= height and not any(
                len(child[reply]) < height and wins(child, reply, 3 - player, connect, cylinder)
                for reply in range(width)
            ):
                boards.append(child)
                moves.append(NAMES[width > 9][column])
                break
        else:
            setbacks += 1
            keep = max(0, len(moves) - rng.randint(2, 4 + setbacks))
            del boards[keep + 1 :], moves[keep:]
    return "".join(moves)
