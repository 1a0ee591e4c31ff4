"""The memory of a Monte Carlo tree search."""

from ctypes import POINTER, Structure, c_int64

VISITS, POINTS, COLUMN, FIRST_CHILD, CHILDREN, PARENT, NODE_WORDS = range(7)
"""A node's words. Its points, 2 for a win and 1 for a draw, are those of the player who moved into it."""


class Tree(Structure):
    """One move's search, which each call takes further."""

    shared = False
    _fields_ = (
        ("boards", POINTER(c_int64)),  # the root: the mover's discs and all discs
        ("nodes", POINTER(c_int64)),  # zeroed room for the root, and for a node's children per rollout
        ("size", c_int64),  # the nodes in use
        ("exploration", POINTER(c_int64)),  # the exploration term in millionths, by a node's visits
        ("rollouts", c_int64),  # how many this call makes
        ("seed", c_int64),
    )
