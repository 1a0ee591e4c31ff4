"""The transposition table: exact bounds on the scores of positions already searched.

No false hit is possible. A position's key is unique to it. `_scramble` is a bijection on
`SCRAMBLED_BITS` bits. Scrambled keys that share a bucket form a run of at most ``2 ** TAG_BITS``
consecutive numbers (the host refuses a table too small for that), so their low `TAG_BITS` bits, which
the entry holds, tell them apart.

An entry is one word, read and written atomically, so threads share the table without locks:

    | tag: 45 | work: 5 | LIMIT - upper: 7 | LIMIT + lower: 7 |        all zeros says nothing

On a board of more than 64 bits, a second word holds the key's low 64 bits. A thread takes the entry
out, leaving `_TAKEN`, while it reads or writes that word. Another that finds `_TAKEN` moves on.
"""

from marlin.kernel.board import mirrored
from marlin.kernel.machine.bits import WIDE, Bits, high_word, last, low_word, scale
from marlin.kernel.machine.memory import Words, advance, exchange, load, prefetch, store
from marlin.kernel.machine.primitives import kernel
from marlin.kernel.machine.target import GEOMETRY, uses
from marlin.kernel.records import TAG_BITS, Thread, bucket_words, scrambled_bits

LIMIT = 63  # beyond any score
SCRAMBLED_BITS = scrambled_bits(GEOMETRY)
_BUCKET_WORDS = bucket_words(GEOMETRY)
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64  # odd, so multiplying by it is a bijection
_UPPER_AT, _WORK_AT, _TAG_AT = 7, 14, 64 - TAG_BITS
_BOUND_MASK, _WORK_MASK = 127, 31
_TAKEN = _WORK_MASK << _WORK_AT  # says nothing, and no search is so long
_ALWAYS_MIRROR = GEOMETRY.stride == 8 and not WIDE and uses("mirror")


@kernel
def key_of(mine: Bits, occupied: Bits) -> Bits:
    """A number unique to a position.

    A column of h discs adds 2**h - 1 and the mover's discs, which lie in 0..2**h - 1. These ranges
    do not overlap from one h to the next, and the sum stays under the next column.
    """
    return mine + occupied


@kernel
def canonical(thread: Thread, key: Bits) -> Bits:
    """One key for a position and its mirror image, which have the same score."""
    if _ALWAYS_MIRROR or thread.mirrors:
        image = mirrored(key)
        return image if image < key else key
    return key


@kernel
def scramble(key: Bits) -> int:
    """A key spread evenly over the top `SCRAMBLED_BITS` bits of a word."""
    short: int = low_word(key)
    if WIDE:
        short = high_word(key) ^ scale(short * _GOLDEN, 1 << SCRAMBLED_BITS - 2)
    return short * _GOLDEN << 64 - SCRAMBLED_BITS


@kernel
def _tag(key: Bits) -> int:
    return scramble(key) << SCRAMBLED_BITS - TAG_BITS


@kernel
def _bucket(thread: Thread, key: Bits) -> Words:
    return advance(thread.table, scale(scramble(key), thread.buckets) * _BUCKET_WORDS)


@kernel
def _tagged(entry: int, key: Bits) -> bool:
    return (entry ^ _tag(key)) >> _TAG_AT == 0


@kernel
def _read(bucket: Words, slot: int, key: Bits) -> int:
    """The entry in a slot if it is this key's, or else 0."""
    entry: int = load(bucket, slot)
    if WIDE and _tagged(entry, key):
        entry = exchange(bucket, slot, _TAKEN)
        if entry == _TAKEN:
            return 0
        same = bucket[2 + slot] == low_word(key)
        store(bucket, slot, entry)
        if not same:
            return 0
    return entry if _tagged(entry, key) else 0


@kernel
def _write(bucket: Words, slot: int, key: Bits, entry: int) -> None:
    if WIDE:
        if exchange(bucket, slot, _TAKEN) == _TAKEN:
            return
        bucket[2 + slot] = low_word(key)
    store(bucket, slot, entry)


@kernel
def _bounds(entry: int) -> tuple[int, int]:
    return (entry & _BOUND_MASK) - LIMIT, LIMIT - (entry >> _UPPER_AT & _BOUND_MASK)


@kernel
def _work(entry: int) -> int:
    return entry >> _WORK_AT & _WORK_MASK


@kernel
def expect(thread: Thread, key: Bits) -> None:
    """Start fetching a key's bucket from memory, to be looked up soon."""
    prefetch(_bucket(thread, key))


@kernel
def look_up(thread: Thread, key: Bits) -> tuple[int, int]:
    """The lower and upper bounds known for a position."""
    bucket = _bucket(thread, key)
    return _bounds(max(_read(bucket, 0, key) & (1 << _WORK_AT) - 1, _read(bucket, 1, key) & (1 << _WORK_AT) - 1))


@kernel
def remember(thread: Thread, key: Bits, lower: int, upper: int, nodes: int) -> None:
    """Keep a position's bounds, in place of its old entry or else of the one that cost less work."""
    bucket = _bucket(thread, key)
    left, right = load(bucket, 0), load(bucket, 1)
    slot = 1 if _work(right) < _work(left) else 0
    slot = 0 if _tagged(left, key) else 1 if _tagged(right, key) else slot
    work = min(last(nodes), _WORK_MASK - 1)
    _write(bucket, slot, key, _tag(key) | work << _WORK_AT | (LIMIT - upper) << _UPPER_AT | LIMIT + lower)
