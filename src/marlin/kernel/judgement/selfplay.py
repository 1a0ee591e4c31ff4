"""Games of the judgement against itself, noted for `tuning/evaluation.py`. Only that compiles this."""

from marlin.kernel.judgement.driver import value_of
from marlin.kernel.judgement.evaluation import describe, evaluate
from marlin.kernel.judgement.search import after, highest
from marlin.kernel.machine.bits import columns_with, count, each
from marlin.kernel.machine.memory import Words, advance, per_column, record
from marlin.kernel.machine.primitives import kernel, routine
from marlin.kernel.machine.target import GEOMETRY
from marlin.kernel.rules.board import COLUMNS, NOTHING, WIDTH, Child, root_node
from marlin.kernel.shared.records import ThreadState
from marlin.kernel.shared.values import DECIDED, INFINITE, UNIT
from marlin.kernel.shared.weights import state_bytes

_STATE_WORDS = state_bytes(GEOMETRY) // 8
_LONGEST_OPENING = 9
_NOISE = UNIT // 4
_MOVES_TO_A_LAPSE = 24


@kernel
def _below(thread: ThreadState, limit: int) -> int:
    """A pseudo-random number from 0 up."""
    thread.seed = thread.seed * 6364136223846793005 + 1442695040888963407
    return int(((thread.seed >> 40) & 0xFFFF) * limit >> 16)


@kernel
def _note(
    thread: ThreadState, node: Child, ply: int, column: int, value: int, best: int, played: bool
) -> None:
    """Add a row: the states of the sites, then in 16 bits each the value, the best, the ply and `played`."""
    row = advance(thread.notes, (_STATE_WORDS + 1) * thread.noted)
    thread.noted += 1
    describe(thread, row, node, after(node, column), ply)
    row[_STATE_WORDS] = (value + INFINITE) | ((best + INFINITE) << 16) | (ply << 32) | (played << 48)


@kernel
def _pick(thread: ThreadState, values: Words, columns: int, noise: int) -> int:
    blurred = per_column()
    for column in each(columns):
        blurred[column] = values[column] + _below(thread, noise)
    return highest(blurred, columns)


@routine(record(ThreadState))
def play_game(thread: ThreadState) -> int:
    """Play from a random opening until the game is decided. Note the move played, and some others."""
    node, values, opening = root_node(NOTHING, NOTHING), per_column(), _below(thread, _LONGEST_OPENING)
    while node.replies and thread.noted + WIDTH <= thread.note_rows:
        ply, columns = count(node.occupied), columns_with(node.replies & COLUMNS)
        evaluate(thread, values, node, ply)
        if values[highest(values, columns)] > DECIDED:
            break
        # Only the few likeliest moves and one at random are searched, as games teach more than moves do.
        lapse = _pick(thread, values, columns, 1 << 30)
        searched = 1 << lapse
        for _ in range(min(3, count(columns) - 1)):
            searched |= 1 << _pick(thread, values, columns & ~searched, _NOISE)
        for column in each(searched):
            values[column] = value_of(thread, after(node, column), ply, thread.job.depth, values[column])
        best, played = values[highest(values, searched)], _pick(thread, values, searched, _NOISE)
        if ply < opening or not _below(thread, _MOVES_TO_A_LAPSE):
            played = lapse
        for column in each(searched):
            _note(thread, node, ply, column, values[column], best, column == played)
        if abs(best) > DECIDED and _below(thread, 2):
            break
        node = after(node, played)
    return 1


EXPORTS = [play_game]
