"""Boards and keys as the host holds them: in two words each, with a spare bit on top of every column."""

from marlin.kernel.machine.bits import Bits, from_words, low_word, top_bits
from marlin.kernel.machine.memory import Words, advance, bits_at, set_bits
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import DENSE, HOST
from marlin.kernel.rules.board import HEIGHT, NOTHING, WIDTH
from marlin.kernel.rules.keys import Key

_HOST_STRIDE, _COLUMN = HOST.stride, (1 << HEIGHT) - 1


@kernel
def _field_at(words: Words, column: int) -> int:
    """A column's bits, with the spare one."""
    word, place = divmod(column * _HOST_STRIDE, 64)
    field = top_bits(words[word], 64 - place) | (0 if word else words[1] << 1 << 63 - place)
    return int(field & (2 * _COLUMN + 1))


@kernel
def _add_field(words: Words, column: int, field: int) -> None:
    word, place = divmod(column * _HOST_STRIDE, 64)
    words[word] |= field << place
    words[1] |= 0 if word else field >> 1 >> 63 - place


@kernel
def _column_of(cells: Bits, column: int) -> int:
    return int(low_word(cells >> column * HEIGHT) & _COLUMN)


@kernel
def board_at(words: Words, index: int) -> Bits:
    """One of an array of the host's boards."""
    if not DENSE:
        return bits_at(words, index)
    cells = 0
    for column in range(WIDTH):
        cells |= (_field_at(advance(words, 2 * index), column) & _COLUMN) << column * HEIGHT
    board: Bits = from_words(cells, 0)
    return board


@kernel
def set_board(words: Words, index: int, cells: Bits) -> None:
    """Write what `board_at` reads."""
    if not DENSE:
        return set_bits(words, index, cells)
    words[2 * index] = words[2 * index + 1] = 0
    for column in range(WIDTH):
        _add_field(advance(words, 2 * index), column, _column_of(cells, column))


@kernel
def key_at(words: Words) -> Key:
    """A key of the host's. One more than a column's sum there is the mover's discs with a mark on top."""
    if not DENSE:
        return Key(bits_at(words, 0), NOTHING)
    cells = full = 0
    for column in range(WIDTH):
        marked = _field_at(words, column) + 1
        cells |= (marked & _COLUMN) << column * HEIGHT
        full |= (marked >> HEIGHT) << column * HEIGHT + HEIGHT - 1
    return Key(from_words(cells, 0), from_words(full, 0))


@kernel
def set_key(words: Words, key: Key) -> None:
    """Write what `key_at` reads."""
    if not DENSE:
        return set_bits(words, 0, key.cells)
    words[0] = words[1] = 0
    for column in range(WIDTH):
        _add_field(words, column, _column_of(key.cells, column) + 2 * _column_of(key.full, column) - 1)
