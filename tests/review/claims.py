"""What each reason claims, as a check on the oracle's board."""

import re
from functools import partial, reduce

import oracle
from review.games import sign
from strategies import (
    by_rule,
    can_force,
    cell_of,
    is_forced_line,
    is_threat,
    mover,
    play,
    scores_of,
    winning_cells,
)


class Case:
    """A reviewed move, with the oracle's view of it."""

    def __init__(self, move):
        position = move.position
        self.move, self.height, self.me, self.enemy = move, position.height, move.player, 3 - move.player
        self.rules = position.rules
        self.board = oracle.columns_of(position.moves, position.width)
        self.after = oracle.drop(self.board, move.column, self.me)
        self.scores = scores_of(self.board, self.rules)
        self.score, self.best = self.scores[move.column], max(s for s in self.scores if s is not None)
        self.cells = list(map(cell_of, move.why.cells))
        self.line = move.why.line

    def winning_cells(self, board, player):
        return winning_cells(board, self.rules, player)

    def is_threat(self, board, cell, player):
        return is_threat(board, self.rules, cell, player)

    def is_double_threat(self, board, player):
        """The named cells are threats, and whatever the reply, one of them wins."""
        replies = [column for column, stack in enumerate(board) if len(stack) < self.height]
        return (
            len(self.cells) > 1
            and all(self.is_threat(board, cell, player) for cell in self.cells)
            and not self.winning_cells(board, 3 - player)
            and all(
                set(self.winning_cells(oracle.drop(board, reply, 3 - player), player)) & set(self.cells)
                for reply in replies
            )
        )

    def last_cell_of_line(self):
        """Follow the line, checking that it is perfect after its first move and runs to the end."""
        board, player = self.board, self.me
        for step, column in enumerate(self.line):
            scores = scores_of(board, self.rules)
            if step or column != self.move.column:
                assert scores[column] == max(score for score in scores if score is not None)
            cell, won = (column, len(board[column])), oracle.wins(board, column, player, *self.rules[2:])
            board, player = oracle.drop(board, column, player), 3 - player
        assert won or all(len(stack) == self.height for stack in board)
        return cell, 3 - player if won else None


def start_of(case):
    """The board where a plan starts, and its line from there."""
    if case.move.why.motif.startswith("allowed"):
        assert case.line[0] == case.move.column
        return case.after, case.line[1:]
    assert case.scores[case.line[0]] > case.score
    return case.board, case.line


def forcing_holds(case):
    board, line = start_of(case)
    end = play(board, *line[:-1])
    won = (line[-1], len(end[line[-1]]))
    return (
        len(line) > 3
        and is_forced_line(board, case.rules, line)
        and won in case.cells
        and oracle.wins(end, line[-1], mover(board), *case.rules[2:])
    )


def attack_holds(case):
    """After the first move that needs no block, the opponent is lost within the length of the line."""
    board, line = start_of(case)
    me, last = mover(board), sum(map(len, board)) + len(line)
    quiet = next(
        after
        for after in (play(board, *line[:length]) for length in range(1, len(line), 2))
        if not case.winning_cells(after, me)
    )
    return (
        can_force(quiet, case.rules, me) == ("threatens a forcing sequence" in own_text(case.move))
        and -oracle.board_score(quiet, *case.rules[1:]) >= (len(board) * case.height + 2 - last) // 2
    )


def own_text(move):
    """The reason without the other half of a win turned into a loss."""
    others = [half.text for half in (move.why.missed, move.why.allowed) if half and half[1:] != move.why[1:]]
    return reduce(lambda text, other: text.replace(other, ""), others, move.reason)


def rule_holds(case, row=None):
    """The pairs do what the text says at the end of the line, and its first move does as well."""
    (board, line), move = start_of(case), case.move
    end, pairs = play(board, *line), [tuple(map(cell_of, pair)) for pair in move.pairs]
    if row is not None:
        assert any(cell[1] % 2 == row and case.is_threat(end, cell, mover(board)) for cell in case.cells)
    assert all(cell in move.reason for cell in (*move.held, *map("-".join, move.pairs)))
    if row is not None:
        threats = map(
            cell_of, re.findall(r"threat on (\w+)", own_text(move).partition(" is a losing move")[0])
        )
        gates = re.search(r", so ([\w ]+) is a losing move", own_text(move))[1].split(" or ")
        assert {(column, row + 1) for column, row in map(cell_of, gates)} <= set(threats)
    promised = int("zugzwang" in own_text(move))
    return (
        by_rule(end, case.rules, pairs, list(map(cell_of, move.held)), spare=any) >= promised
        and scores_of(board, case.rules)[line[0]] >= promised
    )


def above(case):
    return case.move.column, landing(case)[1] + 1


def wasted_holds(case):
    taking = scores_of(case.after, case.rules)[case.move.column]
    return (
        case.cells == [above(case)]
        and case.move.why.cells[0] in case.move.held
        and rule_holds(case)
        and sign(taking) == -sign(case.score)
    )


def undercut_holds(case):
    lower, upper = case.cells
    replies = scores_of(case.after, case.rules)
    punishing = [
        c for c, score in enumerate(replies) if score is not None and sign(score) == -sign(case.score)
    ]
    return (
        upper == (lower[0], lower[1] + 1)
        and case.is_threat(case.after, upper, case.me)
        and not case.is_threat(case.after, lower, case.enemy)
        and all(case.is_threat(play(case.after, reply), lower, case.enemy) for reply in punishing)
    )


def only_move_holds(case):
    outcomes = [(score > 0) - (score < 0) for score in case.scores if score is not None]
    return case.score == case.best and outcomes.count(max(outcomes)) == 1


def landing(case):
    return case.move.column, len(case.board[case.move.column])


FACTS = {
    "win": lambda case: (
        case.cells == [landing(case)] and landing(case) in case.winning_cells(case.board, case.me)
    ),
    "block": lambda case: case.cells == [landing(case)] == case.winning_cells(case.board, case.enemy),
    "double threat": lambda case: case.is_double_threat(case.after, case.me),
    "only move": only_move_holds,
    "missed win": lambda case: (
        case.cells == case.winning_cells(case.board, case.me) and landing(case) not in case.cells
    ),
    "missed block": lambda case: (
        case.cells[0] in case.winning_cells(case.board, case.enemy)
        and case.cells[0] in case.winning_cells(case.after, case.enemy)
    ),
    "under a threat": lambda case: (
        case.cells == [(landing(case)[0], landing(case)[1] + 1)] == case.winning_cells(case.after, case.enemy)
    ),
    "allowed double threat": lambda case: (
        case.line[0] == case.move.column
        and case.is_double_threat(oracle.drop(case.after, case.line[1], case.enemy), case.enemy)
    ),
    "missed double threat": lambda case: (
        case.scores[case.line[0]] == case.best > case.score
        and case.is_double_threat(oracle.drop(case.board, case.line[0], case.me), case.me)
    ),
    **{
        f"{verb} {kind}": holds
        for verb in ("missed", "allowed")
        for kind, holds in {
            "forcing sequence": forcing_holds,
            "attack": attack_holds,
            "odd threat": partial(rule_holds, row=0),
            "even threat": partial(rule_holds, row=1),
            "follow-up": lambda case: case.move.held and rule_holds(case),
            "pairing": rule_holds,
        }.items()
    },
    "spoiled threat": lambda case: (
        case.cells == [above(case)]
        and case.is_threat(case.board, above(case), case.me)
        and sign(case.score) < sign(case.best)
    ),
    "undercut threat": undercut_holds,
    "wasted waiting move": wasted_holds,
    "line": lambda case: not case.cells and case.last_cell_of_line(),
}

# What each phrase claims of a best move's score, and of the best among the other moves.
PHRASES = {
    "is the only move that wins": lambda score, others: score > 0 >= others,
    "is the only move that does not lose": lambda score, others: score == 0 > others,
    "wins as soon as any move": lambda score, others: score >= others > 0,
    "holds out as long as any move": lambda score, others: 0 > score >= others,
    "holds the draw": lambda score, others: score == others == 0,
}
