"""Checks of the coach's claims on the oracle's board, against every defence. A cell is (column, row)."""

from functools import cache

from oracle import board_scores, drop, wins


def cell_of(name):
    return ord(name[0]) - ord("a"), int(name[1:]) - 1


def mover(board):
    return 1 + sum(map(len, board)) % 2


def play(board, *columns):
    for column in columns:
        board = drop(board, column, mover(board))
    return board


def playable(board, rules):
    return [(column, len(stack)) for column, stack in enumerate(board) if len(stack) < rules.height]


def scores_of(board, rules):
    return board_scores(board, *rules[1:])


def winning_cells(board, rules, player):
    return [cell for cell in playable(board, rules) if wins(board, cell[0], player, *rules[2:])]


def is_threat(board, rules, cell, player):
    column, row = cell
    propped = (*board[:column], (*board[column], *[0] * (row - len(board[column]))), *board[column + 1 :])
    return len(board[column]) <= row < rules.height and wins(propped, column, player, *rules[2:])


def can_force(board, rules, player):
    """Whether this player, given the move, wins by threats that each have to be blocked."""
    if winning_cells(board, rules, player):
        return True
    for column, _ in playable(board, rules):
        after = drop(board, column, player)
        blocks = [] if winning_cells(after, rules, 3 - player) else winning_cells(after, rules, player)
        if blocks and can_force(drop(after, blocks[0][0], 3 - player), rules, player):
            return True
    return False


def is_forced_line(board, rules, line):
    """Whether every second move of the line is a block, by a player who cannot win instead."""
    me = mover(board)
    for step, column in enumerate(line):
        blocks = (column, len(board[column])) in winning_cells(board, rules, me)
        if step % 2 and (not blocks or winning_cells(board, rules, 3 - me)):
            return False
        board = play(board, column)
    return True


def by_rule(board, rules, pairs, held, threats=(), spare=all):
    """The worst outcome for the player who has just moved and from here on only answers in pairs.

    Where no answer is due, it plays under no held cell and none of `threats`: anywhere else with
    `spare=all`, and in the best such place with `spare=any`. With no such move, it loses.
    """
    me = 3 - mover(board)
    partner = {(column, row - 1): (column, row) for column, row in held}
    taboo = {*partner, *((column, row - 1) for column, row in threats)}
    partner |= {one: other for pair in pairs for one, other in (pair, pair[::-1])}

    @cache
    def theirs(board):
        if winning_cells(board, rules, 3 - me):
            return -1
        return min((mine(play(board, cell[0]), cell) for cell in playable(board, rules)), default=0)

    def mine(board, last):
        cells = playable(board, rules)
        if not cells or winning_cells(board, rules, me):
            return int(bool(cells))
        replies = [partner[last]] if partner.get(last) in cells else [c for c in cells if c not in taboo]
        return (min if spare is all else max)((theirs(play(board, cell[0])) for cell in replies), default=-1)

    return theirs(board)
