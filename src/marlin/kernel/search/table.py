"""The transposition table: exact bounds on the scores of positions already searched.

No false hit is possible. A position's key is unique to it. `place_of` scrambles it by a bijection
on `SCRAMBLED_BITS` bits. Scrambled keys that share a bucket form a run of at most ``2 ** TAG_BITS``
consecutive numbers (the host refuses a table too small for that), so their low `TAG_BITS` bits, which
the entry holds, tell them apart.

There are two tables of this form. Positions near the end of the search go in a small one that belongs to
the thread and stays in its processor's cache. The rest go in a large one that all threads share.

An entry is one word, read and written atomically, so threads share the table without locks:

    | tag: 45 | work: 5 | 63 - upper: 7 | 63 + lower: 7 |        all zeros says nothing
    | tag: 49 | work: 3 | 31 - upper: 6 | 31 + lower: 6 |        on a board of 60 to 64 bits

A board of one word has at most 60 cells, so no score there is beyond 30.

On a board of more than 64 bits, a second word holds the key's low 64 bits. A thread takes the entry
out, leaving `_TAKEN`, while it reads or writes that word. Another that finds `_TAKEN` moves on.
"""

from typing import NamedTuple

from marlin.kernel.machine.bits import last, scale, top_bits
from marlin.kernel.machine.memory import Words, advance, exchange, load, prefetch, store
from marlin.kernel.machine.primitives import either, kernel
from marlin.kernel.machine.target import HOST, uses
from marlin.kernel.rules.board import CYLINDER
from marlin.kernel.rules.keys import Key, least_image, words_of
from marlin.kernel.shared.records import ThreadState, bucket_words, scrambled_bits, tag_bits

LIMIT = 63  # beyond any score
SCRAMBLED_BITS, TAG_BITS = scrambled_bits(HOST), tag_bits(HOST)
_BUCKET_WORDS = bucket_words(HOST)
_TWO_WORDS = HOST.bits > 64
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64  # odd, so multiplying by it is a bijection
_UPPER_AT, _WORK_STEP = {45: (7, 1), 49: (6, 2)}[TAG_BITS]  # a step of work is so many doublings
_WORK_AT, _TAG_AT = 2 * _UPPER_AT, 64 - TAG_BITS
_BOUND_MASK, _WORK_MASK = (1 << _UPPER_AT) - 1, (1 << _TAG_AT - _WORK_AT) - 1
_BIAS = _BOUND_MASK // 2
_TAKEN = _WORK_MASK << _WORK_AT  # says nothing, and no search is so long
_ALWAYS_MIRROR = HOST.stride == 8 and HOST.bits <= 64 and not CYLINDER and uses("mirror")


class Place(NamedTuple):
    """A position's bucket, and what marks an entry there as its own."""

    bucket: Words
    tag: int
    low_word: int


@kernel
def name_of(thread: ThreadState, key: Key, ply: int) -> Key:
    """The key under which a position at this ply is kept. Mirror images, having one score, may share it."""
    return least_image(key) if ply < thread.near_from and (_ALWAYS_MIRROR or thread.mirrors) else key


@kernel
def place_of(thread: ThreadState, key: Key, ply: int) -> Place:
    """Where the entry of a position at this ply belongs."""
    return place_named(thread, name_of(thread, key, ply), ply)


@kernel
def place_named(thread: ThreadState, key: Key, ply: int) -> Place:
    """The same, for a key that `name_of` gave."""
    table, buckets = thread.near, thread.near_buckets
    if ply < thread.near_from:
        table, buckets = thread.far, thread.far_buckets
    low, high = words_of(key)
    short = high ^ top_bits(low * _GOLDEN, SCRAMBLED_BITS - 2) if _TWO_WORDS else low
    scrambled = short * _GOLDEN << (64 - SCRAMBLED_BITS)
    bucket = advance(table, scale(scrambled, buckets) * _BUCKET_WORDS)
    return Place(bucket, scrambled << (SCRAMBLED_BITS - TAG_BITS), low)


@kernel
def _tagged(entry: int, place: Place) -> bool:
    return ((entry ^ place.tag) >> _TAG_AT) == 0


@kernel
def _read(place: Place, slot: int) -> int:
    """The entry in a slot if it is this position's, or else 0."""
    entry: int = load(place.bucket, slot)
    if _TWO_WORDS and _tagged(entry, place):
        entry = exchange(place.bucket, slot, _TAKEN)
        if entry == _TAKEN:
            return 0
        same = place.bucket[2 + slot] == place.low_word
        store(place.bucket, slot, entry)
        if not same:
            return 0
    return either(_tagged(entry, place), entry, 0)


@kernel
def _write(place: Place, slot: int, entry: int) -> None:
    if _TWO_WORDS:
        if exchange(place.bucket, slot, _TAKEN) == _TAKEN:
            return
        place.bucket[2 + slot] = place.low_word
    store(place.bucket, slot, entry)


@kernel
def _work(entry: int) -> int:
    return entry & (_WORK_MASK << _WORK_AT)


@kernel
def prefetch_entry(place: Place) -> None:
    """Start fetching an entry from memory, to be looked up soon."""
    prefetch(place.bucket)


@kernel
def look_up(place: Place) -> tuple[int, int]:
    """The lower and upper bounds known for a position."""
    left, right = _read(place, 0), _read(place, 1)
    entry = either(left != 0, left, right)
    return (entry & _BOUND_MASK) - _BIAS, _BIAS - ((entry >> _UPPER_AT) & _BOUND_MASK)


@kernel
def remember(place: Place, lower: int, upper: int, nodes: int) -> None:
    """Keep a position's bounds, in place of its old entry or else of the one that cost less work.

    They must be no wider than those that `look_up` gives for a position with no entry.
    """
    left, right = load(place.bucket, 0), load(place.bucket, 1)
    cheaper = either(_work(right) < _work(left), 1, 0)
    slot = either(_tagged(left, place), 0, either(_tagged(right, place), 1, cheaper))
    work = min(last(nodes) // _WORK_STEP, _WORK_MASK - _TWO_WORDS)
    _write(place, slot, place.tag | (work << _WORK_AT) | ((_BIAS - upper) << _UPPER_AT) | (_BIAS + lower))
