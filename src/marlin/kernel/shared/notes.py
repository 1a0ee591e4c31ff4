"""A note's words: the mover's discs and all discs (two each), the move, its question, and what it took."""

COLUMN, ALPHA, NODES, WORDS = range(4, 8)
"""The nodes are negated if the move did not beat alpha."""
