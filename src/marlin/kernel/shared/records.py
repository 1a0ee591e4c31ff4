"""The memory that the host and the kernel share, and the limits that follow from its layout."""

from ctypes import POINTER, Structure, c_int32, c_int64, sizeof
from typing import Any

from marlin.game.geometry import MAX_BITS, Geometry

BUSY_SLOTS = 4096
NO_SCORE = -100  # in the results of a batch: a full column


def lane_count(width: int) -> int:
    """The SIMD lanes for a board's columns: a power of two, as LLVM shuffles other vectors word by word."""
    return 1 << (width - 1).bit_length()


def tag_bits(geometry: Geometry) -> int:
    """How much of a scrambled key a table entry holds. The entry's place in the table gives the rest.

    The longest keys of one word get more, so that a table of theirs can be small enough to stay in the cache.
    """
    return 49 if 60 <= geometry.bits <= 64 else 45


def scrambled_bits(geometry: Geometry) -> int:
    """How many bits of a key an entry's tag and place must account for between them."""
    return max(tag_bits(geometry), geometry.bits - 64 if geometry.bits > 64 else geometry.bits)


def bucket_words(geometry: Geometry) -> int:
    """The size of a bucket: two entries, each with a second word if a key does not fit in one."""
    return 4 if geometry.bits > 64 else 2


def in_words(*fields: tuple[str, Any]) -> list[tuple[str, Any]]:
    """A record's fields, with a whole word for each pointer. WebAssembly's are only the low half of one."""
    padded: list[tuple[str, Any]] = []
    for name, type_ in fields:
        padded += [(name, type_), (f"_{name}", c_int32)] if sizeof(type_) % 8 else [(name, type_)]
    return padded


def offsets(record: type[Structure]) -> dict[str, int]:
    """The byte at which each field begins."""
    return {name: getattr(record, name).offset for name, *_ in record._fields_ if name[0] != "_"}


class Job(Structure):
    """One search or one batch, shared by all the threads that work on it."""

    shared = True
    _fields_ = in_words(
        ("stop", c_int64),
        ("threads", c_int64),  # how many search the same position
        ("bounds", c_int64 * 2),  # what is proven of that position's score: lower, upper
        ("floor", c_int64),  # scores up to this one need not be told apart
        ("ceiling", c_int64),  # nor those from this one up
        ("boards", POINTER(c_int64)),  # four words each: the mover's discs and all discs, low word first
        ("count", c_int64),
        ("taken", c_int64 * 1),  # how many boards of a batch the threads have begun
        ("scores", POINTER(c_int64)),
        ("order", POINTER(c_int64)),  # columns, in the order in which to search them
        ("use_table", c_int64),  # whether `plain` is to
        ("busy", POINTER(c_int64)),  # `BUSY_SLOTS` marks of the nodes under way
        ("columns", c_int64),  # the moves that the judgement may choose from, a bit each
        ("every_move", c_int64),  # whether it is to value them all, or only to find the best
        ("depth", c_int64),  # the depth at which it stops
        ("verdicts", POINTER(c_int64)),  # its latest of each column: see `values`
    )


class ThreadState(Structure):
    """What one thread knows."""

    shared = False
    _fields_ = in_words(
        ("nodes", c_int64),
        ("next_poll", c_int64),  # the node count at which to look up from the search
        ("budget", c_int64),  # the node count at which to give up
        ("unwind_to", c_int64),  # the ply whose search must start again; all below it are abandoned
        ("share_until", c_int64),  # the last ply at which work is split with other threads
        ("probe", c_int64),  # the score that the root is being compared with
        ("mirrors", c_int64),  # whether mirror images share an entry
        ("far", POINTER(c_int64)),  # the large table, shared by all threads
        ("far_buckets", c_int64),
        ("near", POINTER(c_int64)),  # this thread's small table
        ("near_buckets", c_int64),
        ("near_from", c_int64),  # the first ply that it serves
        ("weights", POINTER(c_int64)),
        ("network", POINTER(c_int64)),
        ("views", POINTER(c_int64)),  # see `features`
        ("judge_until", c_int64),  # the last ply at which the network is asked
        ("job", POINTER(Job)),
        ("path", c_int64 * MAX_BITS),  # by ply, the mark of each shared node that this thread is in
        ("history", c_int64 * (8 * (MAX_BITS + 1))),  # see `history`
        ("notes", POINTER(c_int64)),  # see `notes`
        ("note_rows", c_int64),
        ("noted", c_int64),
        ("seed", c_int64),
        ("findings", POINTER(c_int64)),  # see `findings`
        ("findings_room", c_int64),  # how many more rows fit
        ("least_work", c_int64),  # the nodes that make an entry a finding; 0 outside a long solve
    )


def layout_digest() -> int:
    """A number that changes with the name, place or size of any field, and with the limits above."""
    fields = [(offsets(record), sizeof(record)) for record in (Job, ThreadState)]
    return int.from_bytes(repr((fields, BUSY_SLOTS, NO_SCORE)).encode()) % (2**61 - 1)
