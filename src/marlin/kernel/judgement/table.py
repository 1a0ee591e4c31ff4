"""The judgement's transposition table, apart from the exact one. An entry is a word that threads share:

    | tag: 31 | column: 4 | bound: 2 | depth: 11 | value + INFINITE: 16 |

The newest entry takes the place. A false hit is possible, and costs at worst a poor estimate.
"""

from typing import NamedTuple

from marlin.kernel.machine.bits import scale
from marlin.kernel.machine.memory import Words, advance, load, store
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import HOST
from marlin.kernel.rules.board import Child
from marlin.kernel.rules.keys import key_of, words_of
from marlin.kernel.shared.records import ThreadState, bucket_words
from marlin.kernel.shared.values import INFINITE

AT_LEAST, AT_MOST = 1, 2
"""The bits of a bound. An exact value has both, and a missing entry neither."""

_BUCKET_WORDS = bucket_words(HOST)
_STIR, _STIR_AGAIN = 0x9E3779B97F4A7C15 - 2**64, 0x2545F4914F6CDD1D
_DEPTH_AT, _BOUND_AT, _COLUMN_AT, _TAG_AT = 16, 27, 29, 33
_DEEPEST = 2**11 - 1


class Slot(NamedTuple):
    """A position's word in the table, and what marks it as its own."""

    word: Words
    tag: int


class Entry(NamedTuple):
    """What an earlier search found."""

    value: int
    depth: int
    bound: int
    column: int


@kernel
def slot_of(thread: ThreadState, node: Child) -> Slot:
    """Where a position's entry belongs."""
    low, high = words_of(key_of(node.mine, node.occupied))
    stirred = low * _STIR
    stirred = (stirred ^ (stirred >> 32) ^ (high * _STIR)) * _STIR_AGAIN
    stirred = (stirred ^ (stirred >> 32)) * _STIR
    word = advance(thread.far, scale(stirred, thread.far_buckets * _BUCKET_WORDS))
    return Slot(word, (stirred << _TAG_AT) >> _TAG_AT)


@kernel
def recall(slot: Slot) -> Entry:
    """A position's entry."""
    word = load(slot.word, 0)
    word = word if word >> _TAG_AT == slot.tag else 0
    depth = (word >> _DEPTH_AT) & _DEEPEST
    return Entry((word & 0xFFFF) - INFINITE, depth, (word >> _BOUND_AT) & 3, (word >> _COLUMN_AT) & 15)


@kernel
def keep(slot: Slot, entry: Entry) -> None:
    """Write what `recall` reads."""
    word = (slot.tag << _TAG_AT) | (entry.column << _COLUMN_AT) | (entry.bound << _BOUND_AT)
    store(slot.word, 0, word | (min(entry.depth, _DEEPEST) << _DEPTH_AT) | (entry.value + INFINITE))
