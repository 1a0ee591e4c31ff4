"""A kernel program for the tests: the pairing rules, the tactics and the table, each on its own."""

from marlin.kernel.machine.bits import count, lane, low_word
from marlin.kernel.machine.memory import increase, record
from marlin.kernel.machine.primitives import routine
from marlin.kernel.proofs.pairing import assured_score, held_cells, open_lines
from marlin.kernel.proofs.tactics import can_hold, discs_to_win
from marlin.kernel.rules.board import CELLS, COLUMNS, WIDTH, child_in, play, root_node
from marlin.kernel.rules.exchange import board_at
from marlin.kernel.rules.keys import key_of, least_image
from marlin.kernel.search.table import LIMIT, Place, look_up, remember
from marlin.kernel.shared.records import NO_SCORE, ThreadState


@routine(record(ThreadState))
def analyze_batch(thread):
    job = thread.job
    for index in range(job.count):
        mine, occupied = board_at(job.boards, 2 * index), board_at(job.boards, 2 * index + 1)
        ply, children = count(occupied), play(mine, occupied, root_node(mine, occupied).replies & COLUMNS)
        held = held_cells(children, ply)
        dangers = open_lines(children, held)
        for column in range(WIDTH):
            child = child_in(children, column)
            job.scores[index * WIDTH + column] = NO_SCORE
            if ply < CELLS - 2 and child.move and child.replies and not lane(dangers, column):
                job.scores[index * WIDTH + column] = assured_score(child, lane(held, column), ply)
    return 1


@routine(record(ThreadState))
def solve_batch(thread):
    job = thread.job
    for index in range(job.count):
        root = root_node(board_at(job.boards, 2 * index), board_at(job.boards, 2 * index + 1))
        job.scores[index] = NO_SCORE
        if root.replies:
            job.scores[index] = 2 * discs_to_win(root, root.mine << 1) + can_hold(root, root.mine << 1)
    return 1


@routine(record(ThreadState))
def check_batch(thread):
    """Fight the other threads over one entry, with keys that differ only in their second word."""
    own = increase(thread.job.taken, 0, 1)
    place, others_seen, own_seen = Place(thread.far, 1 << 40, own), 0, 0
    for _ in range(3_000_000):
        remember(place, own, own, 1)
        lower, _ = look_up(place)
        own_seen += lower == own
        others_seen += lower != own and lower != -LIMIT
    thread.job.scores[own] = others_seen if own_seen else -1
    return 1


@routine(record(ThreadState))
def turn_batch(thread):
    job = thread.job
    for index in range(job.count):
        key = key_of(board_at(job.boards, 2 * index), board_at(job.boards, 2 * index + 1))
        job.scores[index] = low_word(least_image(key).cells)
    return 1


EXPORTS = [analyze_batch, solve_batch, check_batch, turn_batch]
