"""A request to the standalone kernel, as its host writes it and reads the answer."""

from ctypes import POINTER, Structure, c_int64

from marlin.game.geometry import MAX_BITS, MAX_WIDTH
from marlin.kernel.shared.records import ThreadState, in_words

SOLVE, ANALYZE, CHOOSE = range(3)
"""What is asked: the score, the score of every move, or a best move."""

PLAYABLE, NO_COLUMN, FULL_COLUMN, WON, DRAWN = range(5)
"""What the moves come to. With any but the first, `played` tells how many were sound."""


class Request(Structure):
    """One question about one position, and all that is proven towards its answer."""

    shared = False
    _fields_ = in_words(
        ("thread", POINTER(ThreadState)),
        ("directory", POINTER(c_int64)),  # of the book; its slots follow
        ("slots_at", c_int64),
        ("book_depth", c_int64),  # -1 for no book
        ("no_score", c_int64),  # a slot holds at most this, or else a score plus the bias
        ("score_bias", c_int64),
        ("question", c_int64),
        ("hurried", c_int64),  # whether it may be cut short
        ("moves", c_int64 * MAX_BITS),  # columns from 0: room for more than any game has
        ("length", c_int64),
        ("played", c_int64),
        ("board", c_int64 * 4),
        ("lower", c_int64),
        ("upper", c_int64),
        ("lowers", c_int64 * MAX_WIDTH),  # of each move, for its player; `NO_SCORE` for a full column
        ("uppers", c_int64 * MAX_WIDTH),
        ("liking", c_int64 * MAX_WIDTH),  # which to play, of moves that are alike in what is proven
        ("column", c_int64),  # the best-supported move
    )
