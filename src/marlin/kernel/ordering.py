from marlin.kernel.board import *
from marlin.kernel.machine.bits import *
from marlin.kernel.machine.memory import *
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.pairing import EVEN_ROWS

_TRIED = -1 << 40

@kernel
def promise(w, column, child, enemy_threats, open_):
    threats = child.threats
    useful = threats & ~(enemy_threats << 1)
    playable = playable_cells(child.occupied)
    v = w[0] * count(useful)
    v += w[1] * count(useful & EVEN_ROWS)
    v += w[2] * count(useful & playable << 1)
    v += w[3] * count(threats & playable)
    v += w[4] * count(useful & threats << 1)
    v += w[5] * count(threats & child.move << 1)
    v += w[6] * count(open_)
    v += w[8] * count(child.replies)
    v += w[9] * count(enemy_threats & child.move << 2)
    row = first(child.move) - column * STRIDE
    return v + w[32 + min(column, WIDTH - 1 - column) * 6 % 24 + row % 6]


@kernel
def rank_moves(thread, ranks, columns, children, enemy_threats, open_, ply, alpha):
    for column in range(WIDTH):
        ranks[column] = _TRIED
    w = advance(thread.weights, ((CELLS - 1 - ply) % 2 * 2 + (alpha >= 0)) * 64)
    for column in each(columns):
        ranks[column] = promise(w, column, child_in(children, column), enemy_threats, lane(open_, column)) * 16 + column


@kernel
def strike_off(ranks, column):
    ranks[column] = _TRIED


@kernel
def take_best(ranks):
    top = ranks[0]
    for column in range(1, WIDTH):
        top = max(top, ranks[column])
    strike_off(ranks, top & 15)
    return top & 15
